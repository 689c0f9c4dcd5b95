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

// A ranking is the working memory of a stage that ranks candidates for each word.
type ranking struct {
	chain  *morph.Chain  // for feats
	ranker *morph.Ranker // for lemmas
	labels []string      // by token of the window
	forms  []string      // by word of the window, in NFC
	upos   []string      // along one sentence
}

// labelFeats sets the features of each token, by the scores in a stage's lattice.
func (s *session) labelFeats(i int, r *run) error {
	r.labels, r.path = vec.Resize(r.labels, s.len()), vec.Resize(r.path, s.len())
	for start, end := range extract.Sentences(s.ends) {
		if err := s.fillChain(i, r.chain, start, end); err != nil {
			return err
		}
		path := r.path[start:end:end]
		if !s.options.Posterior {
			r.chain.Best(path)
		} else if _, err := r.chain.Lattice().Posterior(path); err != nil {
			return s.locate(start, err)
		}
		for t, candidate := range path {
			r.labels[start+t] = r.chain.Label(t, candidate)
		}
	}
	return nil
}

// fillChain puts in a chain the bundles of features that stage i shortlists for one sentence.
func (s *session) fillChain(i int, chain *morph.Chain, start, end int) error {
	stage := s.stages[i]
	r := s.runs[stage]
	if err := s.fill(i, r.lattice, start, end); err != nil {
		return err
	}
	upos := r.input.Columns[slices.Index(stage.Inputs, uposLayer)]
	r.upos = r.upos[:0]
	for _, id := range upos.IDs[start:end] {
		r.upos = append(r.upos, upos.Words[id])
	}
	scores, stride := r.lattice.Scores()
	chain.Fill(r.upos, scores, stride)
	return nil
}

func (s *session) labelLemmas(r *run) {
	r.labels = vec.Resize(r.labels, s.len())
	for start, end := range extract.Sentences(s.ends) {
		for t := start; t < end; t++ {
			word := r.wordAt(t, start, end)
			r.labels[t] = r.ranker.Lemma(&word)
		}
	}
}

// lemmaInputs are the columns that lemmas depend on. The last may be left out.
var lemmaInputs = []string{wordColumn, uposLayer, featsLayer}

func (r *run) composeForms() {
	r.forms = r.forms[:0]
	for _, word := range r.input.Columns[0].Words {
		r.forms = append(r.forms, norm.NFC.String(word))
	}
}

// wordAt describes a token of the sentence from start to end.
func (r *run) wordAt(t, start, end int) morph.Word {
	columns := r.input.Columns
	words, upos := columns[0].IDs, columns[1]
	w := morph.Word{Form: r.forms[words[t]], UPOS: upos.Words[upos.IDs[t]]}
	if len(columns) == len(lemmaInputs) {
		w.Feats = columns[2].Words[columns[2].IDs[t]]
	}
	if t > start {
		w.Previous = r.forms[words[t-1]]
	}
	if t+1 < end {
		w.Next = r.forms[words[t+1]]
	}
	return w
}

// rank returns the candidates that stage i has for each token of a sentence, and
// a lattice whose labels are their places.
func (s *session) rank(i, start, end int) (candidates [][]string, lattice *crf.Lattice, err error) {
	stage := s.stages[i]
	if stage.tagset != nil {
		chain := stage.tagset.NewChain()
		if err := s.fillChain(i, chain, start, end); err != nil {
			return nil, nil, err
		}
		return chain.Candidates(), chain.Lattice(), nil
	}
	r, width := s.runs[stage], 1
	var lists [][]morph.Candidate
	for t := start; t < end; t++ {
		word := r.wordAt(t, start, end)
		list := slices.Clone(r.ranker.Candidates(&word))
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
