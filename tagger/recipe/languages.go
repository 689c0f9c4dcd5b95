package main

// A language says what its model learns from. Files are named within the data folder.
// All of it is in ud-CODE/train.conllu.gz, ud-CODE/dev.conllu.gz and text-CODE, or is named here.
type language struct {
	name, code string
	// devWeight makes up for a training file that is converted from an older edition.
	devWeight float64
	// more is a further file of the treebank, and extra are those of which only the
	// parts of speech follow the same conventions.
	more  string
	extra []source
	// doubtsProperNouns is for a training file that has many common nouns as PROPN.
	doubtsProperNouns bool
	noFeats           bool
	// traditional has the model read Chinese in both scripts.
	traditional bool

	// entities is the training file of names, with "train" where another has "dev".
	// A language that has none learns names from the teacher alone.
	entities, moreEntities string

	// vectors may name a file of vector-classes/NAME.tsv.gz. Another language's helps with names.
	vectors string
	// The word table gets so many words of the text and of the vectors, and the tokenizer so many listed words.
	textWords, vectorWords, listedWords int

	tokenizerC1 float64
	tags, names tuning
	// teacherFeats is the weight of the teacher's sentences for the features, where it knows them better than the treebank teaches.
	teacherFeats float64
	credits      string
}

type source struct {
	file   string
	weight float64
}

// A tuning has a layer's L1 penalty, which bounds its size, and the weight of the teacher's sentences.
type tuning struct{ c1, teacher float64 }

var languages = []language{
	{
		name: "german", code: "de", devWeight: 3, doubtsProperNouns: true,
		extra:    []source{{"ud-de-more/train-converted.conllu.gz", 0.5}},
		entities: "ner-de/train.conll.gz",
		vectors:  "german", textWords: 50_000, vectorWords: 80_000,
		tokenizerC1: 0.2, tags: tuning{0.65, 0.4}, names: tuning{0.45, 0.6}, teacherFeats: 0.45,
		credits: "UD German GSD, GermEval 2014, Wikipedia and Explosion's fastText vectors",
	},
	{
		name: "french", code: "fr", devWeight: 2,
		extra:    []source{{"ud-fr-more/train-converted.conllu.gz", 1}, {"ud-fr/extra.conllu.gz", 0.3}},
		entities: "ner-fr/train.jsonl.gz",
		vectors:  "portuguese", textWords: 50_000, vectorWords: 60_000,
		tokenizerC1: 0.2, tags: tuning{0.3, 0.25}, names: tuning{0.2, 0.4},
		credits: "UD French GSD, Rhapsodie and ParisStories, WiNER-fr, Wikipedia and Explosion's fastText vectors",
	},
	{
		name: "spanish", code: "es", devWeight: 2,
		extra:    []source{{"ud-es-more/train-converted.conllu.gz", 1}},
		entities: "ner-es/train.conll.gz",
		vectors:  "portuguese", textWords: 55_000, vectorWords: 60_000,
		tokenizerC1: 0.2, tags: tuning{0.3, 0.25}, names: tuning{0.3, 0.4},
		credits: "UD Spanish GSD, AnCora, Wikipedia and Explosion's fastText vectors",
	},
	{
		name: "portuguese", code: "pt", devWeight: 1,
		entities: "ner-pt/train.conll.gz",
		vectors:  "portuguese", textWords: 50_000, vectorWords: 90_000,
		tokenizerC1: 0.2, tags: tuning{0.2, 0.25}, names: tuning{0.1, 0.25},
		credits: "UD Portuguese Bosque, Universal NER, Wikipedia and Explosion's fastText vectors",
	},
	{
		name: "chinese", code: "zh", devWeight: 1, traditional: true,
		entities: "uner-zh/train.iob2.gz",
		vectors:  "chinese", textWords: 25_000, vectorWords: 45_000, listedWords: 80_000,
		tokenizerC1: 1.2, tags: tuning{0.9, 0.25}, names: tuning{0.55, 0.6},
		credits: "UD Chinese GSD and GSDSimp, Universal NER, Wikipedia, Unihan and Explosion's fastText vectors",
	},
	{
		name: "japanese", code: "ja", devWeight: 1, noFeats: true,
		entities: "ner-ja/train.conll.gz",
		vectors:  "japanese", textWords: 35_000, vectorWords: 100_000, listedWords: 100_000,
		tokenizerC1: 0.6, tags: tuning{0.45, 0.25}, names: tuning{0.4, 0.5},
		credits: "UD Japanese GSD, Megagon Labs' names, Wikipedia, Wikinews and the chiVe vectors",
	},
	{
		name: "italian", code: "it", devWeight: 1, more: "ud-it/train-valico.conllu.gz",
		vectors: "portuguese", textWords: 55_000, vectorWords: 60_000,
		tokenizerC1: 0.2, tags: tuning{0.4, 0.4}, names: tuning{0.45, 1},
		credits: "UD Italian MarkIT, TWITTIRO, ParlaMint and Valico, Wikipedia, Wikinews, ELTeC and Explosion's fastText vectors",
	},
	{
		name: "dutch", code: "nl", devWeight: 1,
		extra:   []source{{"ud-nl/train-2017.conllu.gz", 0.3}, {"ud-nl/train-converted.conllu.gz", 0.5}},
		vectors: "dutch", textWords: 40_000, vectorWords: 90_000,
		tokenizerC1: 0.2, tags: tuning{0.3, 0.5}, names: tuning{0.3, 1}, teacherFeats: 0.5,
		credits: "UD Dutch Alpino and LassySmall, Wikipedia and Explosion's fastText vectors",
	},
	{
		name: "russian", code: "ru", devWeight: 1, more: "ud-ru/train-poetry.conllu.gz",
		extra:    []source{{"ud-ru/train-converted.conllu.gz", 0.5}},
		entities: "ner-ru-wikiner/train.conll.gz", moreEntities: "ner-ru-factrueval/train.conll.gz",
		textWords:   60_000,
		tokenizerC1: 0.2, tags: tuning{0.25, 0.25}, names: tuning{0.3, 0.4},
		credits: "UD Russian Taiga, GSD and Poetry, WikiNER, factRuEval, Wikipedia and Wikinews",
	},
}

// entityTypes maps the corpora's types to ours. Any other is no name.
var entityTypes = map[string]string{
	"PER": "PER", "Person": "PER", "PERSON": "PER",
	"ORG": "ORG", "Organization": "ORG",
	"LOC": "LOC", "Location": "LOC", "GPE": "LOC", "FAC": "LOC",
}
