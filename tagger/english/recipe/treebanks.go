package main

import (
	"maps"
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

// Columns of CoNLL-U.
const (
	lemmaColumn    = 2
	uposColumn     = 3
	xposColumn     = 4
	featsColumn    = 5
	headColumn     = 6
	relationColumn = 7
	miscColumn     = 9
)

func withTags(s *corpus.Sentence) []corpus.Layer {
	return []corpus.Layer{{Name: "upos", Labels: s.Columns[uposColumn]}, {Name: "xpos", Labels: s.Columns[xposColumn]}}
}

// readTreebanks returns the corpora of parts of speech, with some of their layers.
func readTreebanks(data folder, layers func(*corpus.Sentence) []corpus.Layer) ([]dataset, error) {
	var datasets []dataset
	for _, from := range []source{
		{name: "ewt", files: "ewt/train.conllu.gz", heldOut: "ewt/dev.conllu.gz", weight: 1},
		{name: "gum", files: "gum/[abciv]*.conllu.gz", heldOut: "gum/news.conllu.gz", weight: 0.5},
	} {
		var splits [2][]*corpus.Sentence
		for i, files := range []string{from.files, from.heldOut} {
			sentences, err := data.sentences(files)
			if err != nil {
				return nil, err
			}
			for _, s := range sentences {
				tagged := labelled(s.Words(), from.weight, layers(s)...)
				tagged.NewDocument = s.NewDocument
				splits[i] = append(splits[i], tagged)
			}
		}
		datasets = append(datasets, dataset{from.name, splits[0], splits[1]})
	}
	return datasets, nil
}

// readSilverTags returns the model-labelled text. It leaves out the news in the
// present tense, whose verbs would mislead.
func readSilverTags(data folder) ([]*corpus.Sentence, error) {
	const weight = 0.25
	sentences, err := data.sentences("silver-uner/[diow]*.conll.gz")
	for i, s := range sentences {
		sentences[i] = labelled(s.Words(), weight, corpus.Layer{Name: "upos", Labels: s.Columns[1]}, corpus.Layer{Name: "xpos", Labels: s.Columns[2]})
		sentences[i].NewDocument = s.NewDocument
	}
	return sentences, err
}

// secondPairs join the commonest pair of each XPOS tag to make 64 pairs of UPOS
// and XPOS. Tagging time grows with that number, and 64 fills the vector
// registers exactly. The last two are rare, but "%" and "etc." need them.
var secondPairs = setOf(`SCONJ/IN AUX/VBP AUX/VBD PART/RB VERB/VBZ AUX/VB PRON/DT ADJ/NNP PRON/NN AUX/VBN AUX/VBG
	SYM/NFP DET/WDT SYM/NN NOUN/FW`)

// keptPairs returns the 64 pairs, such as "NOUN/NN".
func keptPairs(treebanks []*corpus.Sentence) map[string]bool {
	counts := map[string]map[string]int{} // by XPOS, then UPOS
	for _, s := range treebanks {
		layers := layersOf(s)
		for t, xpos := range layers[1].Labels {
			if counts[xpos] == nil {
				counts[xpos] = map[string]int{}
			}
			counts[xpos][layers[0].Labels[t]]++
		}
	}
	kept := maps.Clone(secondPairs)
	for xpos, partners := range counts {
		upos, _ := commonest(partners, 0)
		kept[upos[0]+"/"+xpos] = true
	}
	return kept
}

// withPairs leaves a word that has any other pair its UPOS tag only.
func withPairs(kept map[string]bool, sentences []*corpus.Sentence) (folded []*corpus.Sentence) {
	for _, s := range sentences {
		layers := layersOf(s)
		layers[1].Labels = slices.Clone(layers[1].Labels)
		for t, xpos := range layers[1].Labels {
			if !kept[layers[0].Labels[t]+"/"+xpos] {
				layers[1].Labels[t] = unknown
			}
		}
		copied := labelled(s.Words(), s.Weight, layers...)
		copied.NewDocument = s.NewDocument
		folded = append(folded, copied)
	}
	return folded
}
