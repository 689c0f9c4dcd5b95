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
	chain   *morph.Chain  // for feats
	ranker  *morph.Ranker // for lemmas
	labels  []string      // by token of the window
	forms   []string      // by distinct word of the window, in NFC
	columns morph.Columns // of one sentence
}

// labelFeats sets the features of each token, by the scores in a stage's lattice.
func (s *session) labelFeats(i int, state *stageState) error {
	state.labels, state.path = vec.Resize(state.labels, s.len()), vec.Resize(state.path, s.len())
	for start, end := range extract.Sentences(s.ends) {
		if err := s.fillChain(i, state.chain, start, end); err != nil {
			return err
		}
		path := state.path[start:end:end]
		if s.options.Posterior {
			if _, err := state.chain.Lattice().Posterior(path); err != nil {
				return s.errorAt(start, err)
			}
		} else {
			state.chain.Best(path)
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
	state.columns.UPOS = appendWords(state.columns.UPOS[:0], upos.Words, upos.IDs[start:end])
	scores, stride := state.lattice.Scores()
	chain.Fill(state.columns.UPOS, scores, stride)
	return nil
}

func (s *session) labelLemmas(state *stageState) {
	state.labels = vec.Resize(state.labels, s.len())
	for start, end := range extract.Sentences(s.ends) {
		columns := state.lemmaColumns(start, end)
		for t := range end - start {
			word := columns.Word(t)
			state.labels[start+t] = state.ranker.Lemma(&word)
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

// lemmaColumns returns the lemmaInputs of one sentence. They hold until the next call.
func (state *stageState) lemmaColumns(start, end int) *morph.Columns {
	c, words, upos := &state.columns, state.input.Columns[0], state.input.Columns[1]
	c.Forms = appendWords(c.Forms[:0], state.forms, words.IDs[start:end])
	c.UPOS = appendWords(c.UPOS[:0], upos.Words, upos.IDs[start:end])
	if len(state.input.Columns) == len(lemmaInputs) {
		feats := state.input.Columns[2]
		c.Feats = appendWords(c.Feats[:0], feats.Words, feats.IDs[start:end])
	}
	return c
}

// appendWords appends the word that each id stands for.
func appendWords(dst, words []string, ids []int32) []string {
	for _, id := range ids {
		dst = append(dst, words[id])
	}
	return dst
}

// candidateLattice returns the candidates that stage i has for each token of a sentence, and
// a lattice whose labels are their slots in those lists.
func (s *session) candidateLattice(i, start, end int) (candidates [][]string, lattice *crf.Lattice, err error) {
	stage := s.stages[i]
	if stage.tagset != nil {
		chain := stage.tagset.NewChain()
		if err := s.fillChain(i, chain, start, end); err != nil {
			return nil, nil, err
		}
		return chain.Candidates(), chain.Lattice(), nil
	}
	state := s.states[stage]
	columns, width := state.lemmaColumns(start, end), 1
	var lists [][]morph.Candidate
	for t := range end - start {
		word := columns.Word(t)
		list := slices.Clone(state.ranker.Candidates(&word))
		lists = append(lists, list)
		width = max(width, len(list))
	}
	lattice = morph.NewLattice(width)
	lattice.Reset(len(lists))
	scores, stride := lattice.Scores()
	candidates = make([][]string, len(lists))
	for t, list := range lists {
		var slots []int
		for slot, c := range list {
			candidates[t] = append(candidates[t], c.Lemma)
			slots = append(slots, slot)
			scores[t*stride+slot] = c.Score
		}
		lattice.Allow(t, slots...)
	}
	return candidates, lattice, nil
}
