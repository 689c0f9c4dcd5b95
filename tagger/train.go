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
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// TrainOptions say how to train. The zero value means the defaults.
type TrainOptions struct {
	// Templates default to those of Start, or to the preset that suits the
	// labels, or to none if the sentences have attributes of their own.
	Templates  *features.Templates
	Words      *features.WordTable
	Gazetteers []features.Gazetteer
	// Pretrained lends its word table, its gazetteers and, if none is learnt, its
	// tokenizer. A column that the templates read by the name of one of its
	// layers, such as "upos", comes from that layer, in training and in tagging.
	// The new model holds all that it borrows.
	Pretrained *Tagger

	// Labels names the column to learn, as for [corpus.Sentence.Column].
	// Several, such as "upos" and "xpos", are learnt together by one model.
	//
	// "feats" and "lemma" get models of their own, which read "upos". That comes
	// from Pretrained if no other label is named, and else is learnt too. They
	// take no settings but Words, Seed and, where upos is not learnt, Templates.
	Labels []string
	// Name is the name of a single layer. It defaults to that of the column, or
	// to "pos", "ner" or "chunk" by the look of the labels.
	Name string
	// Partial reads the label "?" as unknown and "A|B" as one of those. Labels
	// that mark spans are always read so, as is "_" for upos and xpos.
	Partial bool

	// OnRequest leaves the model out of the default layers of a file that has others.
	OnRequest bool
	// Avoids names a layer, of a model before this one, whose spans this one's never overlap.
	Avoids string
	// Patterns are further types of entity, which the model finds by their exact
	// form: any of EMAIL, URL, PHONE, IP, CARD and IBAN.
	Patterns []string
	// Bias is as in [Options], but is added to the weights of the template
	// "bias" once they are learnt, so that the model keeps it.
	Bias map[string]float64
	// Temperature then divides all weights. Above its default of 1, the model
	// gives the same best path with less confidence.
	Temperature float64

	Algorithm crf.Algorithm
	// C1, C2 and MinCount default to the templates' settings.
	C1, C2   *float64
	MinCount int
	// Dense gives every attribute a weight for every label.
	Dense         bool
	MaxIterations int
	Tolerance     float64

	// Dev, if set, is scored after each iteration: by F1 if the labels mark
	// spans, and else by accuracy. With a Patience, the best model is kept, and
	// training stops once that many iterations in a row have scored below it.
	// Sentences with partial labels are not scored.
	Dev      []*corpus.Sentence
	Patience int

	// Adapt is a tagger to learn a change to: the penalties pull towards its
	// weights. The result has all its layers, of which one is changed: that of
	// Name or Labels, or else the one with most of the sentences' labels. They
	// may add types, and do not deny those that they never use. Unless C2 is
	// set, it is chosen on Dev or by cross-validation; see [Adaptation].
	Adapt *Tagger
	// Start is a model whose weights are only the first guess, as to go on with
	// interrupted training. The data may have new labels and attributes.
	Start *Tagger

	// Tokenizer is stored with the model. By default one is learnt if most
	// sentences come with a "# text" comment, as those of CoNLL-U and Universal
	// NER do, unless NoTokenizer is set.
	Tokenizer   *tokenize.Tokenizer
	NoTokenizer bool

	// MemoryLimit, if set, is the bytes past which the extracted sentences wait
	// in temporary files. The model does not depend on it. If the weights alone
	// need more, training is refused.
	MemoryLimit int64

	// These are stored in the model. They default to those of a model that it builds on.
	Note     string // say where the data came from
	Language string // as in BCP 47, such as "de"
	Licence  string // as in SPDX, such as "CC-BY-SA-4.0"

	Threads  int // default all cores; the model does not depend on it
	Seed     uint64
	Progress func(Progress)
	Warn     func(message string) // is told of what may not be as meant
}

func (o *TrainOptions) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}

// Progress describes training after an iteration.
type Progress struct {
	Task      Task
	Iteration int
	Objective float64 // as in [crf.Progress]
	Score     float64 // on TrainOptions.Dev
	Done      float64 // a rough guess at the fraction of this task
	// Tagger returns the model so far, for a checkpoint. It is set for
	// [LearningLabels], and may be called only during the report.
	Tagger func() (*Tagger, error)
}

// A Task is a part of training.
type Task string

// The parts of training.
const (
	Searching         Task = "search"
	LearningLabels    Task = "labels"
	LearningTokenizer Task = "tokenizer"
	LearningFeats     Task = "feats"
	LearningLemmas    Task = "lemma"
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
			same := *tr.base
			same.Adapted = tr.description.Adapted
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
	return newTagger(tr.options.Tokenizer, tr.withInputStages(newStage(d, tr.labels, tr.plan, model, tr.packedWords))...), nil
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
	if delete(costs, 0); len(costs) == 0 {
		return fmt.Errorf("%w; %s", err, advice)
	}
	line := slices.MaxFunc(slices.Sorted(maps.Keys(costs)), func(a, b int) int { return cmp.Compare(costs[a], costs[b]) })
	templates := tr.plan.Templates()
	text := strings.TrimSpace(strings.Split(templates.Source(), "\n")[line-1])
	return fmt.Errorf("%w; %d MB is for %s:%d, %q: drop that template, %s", err, costs[line]>>20, templates.Name(), line, text, advice)
}
