package tagger

import (
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/morph"
	"github.com/chaintag/chaintag/tagger/internal/train"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// TrainOptions say how to train. The zero value means the defaults.
type TrainOptions struct {
	// Templates default to those of Start, or to the preset that suits the
	// labels, or to none if the sentences have attributes of their own.
	Templates  *features.Templates
	Words      *features.WordTable
	Gazetteers []features.Gazetteer
	// Lexicon teaches "lemma" the forms that the sentences lack. Of several entries for a
	// form and part of speech, the first holds. An entry takes up to 20 bytes of the model.
	Lexicon []LexiconEntry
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
	// take no settings but Words, Lexicon, Seed and, where upos is not learnt, Templates.
	Labels []string
	// Name is the name of a single layer. It defaults to that of the column, or
	// to "pos", "ner" or "chunk" by the look of the labels.
	Name string
	// Partial reads the label "?" as unknown and "A|B" as one of those. Labels
	// that mark spans are always read so, as is "_" for upos and xpos.
	Partial bool

	// OnRequest leaves the model out of the default layers of a file that has others.
	OnRequest bool
	// Avoids names a layer whose spans this one's never overlap. It takes effect
	// once [Combine] puts a model with that layer before this one.
	Avoids string
	// Patterns are further types of entity, which the model finds by their exact
	// form: any of EMAIL, URL, PHONE, IP, MAC, CARD, IBAN, DATE, TIME, MONEY,
	// PERCENT, ID, USER, SECRET, ADDRESS and PER.
	Patterns []string
	// Bias is as in [Options], but is added to the weights of the template
	// "bias" once they are learnt, so that the model keeps it. The
	// iterations are scored on Dev without it.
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

// A LexiconEntry gives the lemma of a form with a part of speech. Its fields are
//
//	Form, UPOS, Lemma string // such as "flew", "VERB" and "fly"
type LexiconEntry = morph.LexiconEntry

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

// A Task is a string that names a part of training.
type Task = train.Task

// The parts of training.
const (
	Searching         = train.Searching
	LearningLabels    = train.LearningLabels
	LearningTokenizer = train.LearningTokenizer
	LearningFeats     = train.LearningFeats
	LearningLemmas    = train.LearningLemmas
)

func (o *TrainOptions) internal() train.Options {
	options := train.Options{
		Templates: o.Templates, Words: o.Words, Gazetteers: o.Gazetteers, Lexicon: o.Lexicon,
		Pretrained: unwrap(o.Pretrained), Adapt: unwrap(o.Adapt), Start: unwrap(o.Start),
		Labels: o.Labels, Name: o.Name, Partial: o.Partial,
		OnRequest: o.OnRequest, Avoids: o.Avoids, Patterns: o.Patterns, Bias: o.Bias, Temperature: o.Temperature,
		Algorithm: o.Algorithm, C1: o.C1, C2: o.C2, MinCount: o.MinCount, Dense: o.Dense,
		MaxIterations: o.MaxIterations, Tolerance: o.Tolerance, Dev: o.Dev, Patience: o.Patience,
		Tokenizer: o.Tokenizer, NoTokenizer: o.NoTokenizer, Note: o.Note, Language: o.Language, Licence: o.Licence,
		MemoryLimit: o.MemoryLimit, Threads: o.Threads, Seed: o.Seed, Warn: o.Warn,
	}
	if report := o.Progress; report != nil {
		options.Progress = func(p train.Progress) { report(progressOf(p)) }
	}
	return options
}

func progressOf(p train.Progress) Progress {
	progress := Progress{Task: p.Task, Iteration: p.Iteration, Objective: p.Objective, Score: p.Score, Done: p.Done}
	if p.Pipeline != nil {
		progress.Tagger = func() (*Tagger, error) { return wrapped(p.Pipeline()) }
	}
	return progress
}
