// Package eval scores a pipeline on labelled sentences.
package eval

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
)

// Options are those of package tagger, which describes them.
type Options struct {
	Label            string
	Raw, AllowStrays bool
	Markers          int
	Score            score.Options
	Threads          int
	Progress         func(done float64)
}

// A Result is an evaluation of package tagger.
type Result struct {
	Report                     *score.Report
	Layer                      string
	Layout                     *corpus.Reading
	OtherLayers, UnknownLabels []string
}

// A TextTagger splits and labels raw text.
type TextTagger func(p *pipeline.Pipeline, text string) []*corpus.Sentence

// Evaluate labels the sentences, a document at a time, and scores the result.
func Evaluate(ctx context.Context, p *pipeline.Pipeline, sentences []*corpus.Sentence, o Options, tag TextTagger) (*Result, error) {
	sentences, err := corpora.Collect(corpora.Valid(corpora.Of(sentences)))
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 {
		return nil, score.ErrNoWords
	}
	pairings, err := pair(p, sentences, o)
	if err != nil {
		return nil, err
	}
	first := pairings[0]
	r := &Result{Layer: first.layer.Name, Layout: first.column.Reading, UnknownLabels: first.unknownLabels(o.Score.Ignore)}
	for _, q := range pairings[1:] {
		r.OtherLayers = append(r.OtherLayers, q.layer.Name)
	}
	if !o.Raw {
		pairings = pairings[:1]
	}
	p, err = leanest(p, pairings)
	if err != nil {
		return nil, err
	}
	if o.Raw {
		r.Report, err = scoreText(ctx, p, sentences, pairings, o, tag)
	} else {
		r.Report, err = scoreWords(ctx, p, sentences, first, o)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// leanest returns a pipeline with p's options that gives what the pairings need.
func leanest(p *pipeline.Pipeline, pairings []*pairing) (*pipeline.Pipeline, error) {
	o := p.Options
	o.Layers, o.SkipConfidence = nil, true
	if len(o.Bias)+len(o.Rules) > 0 { // they may be for any layer
		o.Layers = slices.Clone(p.Layers)
	}
	for _, q := range pairings {
		for _, layer := range q.layers() {
			extract.Keep(&o.Layers, layer)
		}
	}
	return p.With(o)
}

// eachDocument does the work for n documents in parallel, and returns the first error.
func (o Options) eachDocument(ctx context.Context, n int, work func(i int) error) error {
	const batch = 256 // documents between reports
	errs := make([]error, batch)
	for start := 0; start < n; start += batch {
		size := min(batch, n-start)
		parallel.For(o.Threads, size, func(_, i int) {
			errs[i] = ctx.Err()
			if errs[i] == nil {
				errs[i] = work(start + i)
			}
		})
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		if o.Progress != nil {
			o.Progress(float64(start+size) / float64(n))
		}
	}
	return nil
}

// scoreWords has the pipeline label the gold words.
func scoreWords(ctx context.Context, p *pipeline.Pipeline, sentences []*corpus.Sentence, q *pairing, o Options) (*score.Report, error) {
	documents := slices.Collect(corpus.Documents(slices.Values(sentences)))
	predicted := make([][][]corpus.Layer, len(documents))
	err := o.eachDocument(ctx, len(documents), func(i int) (err error) {
		predicted[i], err = p.Label(documents[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	if words := q.layer.Stage.Vocabulary; words.IsRecorded() && o.Score.Known == nil {
		o.Score.Known = words.Has
	}
	o.Score.Layer = q.layer.Name
	scorer := score.New(o.Score)
	for i, layers := range slices.Concat(predicted...) {
		want, got := q.reconcile(i, q.predict(func(name string) []string { return layers[slices.Index(p.Layers, name)].Labels }))
		if err := scorer.Add(sentences[i].Words(), want, got); err != nil {
			return nil, doc.ErrorAt(sentences[i], err)
		}
	}
	scorer.AddMarkers(o.Markers)
	return scorer.Report(), nil
}

// scoreText has the pipeline split the gold text for itself.
func scoreText(ctx context.Context, p *pipeline.Pipeline, sentences []*corpus.Sentence, pairings []*pairing, o Options, tag TextTagger) (*score.Report, error) {
	if err := p.CheckText(); err != nil {
		return nil, err
	}
	texts := documentTexts(sentences)
	tagged := make([][]*corpus.Sentence, len(texts))
	err := o.eachDocument(ctx, len(texts), func(i int) error {
		tagged[i] = tag(p, texts[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	system := slices.Concat(tagged...)
	for i, s := range system {
		system[i] = withLayers(s, pairings, func(q *pairing) []string {
			return q.predict(func(name string) []string { return s.Columns[1+slices.Index(p.Layers, name)] })
		})
	}
	for i, s := range sentences {
		sentences[i] = withLayers(s, pairings, func(q *pairing) []string {
			want, _ := q.reconcile(i, nil)
			return want
		})
	}
	var names []string
	for _, q := range pairings {
		names = append(names, q.layer.Name)
	}
	return score.Align(sentences, system, names, o.Score)
}

// withLayers returns a sentence that has just the labels for each pairing.
func withLayers(s *corpus.Sentence, pairings []*pairing, labels func(*pairing) []string) *corpus.Sentence {
	var layers []corpus.Layer
	for _, q := range pairings {
		layers = append(layers, corpus.Layer{Name: q.layer.Name, Labels: labels(q)})
	}
	return s.WithLayers(layers...)
}

// documentTexts joins the sentences of each file and marked document, with spaces
// between them and an empty line before a paragraph.
func documentTexts(sentences []*corpus.Sentence) (texts []string) {
	var text strings.Builder
	for i, s := range sentences {
		switch {
		case i == 0:
		case s.NewDocument || s.File != sentences[i-1].File:
			texts = append(texts, text.String())
			text.Reset()
		case s.NewParagraph:
			text.WriteString("\n\n")
		default:
			text.WriteByte(' ')
		}
		text.WriteString(s.Text())
	}
	return append(texts, text.String())
}
