package main

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

// readTreebanks returns the corpora of parts of speech.
func readTreebanks(data folder) ([]part, error) {
	var parts []part
	for _, from := range []source{
		{name: "ewt", files: "ewt/train.conllu.gz", heldOut: "ewt/dev.conllu.gz", weight: 1},
		{name: "gum", files: "gum/[abciv]*.conllu.gz", heldOut: "gum/news.conllu.gz", weight: 0.5},
	} {
		var halves [2][]*corpus.Sentence
		for i, files := range []string{from.files, from.heldOut} {
			sentences, err := data.sentences(files)
			if err != nil {
				return nil, err
			}
			for _, s := range sentences {
				halves[i] = append(halves[i], labelled(s.Words(), from.weight,
					corpus.Layer{Name: "upos", Labels: s.Columns[uposColumn]}, corpus.Layer{Name: "xpos", Labels: s.Columns[xposColumn]}))
			}
		}
		parts = append(parts, part{from.name, halves[0], halves[1]})
	}
	return parts, nil
}

// jointLabels is how many pairs of UPOS and XPOS the model has. Tagging time
// grows with its square, and 64 fills the vector registers exactly.
const jointLabels = 64

// foldRarePairs keeps the commonest pair of each XPOS tag, and then the commonest
// of the rest. A word with any other pair keeps its UPOS tag only.
func foldRarePairs(sentences []*corpus.Sentence) []*corpus.Sentence {
	type pair struct{ upos, xpos string }
	var pairs []pair
	counts := map[pair]int{}
	for _, s := range sentences {
		layers := layersOf(s)
		for t := range s.Len() {
			p := pair{layers[0].Labels[t], layers[1].Labels[t]}
			if counts[p]++; counts[p] == 1 {
				pairs = append(pairs, p)
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return counts[b] - counts[a] })
	kept, reachable := map[pair]bool{}, map[string]bool{}
	for _, p := range pairs {
		kept[p], reachable[p.xpos] = !reachable[p.xpos], true
	}
	room := jointLabels - len(reachable)
	for _, p := range pairs {
		if !kept[p] && room > 0 {
			kept[p], room = true, room-1
		}
	}
	var folded []*corpus.Sentence
	for _, s := range sentences {
		layers := layersOf(s)
		layers[1].Labels = slices.Clone(layers[1].Labels)
		for t, xpos := range layers[1].Labels {
			if !kept[pair{layers[0].Labels[t], xpos}] {
				layers[1].Labels[t] = unknown
			}
		}
		folded = append(folded, labelled(s.Words(), s.Weight, layers...))
	}
	return folded
}
