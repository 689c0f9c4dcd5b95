package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func (tr *crfTrainer) train(ctx context.Context) (*pipeline.Pipeline, error) {
	// The tokenizer comes first, so that checkpoints and interrupted models have it.
	if err := tr.learnTokenizer(ctx); err != nil {
		return nil, err
	}
	if tr.base != nil {
		if err := tr.chooseC2(ctx); err != nil {
			return nil, err
		}
		if tr.description.Adapted.Unchanged {
			same, d := *tr.base, &tr.description
			same.Adapted, same.Note, same.Language, same.Licence = d.Adapted, d.Note, d.Language, d.Licence
			return tr.replaceBase(&same), nil
		}
	}
	o, dev := tr.crfOptions(LearningLabels), tr.splits(0)[0]
	if tr.data.Len() > tr.description.Sentences && tr.base == nil {
		held, err := tr.holdOut(dev)
		if err != nil {
			return nil, err
		}
		o.Patience = tr.options.Patience
		o.Validate = func(m *crf.Model) float64 { return held.scoreOf(m) }
	}
	data := tr.trainingPart(dev)
	tr.data, tr.goldPlaces, tr.goldStore = nil, nil, nil
	m, result, interrupted := crf.Train(ctx, data, o)
	if m == nil {
		return nil, tr.explainMemoryError(interrupted)
	}
	tr.description.Result = result
	t, err := tr.build(m, tr.description)
	return t, cmp.Or(err, interrupted)
}

func (tr *crfTrainer) learnTokenizer(ctx context.Context) error {
	if tr.treebank == nil {
		return nil
	}
	const mostWords = 100_000
	o := tokenize.Options{Threads: tr.options.Threads, Progress: tr.reporter(LearningTokenizer)}
	if table := tr.options.Words; table != nil {
		for row := range min(table.Len(), mostWords) {
			o.Words = append(o.Words, table.Word(row))
		}
	}
	tokenizer, err := tokenize.Train(ctx, tr.treebank, o)
	if err != nil {
		return fmt.Errorf("learning the tokenizer: %w", err)
	}
	tr.options.Tokenizer, tr.treebank = tokenizer, nil
	return nil
}

func (tr *crfTrainer) crfOptions(task Task) crf.Options {
	d, o := &tr.description, tr.options
	return crf.Options{
		Algorithm: d.Algorithm, C1: d.C1, C2: d.C2, MinCount: d.MinCount, DenseCount: d.DenseCount, Seed: d.Seed,
		NoTransitions: !tr.settings().Transitions, Start: tr.start, Anchor: tr.anchor,
		Tolerance: o.Tolerance, MaxIterations: o.MaxIterations,
		MemoryLimit: o.MemoryLimit, Threads: o.Threads, Progress: tr.reporter(task),
	}
}

func (tr *crfTrainer) reporter(task Task) func(crf.Progress) {
	if tr.options.Progress == nil {
		return nil
	}
	return func(p crf.Progress) {
		report := Progress{Task: task, Iteration: p.Iteration, Objective: p.Objective, Score: p.Score, Done: p.Done}
		if task == LearningLabels {
			report.Pipeline = func() (*pipeline.Pipeline, error) {
				m, err := p.Model()
				if err != nil {
					return nil, err
				}
				d := tr.description
				d.Result = crf.Result{Objective: p.Objective, Iterations: p.Iteration, Stop: crf.Interrupted}
				return tr.build(m, d)
			}
		}
		tr.options.Progress(report)
	}
}

// build returns the pipeline that has the learnt weights.
func (tr *crfTrainer) build(m *crf.Model, d stage.Description) (*pipeline.Pipeline, error) {
	m, err := tr.adjustment.apply(m, tr.model.Labels)
	if err != nil {
		return nil, err
	}
	model := tr.model
	if tr.base != nil {
		model.Weights, err = tr.prior.compileWithBase(model.Spec(&d), tr.builder.Dictionary, m)
	} else {
		model.Weights, err = tr.builder.Finish(m)
	}
	if err != nil {
		return nil, err
	}
	if tr.base != nil {
		return tr.replaceBase(stage.NewCRF(d, model)), nil
	}
	return pipeline.New(tr.options.Tokenizer, tr.withInputStages(stage.NewCRF(d, model))...), nil
}

// explainMemoryError adds to a lack of memory the template that takes the most.
func (tr *crfTrainer) explainMemoryError(err error) error {
	lack, ok := errors.AsType[*crf.MemoryError](err)
	if !ok {
		return err
	}
	remedy := advice.Errorf("raise %v or %v, or leave out %v", advice.MinCount, advice.MemoryLimit, advice.Dense)
	costs, id := map[int]int64{}, 0
	for name := range tr.builder.Dictionary.Names() {
		if tr.model.Plan != nil && id < len(lack.Costs) {
			costs[tr.model.Plan.Line(name)] += lack.Costs[id]
		}
		id++
	}
	delete(costs, 0) // of the attributes that no template makes
	if len(costs) == 0 {
		return advice.Errorf("%w; %w", err, remedy)
	}
	line := slices.MaxFunc(slices.Sorted(maps.Keys(costs)), func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	templates := tr.model.Plan.Templates()
	text := strings.TrimSpace(strings.Split(templates.Source(), "\n")[line-1])
	return advice.Errorf("%w; %d MB is for %s:%d, %q: drop that template, %w", err, costs[line]>>20, templates.Name(), line, text, remedy)
}
