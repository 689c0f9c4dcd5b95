package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// report logs how t does on what the datasets hold out.
func report(t *tagger.Tagger, datasets []dataset) error {
	for _, d := range datasets {
		if len(d.heldOut) == 0 {
			continue
		}
		scores, err := scoreOn(t, d.heldOut)
		if err != nil {
			return err
		}
		log.Printf("  %s:%s", d.name, scores)
	}
	return nil
}

// scoreOn describes how t does on sentences: by the accuracy of each layer of
// tags, and for entities by F1 over the spans whose labels are all certain.
func scoreOn(t *tagger.Tagger, sentences []*corpus.Sentence) (string, error) {
	right, total := map[string]int{}, map[string]int{}
	for document := range corpus.Documents(slices.Values(sentences)) {
		predicted, err := t.LabelDocument(document)
		if err != nil {
			return "", err
		}
		for i, s := range document {
			for l, gold := range layersOf(s) {
				r, n := agreement(gold.Labels, predicted[i][l])
				right[gold.Name] += r
				total[gold.Name] += n
			}
		}
	}
	text := ""
	for _, name := range t.Layers() {
		text += fmt.Sprintf(" %s %.2f", name, 100*float64(right[name])/float64(total[name]))
	}
	return text, nil
}

// agreement returns the numerator and the denominator of accuracy or of F1.
func agreement(gold []string, predicted corpus.Layer) (right, total int) {
	if slices.Contains(tagLayers, predicted.Name) {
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
