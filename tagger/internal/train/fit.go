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
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The tokenizer comes first, so that checkpoints and interrupted models have it.
	if err := tr.learnTokenizer(ctx); err != nil && tr.options.Tokenizer != nil {
		return tr.finishInHaste(ctx)
	} else if err != nil {
		return nil, err
	}
	if tr.base != nil {
		return tr.adapt(ctx)
	}
	return tr.fit(ctx)
}

// interruptedInTokenizer is the reason to stop of a model whose tokenizer is unfinished.
const interruptedInTokenizer crf.Stop = "interrupted in the tokenizer"

// finishInHaste learns the labels roughly though the context has ended, so that there is a model to keep the tokenizer in.
func (tr *crfTrainer) finishInHaste(ended context.Context) (*pipeline.Pipeline, error) {
	const iterations = 5
	tr.options.MaxIterations = iterations
	p, err := tr.fit(context.WithoutCancel(ended))
	if err != nil {
		return nil, err
	}
	p.Stages[len(p.Stages)-1].Stop = interruptedInTokenizer
	return p, ended.Err()
}

// fit learns the weights.
func (tr *crfTrainer) fit(ctx context.Context) (*pipeline.Pipeline, error) {
	o, dev := tr.crfOptions(LearningLabels), tr.splits(0)[0]
	if tr.devSentences > 0 {
		held, err := tr.holdOut(dev)
		if err != nil {
			return nil, err
		}
		o.Patience, o.Validate = tr.options.Patience, held.scoreOf
	}
	data := tr.trainingPart(dev)
	tr.data, tr.goldPlaces, tr.goldStore = nil, nil, nil
	m, result, interrupted := crf.Train(ctx, data, o)
	if m == nil {
		return nil, tr.explainMemoryError(interrupted)
	}
	tr.description.Result = result
	p, err := tr.build(m, tr.description)
	return p, cmp.Or(err, interrupted)
}

// learnTokenizer sets that of the options. If it is interrupted, that is the one so far.
func (tr *crfTrainer) learnTokenizer(ctx context.Context) error {
	if tr.treebank == nil {
		return nil
	}
	const mostWords = 100_000
	o := tokenize.Options{Threads: tr.options.Threads, MemoryLimit: tr.options.MemoryLimit, Progress: tr.reporter(LearningTokenizer)}
	if table := tr.options.Words; table != nil {
		for row := range min(table.Len(), mostWords) {
			o.Words = append(o.Words, table.Word(row))
		}
	}
	tokenizer, err := tokenize.Train(ctx, tr.treebank, o)
	tr.options.Tokenizer, tr.treebank = tokenizer, nil
	if _, lacksMemory := errors.AsType[*crf.MemoryError](err); lacksMemory {
		err = advice.Errorf("%w; raise %v, or set %v", err, advice.MemoryLimit, advice.NoTokenizer)
	}
	if err != nil {
		return fmt.Errorf("learning the tokenizer: %w", err)
	}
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
		d.Adapted.Agreement = tr.agreementOf(m)
		model.Weights, err = tr.prior.compileWithBase(tr.spec, tr.builder.Dictionary, m)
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
