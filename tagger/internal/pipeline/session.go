package pipeline

import (
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/stage"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Session is the working memory for one document at a time. Each stage labels
// all of the document before the next begins.
type Session struct {
	doc.Doc
	pipeline *Pipeline
	words    tokenize.Buffer
	workers  map[*stage.Stage]stage.Worker
}

// Split starts on a window of raw text, and says if the stages cannot label it.
func (s *Session) Split(text string) error {
	s.SetText(text, s.pipeline.Tokenizer.SplitInto(&s.words, text))
	return s.pipeline.CheckText()
}

// Run adds the layers to the document.
func (s *Session) Run(withConfidence bool) error {
	s.pipeline.matcher.Run(&s.Doc)
	err := s.runStages(len(s.pipeline.Running), stage.Options{Confidence: withConfidence})
	s.addBlanks()
	return err
}

// Recall is like Run, but without rules, and finds the spans that r asks for.
func (s *Session) Recall(r *stage.Recall) error {
	return s.runStages(len(s.pipeline.Running), stage.Options{Recall: r})
}

// runStages runs the first n.
func (s *Session) runStages(n int, o stage.Options) error {
	for i := range n {
		if err := s.worker(i).Run(&s.Doc, s.pipeline.optionsFor(i, o)); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) worker(i int) stage.Worker {
	running := s.pipeline.Running[i]
	if s.workers[running] == nil {
		s.workers[running] = running.Model.NewWorker(running)
	}
	return s.workers[running]
}

// optionsFor adds to o what the pipeline's options mean for running stage i.
func (p *Pipeline) optionsFor(i int, o stage.Options) stage.Options {
	o.Posterior = p.Options.Posterior
	if p.biases != nil {
		o.Bias = p.biases[i]
	}
	return o
}

// Label returns p's layers for each of the sentences of one document.
func (p *Pipeline) Label(sentences []*corpus.Sentence) ([][]corpus.Layer, error) {
	s := p.Acquire()
	defer s.Release()
	if err := s.SetCorpus(sentences); err != nil {
		return nil, err
	}
	if err := s.Run(false); err != nil {
		return nil, err
	}
	all := make([]corpus.Layer, len(sentences)*len(p.Layers))
	for l, name := range p.Layers {
		labels, at := slices.Clone(s.Layer(name).Labels), l
		for start, end := range s.Sentences() {
			all[at] = corpus.Layer{Name: name, Labels: labels[start:end:end]}
			at += len(p.Layers)
		}
	}
	return slices.Collect(slices.Chunk(all, len(p.Layers))), nil
}

// Analyse scores each of the sentences of one document in a layer. The empty name means the only layer.
func (p *Pipeline) Analyse(sentences []*corpus.Sentence, layer string) ([]*stage.Analysis, error) {
	if layer == "" && len(p.Layers) == 1 {
		layer = p.Layers[0]
	}
	analysed := stage.Giving(layer, p.Running)
	if analysed == nil && slices.Contains(p.Layers, layer) {
		return nil, fmt.Errorf("the model for the language %q has no layer %q", p.Language(), layer)
	}
	if analysed == nil {
		return nil, fmt.Errorf("choose one of the layers %q, not %q", p.Layers, layer)
	}
	s, i := p.Acquire(), slices.Index(p.Running, analysed)
	defer s.Release()
	if err := s.SetCorpus(sentences); err != nil {
		return nil, err
	}
	p.matcher.Run(&s.Doc)
	if err := s.runStages(i, stage.Options{}); err != nil {
		return nil, err
	}
	o := p.optionsFor(i, stage.Options{RuleTypes: p.matcher.Types(analysed)})
	return s.worker(i).Analyse(&s.Doc, o, slices.Index(analysed.Layers, layer))
}
