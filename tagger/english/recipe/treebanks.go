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
	return asLayers(s.Columns[uposColumn], s.Columns[xposColumn])
}

func asLayers(upos, xpos []string) []corpus.Layer {
	return []corpus.Layer{{Name: "upos", Labels: upos}, {Name: "xpos", Labels: xpos}}
}

// tagsOf returns a copy of the two columns after the words.
func tagsOf(s *corpus.Sentence) (upos, xpos []string) {
	return slices.Clone(s.Columns[1]), slices.Clone(s.Columns[2])
}

var treebankSources = []source{
	{name: "ewt", files: "ewt/train.conllu.gz", heldOut: "ewt/dev.conllu.gz", weight: 1},
	{name: "gum", files: "gum/[abciv]*.conllu.gz", heldOut: "gum/news.conllu.gz", weight: 0.5},
}

// readTreebanks returns the corpora of parts of speech, with some of their layers.
func readTreebanks(data folder, layers func(*corpus.Sentence) []corpus.Layer) ([]dataset, error) {
	return readDatasets(treebankSources, func(from source, files string) ([]*corpus.Sentence, error) {
		sentences, err := readAll(data, files, readSentences)
		for i, s := range sentences {
			sentences[i] = relabelled(s, from.weight, layers(s)...)
		}
		return sentences, err
	})
}

// readSilverTags returns the model-labelled text. It leaves out the news in the
// present tense, whose verbs would mislead.
func readSilverTags(data folder) ([]*corpus.Sentence, error) {
	const weight = 0.25
	sentences, err := readAll(data, "silver-uner/[diow]*.conll.gz", readSentences)
	for i, s := range sentences {
		sentences[i] = relabelled(s, weight, asLayers(tagsOf(s))...)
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
		upos, xpos := tagsOf(s)
		for t, tag := range xpos {
			if counts[tag] == nil {
				counts[tag] = map[string]int{}
			}
			counts[tag][upos[t]]++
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
		upos, xpos := tagsOf(s)
		for t := range xpos {
			if !kept[upos[t]+"/"+xpos[t]] {
				xpos[t] = unknown
			}
		}
		folded = append(folded, relabelled(s, s.Weight, asLayers(upos, xpos)...))
	}
	return folded
}
