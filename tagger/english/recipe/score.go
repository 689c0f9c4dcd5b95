package main

import (
	"fmt"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// scoreOn describes how t does on sentences: by the accuracy of each layer of
// tags, and for names by F1 over the spans whose labels are all certain.
func scoreOn(t *tagger.Tagger, sentences []*corpus.Sentence) (string, error) {
	right, total := map[string]int{}, map[string]int{}
	for _, s := range sentences {
		layers, err := t.Label(s)
		if err != nil {
			return "", err
		}
		for _, layer := range layers {
			gold, err := s.Column(layer.Name)
			if err != nil {
				return "", err
			}
			r, n := agreement(gold, layer)
			right[layer.Name] += r
			total[layer.Name] += n
		}
	}
	text := ""
	for _, name := range t.Layers() {
		text += fmt.Sprintf(" %s %.2f", name, 100*float64(right[name])/float64(total[name]))
	}
	return text, nil
}

func agreement(gold []string, predicted corpus.Layer) (right, total int) {
	if predicted.Name != "ner" {
		for t, label := range gold {
			if label == predicted.Labels[t] {
				right++
			}
		}
		return right, len(gold)
	}
	certain := func(labels []string) []corpus.Span {
		return slices.DeleteFunc(corpus.AppendSpans(nil, labels), func(s corpus.Span) bool {
			return slices.ContainsFunc(gold[s.Start:s.End], corpus.IsPartial)
		})
	}
	want, got := certain(gold), certain(predicted.Labels)
	for _, span := range got {
		if slices.Contains(want, span) {
			right += 2
		}
	}
	return right, len(want) + len(got)
}
