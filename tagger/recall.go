package tagger

import (
	"cmp"
	"context"
	"slices"

	"github.com/chaintag/chaintag/tagger/internal/names"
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

// asModel returns a finder of the spans of the hidden types, layer by layer.
// It applies no rules, not even built-in patterns.
func (t *Tagger) asModel(hides map[string]bool, threshold float64) redact.Model {
	recall := &stage.Recall{Wants: func(typ string) bool { return hides[typ] }, Threshold: cmp.Or(threshold, DefaultThreshold)}
	if threshold == 0 && slices.Contains(t.pipeline.Layers, personalLayer) {
		recall.Layer = personalLayer
	}
	hidesNouns := !slices.ContainsFunc(t.pipeline.Running, (*stage.Stage).MarksSpans)
	return func(ctx context.Context, text string) (found []redact.Span, err error) {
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
		for _, name := range t.pipeline.Layers {
			layer := s.Layer(name)
			for _, span := range layer.Spans {
				found = append(found, redact.Span{Start: s.Word(span.Start).Start, End: s.Word(span.End - 1).End, Type: span.Type})
			}
			for i := 0; hidesNouns && name == partsOfSpeech && i < len(layer.Labels); i++ {
				if layer.Labels[i] == "PROPN" {
					found = appendName(found, text, s.Word(i).Start, s.Word(i).End)
				}
			}
		}
		return found, nil
	}
}

// appendName adds a word to the last name if at most a space parts them, and else as a new one.
func appendName(found []redact.Span, text string, start, end int) []redact.Span {
	if last := len(found) - 1; last >= 0 && (start <= found[last].End || text[found[last].End:start] == " ") {
		found[last].End = end
		return found
	}
	return append(found, redact.Span{Start: start, End: end, Type: names.Person})
}
