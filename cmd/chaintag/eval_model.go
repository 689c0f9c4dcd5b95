package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// scoreModels scores the models of -m on a gold file, and then any of --against.
func (e *evaluation) scoreModels(ctx context.Context, path string) ([]*score.Report, error) {
	gold, markers, err := e.read(path)
	if err != nil {
		return nil, err
	}
	o := tagger.EvalOptions{Label: e.label, Raw: e.raw, AllowStrays: e.conlleval, Markers: markers, Score: e.opts, Threads: e.app.threads}
	ours, err := evaluate(ctx, *e.model, gold, o)
	if err != nil {
		return nil, err
	}
	noteLayout(ours.Layout)
	if len(ours.OtherLayers) > 0 && !e.raw {
		notef("scoring %s; choose another layer with --label", textio.Printable(ours.Layer))
	}
	warnOfUnknownLabels("the model", ours.UnknownLabels)
	if e.against == "" {
		return []*score.Report{ours.Report}, nil
	}
	o.Label = ours.Layout.Label.Ref() // whatever the other model calls its layer
	theirs, err := evaluate(ctx, modelFlags{app: e.app, paths: []string{e.against}}, gold, o)
	if err != nil {
		return nil, err
	}
	warnOfUnknownLabels("the other model", theirs.UnknownLabels)
	return []*score.Report{ours.Report, theirs.Report}, nil
}

func evaluate(ctx context.Context, flags modelFlags, gold []*corpus.Sentence, o tagger.EvalOptions) (*tagger.Evaluation, error) {
	t, err := flags.load()
	if err != nil {
		return nil, err
	}
	return t.Evaluate(ctx, gold, o)
}

func warnOfUnknownLabels(model string, labels []string) {
	const most = 10
	if len(labels) > most {
		labels = append(labels[:most:most], fmt.Sprintf("and %d more", len(labels)-most))
	}
	if len(labels) > 0 {
		notef("warning: %s does not know the labels %s, so they count as missed", model, textio.Printable(strings.Join(labels, ", ")))
	}
}
