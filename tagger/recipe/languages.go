package main

// A language says what its model learns from. Files are named within the data folder.
type language struct {
	name, code string
	// treebank is a folder with train.conllu.gz and dev.conllu.gz. Extra is a
	// further file, of which only the parts of speech follow the same conventions.
	treebank, extra string
	// devWeight makes up for a training file that is converted from an older edition.
	devWeight float64
	// doubtsProperNouns is for a training file that has many common nouns as PROPN.
	doubtsProperNouns bool
	noFeats           bool
	// entities is the training file of names, with "train" where another has "dev".
	entities string
	// vectors names a file of vector-classes/NAME.tsv.gz. Another language's helps with names.
	vectors string
	// words is how many of those the word table gets, and listedWords how many the tokenizer.
	words, listedWords int
	// This least count and these L1 penalties keep the model under 5 MB.
	tagsMinCount                    int
	tokenizerC1, tagsC1, entitiesC1 float64
	credits                         string
}

var languages = []language{
	{
		name: "german", code: "de", treebank: "ud-de", devWeight: 3, doubtsProperNouns: true, entities: "ner-de/train.conll.gz",
		vectors: "german", words: 64_000, tagsMinCount: 2, tokenizerC1: 0.2, tagsC1: 0.3, entitiesC1: 0.2,
		credits: "UD German GSD, GermEval 2014 and Explosion's fastText vectors",
	},
	{
		name: "french", code: "fr", treebank: "ud-fr", extra: "ud-fr/extra.conllu.gz", devWeight: 2, entities: "ner-fr/train.jsonl.gz",
		vectors: "portuguese", words: 45_000, tagsMinCount: 2, tokenizerC1: 0.2, tagsC1: 0.15, entitiesC1: 0.1,
		credits: "UD French GSD, Rhapsodie and ParisStories, WiNER-fr and Explosion's fastText vectors",
	},
	{
		name: "spanish", code: "es", treebank: "ud-es", devWeight: 2,
		tagsMinCount: 1, tokenizerC1: 0.2, tagsC1: 0.1,
		credits: "UD Spanish GSD",
	},
	{
		name: "portuguese", code: "pt", treebank: "ud-pt", devWeight: 1, entities: "ner-pt/train.conll.gz",
		vectors: "portuguese", words: 62_000, tagsMinCount: 3, tokenizerC1: 0.2, tagsC1: 0.3, entitiesC1: 0.2,
		credits: "UD Portuguese Bosque, Universal NER and Explosion's fastText vectors",
	},
	{
		name: "chinese", code: "zh", treebank: "ud-zh", devWeight: 1, entities: "uner-zh/train.iob2.gz",
		vectors: "chinese", words: 58_000, listedWords: 90_000, tagsMinCount: 4, tokenizerC1: 0.9, tagsC1: 0.4, entitiesC1: 0.2,
		credits: "UD Chinese GSD and GSDSimp, Universal NER and Explosion's fastText vectors",
	},
	{
		name: "japanese", code: "ja", treebank: "ud-ja", devWeight: 1, noFeats: true,
		vectors: "japanese", words: 82_000, listedWords: 72_000, tagsMinCount: 4, tokenizerC1: 1, tagsC1: 0.5,
		credits: "UD Japanese GSD and the chiVe vectors",
	},
}

// entityTypes maps the corpora's types to ours. Any other is no name.
var entityTypes = map[string]string{
	"PER": "PER", "Person": "PER",
	"ORG": "ORG", "Organization": "ORG",
	"LOC": "LOC", "Location": "LOC",
}
