package tagger

import (
	"errors"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A session is the working memory for one window at a time. Each stage labels
// all of the window before the next begins.
type session struct {
	*Tagger
	window
	splitting tokenize.Buffer
	runs      map[*stage]*run
	matches   []match
	poll      poll
	shown     []string
	pending   [][]scoredSpan // by layer
}

// A run is what a stage made of the window.
type run struct {
	scorer   *labeller.Scorer
	lattice  *crf.Lattice
	input    stageInput
	path     []int        // by token of the window
	spans    []scoredSpan // in order; once the stage is done, its rules' are among them
	spare    []scoredSpan
	leanings []leaning // in order
	ranking
}

func (s *session) runOf(stage *stage) *run {
	r := s.runs[stage]
	if r != nil {
		return r
	}
	r = new(run)
	if stage.lemmatizer != nil {
		r.ranker = stage.lemmatizer.NewRanker()
	} else {
		r.scorer, r.lattice = stage.model.NewScorer(), stage.model.Chain.NewLattice()
	}
	if stage.tagset != nil {
		r.chain = stage.tagset.NewChain()
	}
	s.runs[stage] = r
	return r
}

// label runs the first so many stages.
func (s *session) label(stages int, withConfidence bool) error {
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
	r, err := s.begin(i)
	switch {
	case err != nil:
		return err
	case stage.tagset != nil:
		return s.labelFeats(i, r)
	case stage.lemmatizer != nil:
		s.labelLemmas(r)
		return nil
	}
	r.path, r.spans, r.leanings = vec.Resize(r.path, s.len()), r.spans[:0], r.leanings[:0]
	polls := stage.agreement() > 0
	s.poll.reset()
	for start, end := range extract.Sentences(s.ends) {
		earlier := len(r.spans)
		if err := s.labelSentence(i, r, start, end, withConfidence); err != nil {
			return err
		}
		for _, span := range r.spans[earlier:] {
			if polls {
				s.poll.add(&s.window, stage, r.lattice, r.path[start:end], start, span)
			}
		}
	}
	if polls {
		r.leanings = s.poll.appendLeanings(r.leanings, stage, r.path)
		err = s.reconsider(i, r, withConfidence)
	}
	r.addMatches(s.matches, stage, withConfidence)
	return err
}

// labelSentence sets a sentence's part of the path, and appends its spans.
func (s *session) labelSentence(i int, r *run, start, end int, withConfidence bool) error {
	if err := s.fill(i, r.lattice, start, end); err != nil {
		return err
	}
	if _, err := s.decode(r.lattice, r.path[start:end:end]); err != nil {
		return s.locate(start, err)
	}
	if spans := s.stages[i].spans; spans != nil {
		r.addSpans(spans, start, end, withConfidence)
	}
	return nil
}

// begin readies stage i for the window, once the stages before it have run.
func (s *session) begin(i int) (*run, error) {
	r := s.runOf(s.stages[i])
	if err := s.gather(&r.input, i); err != nil {
		return nil, err
	}
	if r.ranker != nil {
		r.composeForms()
		return r, nil
	}
	return r, s.locate(0, r.scorer.Begin(r.input.Input))
}

// gather sets the input of stage i.
func (s *session) gather(in *stageInput, i int) error {
	if s.sources == nil {
		if err := s.checkStage(i); err != nil {
			return err
		}
	}
	return in.gather(&s.window, &s.stages[i].Description, func(name string) []string {
		if from, _ := s.find(name); from < 0 || from >= i {
			return nil
		}
		return s.labelsOf(name)
	})
}

// fill puts in a lattice what stage i makes of one sentence.
func (s *session) fill(i int, lattice *crf.Lattice, start, end int) error {
	r := s.runs[s.stages[i]]
	if err := r.scorer.Fill(lattice, start, end); err != nil {
		return s.locate(start, err)
	}
	scores, stride := lattice.Scores()
	if s.biases != nil {
		for t := range end - start {
			vec.Axpy(scores[t*stride:][:len(s.biases[i])], 1, s.biases[i])
		}
	}
	for _, l := range within(r.leanings, start, end) {
		scores[(l.token-start)*stride+l.label] += l.bias
	}
	s.keepClear(i, lattice, start, end)
	return nil
}

func (t *Tagger) decode(lattice *crf.Lattice, path []int) ([]int, error) {
	if t.options.Posterior {
		return lattice.Posterior(path)
	}
	return lattice.Best(path)
}

// labelsOf returns the window's labels in a layer. They hold until the next call.
func (s *session) labelsOf(layer string) []string {
	i, part := s.find(layer)
	stage := s.stages[i]
	path := s.runs[stage].path
	s.shown = vec.Resize(s.shown, max(s.len(), 1))[:0]
	if stage.Ranks {
		return append(s.shown, s.runs[stage].labels...)
	}
	for start, end := range extract.Sentences(s.ends) {
		s.shown = stage.labels.appendShown(s.shown, part, path[start:end])
		if stage.spans != nil {
			stage.labels.overlay(s.shown[start:end], s.settled(stage, start, end))
		}
	}
	return s.shown
}

// Label returns the labels for a sentence of a corpus, one layer for each of
// [Tagger.Layers].
func (t *Tagger) Label(sentence *corpus.Sentence) ([]corpus.Layer, error) {
	layers, err := t.LabelDocument([]*corpus.Sentence{sentence})
	if err != nil {
		return nil, err
	}
	return layers[0], nil
}

// LabelDocument is like [Tagger.Label] for the sentences of one document, as
// [corpus.Documents] groups them. A model may use each in labelling the others.
func (t *Tagger) LabelDocument(sentences []*corpus.Sentence) ([][]corpus.Layer, error) {
	s := t.acquire()
	defer s.release()
	if err := s.setCorpus(sentences); err != nil {
		return nil, err
	}
	if err := s.label(len(t.stages), false); err != nil {
		return nil, err
	}
	all := make([]corpus.Layer, len(sentences)*len(t.layers))
	for l, name := range t.layers {
		labels, at := slices.Clone(s.labelsOf(name)), l
		for start, end := range extract.Sentences(s.ends) {
			all[at] = corpus.Layer{Name: name, Labels: labels[start:end:end]}
			at += len(t.layers)
		}
	}
	return slices.Collect(slices.Chunk(all, len(t.layers))), nil
}

// locate adds to an error the place of the sentence, or of the token at fault.
func locate(s *corpus.Sentence, err error) error {
	if _, located := errors.AsType[*corpus.ParseError](err); located || s == nil || s.File == "" {
		return err
	}
	if value, ok := errors.AsType[*features.ValueError](err); ok {
		return &corpus.ParseError{File: s.File, Line: s.LineOf(value.Token), Err: value.Err}
	}
	return &corpus.ParseError{File: s.File, Line: s.Line, Err: err}
}
