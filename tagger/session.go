package tagger

import (
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A session is the working memory for one window at a time. Each stage labels
// all of the window before the next begins.
type session struct {
	*Tagger
	tokenWindow
	tokenizerBuffer tokenize.Buffer
	states          map[*stage]*stageState
	matches         []ruleMatch
	votes           typeVotes
	layerLabels     []string
	pendingSpans    [][]scoredSpan // by layer
}

// A stageState is what a stage made of the window.
type stageState struct {
	scorer     *labeller.Scorer
	lattice    *crf.Lattice
	input      stageInput
	path       []int        // by token of the window
	spans      []scoredSpan // in order; once the stage is done, its rules' are among them
	oldSpans   []scoredSpan
	voteBiases []tokenBias // in order
	morphologyState
}

func (s *session) stateOf(stage *stage) *stageState {
	state := s.states[stage]
	if state != nil {
		return state
	}
	state = new(stageState)
	if stage.lemmatizer != nil {
		state.ranker = stage.lemmatizer.NewRanker()
	} else {
		state.scorer, state.lattice = stage.model.NewScorer(), stage.model.Chain.NewLattice()
	}
	if stage.tagset != nil {
		state.chain = stage.tagset.NewChain()
	}
	s.states[stage] = state
	return state
}

// runStages runs the first so many stages.
func (s *session) runStages(stages int, withConfidence bool) error {
	s.applyRules()
	for i := range stages {
		if err := s.runStage(i, withConfidence); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) runStage(i int, withConfidence bool) error {
	stage := s.stages[i]
	state, err := s.beginStage(i)
	switch {
	case err != nil:
		return err
	case stage.tagset != nil:
		return s.labelFeats(i, state)
	case stage.lemmatizer != nil:
		s.labelLemmas(state)
		return nil
	}
	state.path = vec.Resize(state.path, s.len())
	state.spans, state.voteBiases = state.spans[:0], state.voteBiases[:0]
	takesVotes := stage.agreement() > 0
	s.votes.reset()
	for start, end := range extract.Sentences(s.ends) {
		earlier := len(state.spans)
		if err := s.labelSentence(i, state, start, end, withConfidence); err != nil {
			return err
		}
		if takesVotes {
			for _, span := range state.spans[earlier:] {
				s.votes.add(&s.tokenWindow, stage, state.lattice, state.path[start:end], start, span)
			}
		}
	}
	if takesVotes {
		state.voteBiases = s.votes.appendBiases(state.voteBiases, stage, state.path)
		err = s.relabel(i, state, withConfidence)
	}
	state.addRuleSpans(s.matches, stage, withConfidence)
	return err
}

// labelSentence sets a sentence's part of the path, and appends its spans.
func (s *session) labelSentence(i int, state *stageState, start, end int, withConfidence bool) error {
	if err := s.fillLattice(i, state.lattice, start, end); err != nil {
		return err
	}
	if _, err := s.bestPath(state.lattice, state.path[start:end:end]); err != nil {
		return s.errorAt(start, err)
	}
	if spans := s.stages[i].spans; spans != nil {
		state.addSpans(spans, start, end, withConfidence)
	}
	return nil
}

// beginStage readies stage i for the window, once the stages before it have run.
func (s *session) beginStage(i int) (*stageState, error) {
	state := s.stateOf(s.stages[i])
	if err := s.gatherInput(&state.input, i); err != nil {
		return nil, err
	}
	if state.ranker != nil {
		state.normaliseWords()
		return state, nil
	}
	return state, s.errorAt(0, state.scorer.Begin(state.input.Input))
}

// gatherInput sets the input of stage i.
func (s *session) gatherInput(in *stageInput, i int) error {
	if s.sources == nil {
		if err := s.checkStage(i); err != nil {
			return err
		}
	}
	return in.gather(&s.tokenWindow, &s.stages[i].Description, func(name string) []string {
		if from, _ := s.findLayer(name); from < 0 || from >= i {
			return nil
		}
		return s.labelsOf(name)
	})
}

// fillLattice puts in a lattice what stage i makes of one sentence.
func (s *session) fillLattice(i int, lattice *crf.Lattice, start, end int) error {
	state := s.states[s.stages[i]]
	if err := state.scorer.Fill(lattice, start, end); err != nil {
		return s.errorAt(start, err)
	}
	scores, stride := lattice.Scores()
	if s.biases != nil {
		for t := range end - start {
			vec.Axpy(scores[t*stride:][:len(s.biases[i])], 1, s.biases[i])
		}
	}
	for _, b := range within(state.voteBiases, start, end) {
		scores[(b.token-start)*stride+b.label] += b.bias
	}
	s.constrain(i, lattice, start, end)
	return nil
}

func (t *Tagger) bestPath(lattice *crf.Lattice, path []int) ([]int, error) {
	if t.options.Posterior {
		return lattice.Posterior(path)
	}
	return lattice.Best(path)
}

// labelsOf returns the window's labels in a layer. They hold until the next call.
func (s *session) labelsOf(layer string) []string {
	i, layerIndex := s.findLayer(layer)
	stage := s.stages[i]
	path := s.states[stage].path
	s.layerLabels = vec.Resize(s.layerLabels, max(s.len(), 1))[:0] // never nil, which stands for no such layer
	if stage.Ranks {
		return append(s.layerLabels, s.states[stage].labels...)
	}
	for start, end := range extract.Sentences(s.ends) {
		s.layerLabels = stage.labels.appendOuter(s.layerLabels, layerIndex, path[start:end])
		if stage.spans != nil {
			stage.labels.overlay(s.layerLabels[start:end], s.ruleSpans(stage, start, end))
		}
	}
	return s.layerLabels
}
