package tagger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/parallel"
)

// EvalOptions say how to evaluate. The zero value means the defaults.
type EvalOptions struct {
	// Label names a layer of the tagger, or the column of gold labels as for
	// [corpus.Sentence.FindColumn]. By default each layer is held against the
	// column that it was trained on, and one whose labels are the file's is scored.
	Label string
	// Raw has the tagger split the text into sentences and words for itself.
	// The report then covers every layer that the file has; see [score.Align].
	Raw bool
	// AllowStrays scores a file that has labels of no scheme among its spans,
	// where [corpus.Survey] would refuse it.
	AllowStrays bool
	// Markers is the number of -DOCSTART- lines; see [score.Scorer.AddMarkers].
	Markers int
	// Score adjusts the scoring. Its Known defaults to the model's training words.
	Score   score.Options
	Threads int // default all cores; the result does not depend on it
	// Progress is told, from one goroutine, the fraction of the documents done.
	Progress func(done float64)
}

// An Evaluation says how well a tagger labels a corpus.
type Evaluation struct {
	Report *score.Report
	// Layer is the one that the report is on, and Layout says where its gold labels were.
	Layer  string
	Layout *corpus.Reading
	// OtherLayers could be scored on this corpus too.
	OtherLayers []string
	// UnknownLabels are the gold labels that the model cannot give in any scheme.
	// They count as missed.
	UnknownLabels []string
}

// Evaluate tags the gold sentences, a document at a time, and scores the result.
// The model and the corpus may write spans in different schemes.
func (t *Tagger) Evaluate(ctx context.Context, gold []*corpus.Sentence, o EvalOptions) (*Evaluation, error) {
	for _, s := range gold {
		if err := s.Validate(); err != nil {
			return nil, err
		}
	}
	gold = slices.DeleteFunc(slices.Clone(gold), func(s *corpus.Sentence) bool { return s.Len() == 0 })
	if len(gold) == 0 {
		return nil, errors.New("there are no words to score; check that the file is the one you meant")
	}
	if slices.Contains(layersOf(t.available), o.Label) {
		wider, err := t.withLayer(o.Label)
		if err != nil {
			return nil, err
		}
		t = wider
	}
	if o.Raw && o.Label == "" {
		t = t.WithMorphology()
	}
	pairings, err := t.pairLayers(gold, o)
	if err != nil {
		return nil, err
	}
	first := pairings[0]
	e := &Evaluation{Layer: first.layer, Layout: first.reading, UnknownLabels: first.unknownLabels(o.Score.Ignore)}
	layers := []string{first.layer}
	for _, p := range pairings[1:] {
		e.OtherLayers = append(e.OtherLayers, p.layer)
	}
	if o.Raw {
		layers = append(layers, e.OtherLayers...)
	}
	options := t.options
	options.Layers, options.SkipConfidence = layers, true
	if len(options.Bias)+len(options.Rules) > 0 { // they may be for any layer
		options.Layers = t.layers
	}
	lean, err := t.With(options)
	if err != nil {
		return nil, err
	}
	if o.Raw {
		e.Report, err = lean.scoreText(ctx, gold, pairings, o)
	} else {
		e.Report, err = lean.scoreWords(ctx, gold, first, o)
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// eachDocument does the work for n documents in parallel, and returns the first error.
func (o EvalOptions) eachDocument(ctx context.Context, n int, work func(i int) error) error {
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

// scoreWords has the tagger label the gold words.
func (t *Tagger) scoreWords(ctx context.Context, gold []*corpus.Sentence, p *pairing, o EvalOptions) (*score.Report, error) {
	documents := slices.Collect(corpus.Documents(slices.Values(gold)))
	predicted := make([][][]corpus.Layer, len(documents))
	err := o.eachDocument(ctx, len(documents), func(i int) (err error) {
		predicted[i], err = t.LabelDocument(documents[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, recorded := p.model.Knows(""); recorded && o.Score.Known == nil {
		o.Score.Known = func(word string) bool {
			known, _ := p.model.Knows(word)
			return known
		}
	}
	o.Score.Layer = p.layer
	scorer, layer := score.New(o.Score), slices.Index(t.layers, p.layer)
	for i, layers := range slices.Concat(predicted...) {
		want, got := p.reconcile(p.gold[i], layers[layer].Labels)
		if err := scorer.Add(gold[i].Words(), want, got); err != nil {
			return nil, errorAt(gold[i], err)
		}
	}
	scorer.AddMarkers(o.Markers)
	return scorer.Report(), nil
}

// scoreText has the tagger split the gold text for itself.
func (t *Tagger) scoreText(ctx context.Context, gold []*corpus.Sentence, pairings []*pairing, o EvalOptions) (*score.Report, error) {
	if err := t.CheckText(); err != nil {
		return nil, err
	}
	texts := documentTexts(gold)
	tagged := make([][]*corpus.Sentence, len(texts))
	err := o.eachDocument(ctx, len(texts), func(i int) error {
		for _, s := range t.Tag(texts[i]) {
			tagged[i] = append(tagged[i], s.Corpus())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	references := make([]*corpus.Sentence, len(gold))
	layers, names := make([]corpus.Layer, len(pairings)), make([]string, len(pairings))
	for i, s := range gold {
		for l, p := range pairings {
			want, _ := p.reconcile(p.gold[i], nil)
			layers[l], names[l] = corpus.Layer{Name: p.layer, Labels: want}, p.layer
		}
		references[i] = s.WithLayers(layers...)
	}
	return score.Align(references, slices.Concat(tagged...), names, o.Score)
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
