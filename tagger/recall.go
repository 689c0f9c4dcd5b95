package tagger

import (
	"context"

	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// likelySpans returns the spans of the wanted types in one window of text, layer by layer.
// No rules are applied, not even built-in patterns.
func (t *Tagger) likelySpans(ctx context.Context, text string, recall *stage.Recall) (found []Entity, err error) {
	s, err := t.pipeline.AcquireContext(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Release()
	if err := s.Split(text); err != nil {
		return nil, err
	}
	if err := s.Recall(recall); err != nil {
		return nil, err
	}
	for _, layer := range t.pipeline.Layers {
		for _, span := range s.Layer(layer).Spans {
			start, end := s.Word(span.Start).Start, s.Word(span.End-1).End
			found = append(found, Entity{Text: text[start:end], Type: span.Type, Start: start, End: end, Layer: layer, Confidence: span.Confidence})
		}
	}
	return found, nil
}
