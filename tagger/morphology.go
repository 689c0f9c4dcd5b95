package tagger

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/morph"
)

// The layers of a treebank that have models of their own kind, and those that they read.
const (
	uposLayer  = "upos"
	xposLayer  = "xpos"
	featsLayer = "feats"
	lemmaLayer = "lemma"
)

// A morphologyState is the working memory of a stage that ranks candidates for each word.
type morphologyState struct {
	chain  *morph.Chain  // for feats
	ranker *morph.Ranker // for lemmas
	labels []string      // by token of the window
	forms  []string      // by word of the window, in NFC
	upos   []string      // along one sentence
}

// labelFeats sets the features of each token, by the scores in a stage's lattice.
func (s *session) labelFeats(i int, state *stageState) error {
	state.labels, state.path = vec.Resize(state.labels, s.len()), vec.Resize(state.path, s.len())
	for start, end := range extract.Sentences(s.ends) {
		if err := s.fillChain(i, state.chain, start, end); err != nil {
			return err
		}
		path := state.path[start:end:end]
		if !s.options.Posterior {
			state.chain.Best(path)
		} else if _, err := state.chain.Lattice().Posterior(path); err != nil {
			return s.errorAt(start, err)
		}
		for t, candidate := range path {
			state.labels[start+t] = state.chain.Label(t, candidate)
		}
	}
	return nil
}

// fillChain puts in a chain the bundles of features that stage i shortlists for one sentence.
func (s *session) fillChain(i int, chain *morph.Chain, start, end int) error {
	stage := s.stages[i]
	state := s.states[stage]
	if err := s.fillLattice(i, state.lattice, start, end); err != nil {
		return err
	}
	upos := state.input.Columns[slices.Index(stage.Inputs, uposLayer)]
	state.upos = state.upos[:0]
	for _, id := range upos.IDs[start:end] {
		state.upos = append(state.upos, upos.Words[id])
	}
	scores, stride := state.lattice.Scores()
	chain.Fill(state.upos, scores, stride)
	return nil
}

func (s *session) labelLemmas(state *stageState) {
	state.labels = vec.Resize(state.labels, s.len())
	for start, end := range extract.Sentences(s.ends) {
		for t := start; t < end; t++ {
			word := state.wordAt(t, start, end)
			state.labels[t] = state.ranker.Lemma(&word)
		}
	}
}

// lemmaInputs are the columns that lemmas depend on. The last may be left out.
var lemmaInputs = []string{wordColumn, uposLayer, featsLayer}

func (state *stageState) normaliseWords() {
	state.forms = state.forms[:0]
	for _, word := range state.input.Columns[0].Words {
		state.forms = append(state.forms, norm.NFC.String(word))
	}
}

// wordAt describes a token of the sentence from start to end.
func (state *stageState) wordAt(t, start, end int) morph.Word {
	columns := state.input.Columns
	words, upos := columns[0].IDs, columns[1]
	w := morph.Word{Form: state.forms[words[t]], UPOS: upos.Words[upos.IDs[t]]}
	if len(columns) == len(lemmaInputs) {
		w.Feats = columns[2].Words[columns[2].IDs[t]]
	}
	if t > start {
		w.Previous = state.forms[words[t-1]]
	}
	if t+1 < end {
		w.Next = state.forms[words[t+1]]
	}
	return w
}

// candidateLattice returns the candidates that stage i has for each token of a sentence, and
// a lattice whose labels are their places.
func (s *session) candidateLattice(i, start, end int) (candidates [][]string, lattice *crf.Lattice, err error) {
	stage := s.stages[i]
	if stage.tagset != nil {
		chain := stage.tagset.NewChain()
		if err := s.fillChain(i, chain, start, end); err != nil {
			return nil, nil, err
		}
		return chain.Candidates(), chain.Lattice(), nil
	}
	state, width := s.states[stage], 1
	var lists [][]morph.Candidate
	for t := start; t < end; t++ {
		word := state.wordAt(t, start, end)
		list := slices.Clone(state.ranker.Candidates(&word))
		lists, width = append(lists, list), max(width, len(list))
	}
	lattice = morph.NewLattice(width)
	lattice.Reset(len(lists))
	scores, stride := lattice.Scores()
	candidates = make([][]string, len(lists))
	for t, list := range lists {
		var places []int
		for place, c := range list {
			candidates[t], places = append(candidates[t], c.Lemma), append(places, place)
			scores[t*stride+place] = c.Score
		}
		lattice.Allow(t, places...)
	}
	return candidates, lattice, nil
}
