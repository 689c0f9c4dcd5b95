package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Train learns a tagger from labelled sentences. If the context ends first, it
// may return the tagger so far along with the context's error.
func Train(ctx context.Context, sentences []*corpus.Sentence, o TrainOptions) (*Tagger, error) {
	tr, err := NewTrainer(ctx, sentences, o)
	if err != nil {
		return nil, err
	}
	return tr.Train(ctx)
}

// Train learns the tagger, as the function [Train] does. It uses up the trainer.
func (tr *Trainer) Train(ctx context.Context) (*Tagger, error) {
	m := tr.morphology
	tr.morphology = nil
	if m != nil && m.pretrained != nil {
		return m.addTo(ctx, m.pretrainedTagger(&tr.options), &tr.options)
	}
	t, err := tr.trainCRF(ctx)
	if err != nil || m == nil {
		return t, err
	}
	return m.addTo(ctx, t, &tr.options)
}

func (tr *Trainer) trainCRF(ctx context.Context) (*Tagger, error) {
	if tr.data == nil {
		return nil, errUsedUp
	}
	// The tokenizer comes first, so that checkpoints and interrupted models have it.
	if err := tr.learnTokenizer(ctx); err != nil {
		return nil, err
	}
	if tr.base != nil {
		if err := tr.chooseC2(ctx); err != nil {
			return nil, err
		}
		if tr.description.Adapted.Unchanged {
			tr.data = nil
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
	t, err := tr.buildTagger(m, tr.description)
	return t, cmp.Or(err, interrupted)
}

var errUsedUp = errors.New("this trainer has trained already; make a new one")

func (tr *Trainer) learnTokenizer(ctx context.Context) error {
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

func (tr *Trainer) crfOptions(task Task) crf.Options {
	d, o := &tr.description, &tr.options
	return crf.Options{
		Algorithm: d.Algorithm, C1: d.C1, C2: d.C2, MinCount: d.MinCount, DenseCount: d.DenseCount, Seed: d.Seed,
		NoTransitions: !tr.settings.Transitions, Start: tr.start, Anchor: tr.anchor,
		Tolerance: o.Tolerance, MaxIterations: o.MaxIterations,
		MemoryLimit: o.MemoryLimit, Threads: o.Threads, Progress: tr.reporter(task),
	}
}

func (tr *Trainer) reporter(task Task) func(crf.Progress) {
	if tr.options.Progress == nil {
		return nil
	}
	return func(p crf.Progress) {
		report := Progress{Task: task, Iteration: p.Iteration, Objective: p.Objective, Score: p.Score, Done: p.Done}
		if task == LearningLabels {
			report.Tagger = func() (*Tagger, error) {
				m, err := p.Model()
				if err != nil {
					return nil, err
				}
				d := tr.description
				d.Result = crf.Result{Objective: p.Objective, Iterations: p.Iteration, Stop: crf.Interrupted}
				return tr.buildTagger(m, d)
			}
		}
		tr.options.Progress(report)
	}
}

func (tr *Trainer) buildTagger(m *crf.Model, d Description) (*Tagger, error) {
	m, err := tr.adjustment.apply(m, tr.labels)
	if err != nil {
		return nil, err
	}
	if tr.base != nil {
		model, err := tr.prior.compileWithBase(labellerSpec(&d, tr.labels, tr.plan), tr.builder.Dictionary, m)
		if err != nil {
			return nil, err
		}
		return tr.replaceBase(newStage(d, tr.labels, tr.plan, model, tr.packedWords)), nil
	}
	model, err := tr.builder.Finish(m)
	if err != nil {
		return nil, err
	}
	stages := tr.withInputStages(newStage(d, tr.labels, tr.plan, model, tr.packedWords))
	return newTagger(tr.options.Tokenizer, stages...), nil
}

// explainMemoryError adds to a lack of memory the template that takes the most.
func (tr *Trainer) explainMemoryError(err error) error {
	lack, ok := errors.AsType[*crf.MemoryError](err)
	if !ok {
		return err
	}
	const advice = "raise TrainOptions.MinCount or TrainOptions.MemoryLimit, or leave out TrainOptions.Dense"
	costs, id := map[int]int64{}, 0
	for name := range tr.builder.Dictionary.Names() {
		if tr.plan != nil && id < len(lack.Costs) {
			costs[tr.plan.Line(name)] += lack.Costs[id]
		}
		id++
	}
	delete(costs, 0) // of the attributes that no template makes
	if len(costs) == 0 {
		return fmt.Errorf("%w; %s", err, advice)
	}
	line := slices.MaxFunc(slices.Sorted(maps.Keys(costs)), func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	templates := tr.plan.Templates()
	text := strings.TrimSpace(strings.Split(templates.Source(), "\n")[line-1])
	return fmt.Errorf("%w; %d MB is for %s:%d, %q: drop that template, %s", err, costs[line]>>20, templates.Name(), line, text, advice)
}
