package tagger

import (
	"cmp"
	"context"
	"slices"

	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/names"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/redact"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

const (
	// personalLayer has learnt forms, logs and chat. Its doubts are worth acting on,
	// where those of the other layers mostly hide ordinary words.
	personalLayer = "personal"
	// partsOfSpeech has proper nouns, which are taken for people if no layer marks spans.
	partsOfSpeech = "upos"
)

// asModel returns the function that finds t's spans of the hidden types.
func (t *Tagger) asModel(hides map[string]bool, threshold float64) redact.Model {
	f := newFinder(t.pipeline, hides, threshold)
	return func(ctx context.Context, text string) (found []redact.Span, err error) {
		err = f.read(ctx, text, func(d *doc.Doc) { found = f.appendSpans(nil, d, 0) })
		return found, err
	}
}

// A finder looks for the spans of the hidden types, layer by layer.
// It applies no rules, not even built-in patterns.
type finder struct {
	pipeline   *pipeline.Pipeline
	recall     stage.Recall
	hidesNouns bool
}

func newFinder(p *pipeline.Pipeline, hides map[string]bool, threshold float64) *finder {
	f := &finder{pipeline: p, hidesNouns: !slices.ContainsFunc(p.Running, (*stage.Stage).MarksSpans)}
	f.recall = stage.Recall{Wants: func(typ string) bool { return hides[typ] }, Threshold: cmp.Or(threshold, DefaultThreshold)}
	if threshold == 0 && slices.Contains(p.Layers, personalLayer) {
		f.recall.Layer = personalLayer
	}
	return f
}

// read labels a text, and lends its document to use.
func (f *finder) read(ctx context.Context, text string, use func(*doc.Doc)) error {
	s, err := f.pipeline.AcquireContext(ctx)
	if err != nil {
		return err
	}
	defer s.Release()
	if err := s.Split(text); err != nil {
		return err
	}
	if err := s.Recall(&f.recall); err != nil {
		return err
	}
	use(&s.Doc)
	return nil
}

// appendSpans appends those of a document whose text starts at an offset.
func (f *finder) appendSpans(dst []redact.Span, d *doc.Doc, offset int) []redact.Span {
	text, _ := d.Text()
	var found []redact.Span
	for _, name := range f.pipeline.Layers {
		layer := d.Layer(name)
		for _, span := range layer.Spans {
			found = append(found, redact.Span{Start: d.Word(span.Start).Start, End: d.Word(span.End - 1).End, Type: span.Type})
		}
		for i := 0; f.hidesNouns && name == partsOfSpeech && i < len(layer.Labels); i++ {
			if layer.Labels[i] == "PROPN" {
				found = appendName(found, text, d.Word(i).Start, d.Word(i).End)
			}
		}
	}
	for _, s := range found {
		dst = append(dst, redact.Span{Start: offset + s.Start, End: offset + s.End, Type: s.Type})
	}
	return dst
}

// appendName adds a word to the last name if at most a space parts them, and else as a new one.
func appendName(found []redact.Span, text string, start, end int) []redact.Span {
	if last := len(found) - 1; last >= 0 && (start <= found[last].End || text[found[last].End:start] == " ") {
		found[last].End = end
		return found
	}
	return append(found, redact.Span{Start: start, End: end, Type: names.Person})
}
