package train

import (
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/morph"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Options are the TrainOptions of package tagger, which describes them.
type Options struct {
	Templates                *features.Templates
	Words                    *features.WordTable
	Gazetteers               []features.Gazetteer
	Lexicon                  []morph.LexiconEntry
	Pretrained, Adapt, Start *pipeline.Pipeline
	Tokenizer                *tokenize.Tokenizer

	Labels, Patterns                       []string
	Name, Avoids, Note, Language, Licence  string
	Partial, OnRequest, Dense, NoTokenizer bool

	Algorithm                                  crf.Algorithm
	C1, C2                                     *float64
	Bias                                       map[string]float64
	Temperature, Tolerance                     float64
	MinCount, MaxIterations, Patience, Threads int
	MemoryLimit                                int64
	Seed                                       uint64
	Dev                                        []*corpus.Sentence

	Progress func(Progress)
	Warn     func(message string)
}

func (o *Options) warn(message string) {
	if o.Warn != nil {
		o.Warn(message)
	}
}

// Progress is that of package tagger.
type Progress struct {
	Task                   Task
	Iteration              int
	Objective, Score, Done float64
	Pipeline               func() (*pipeline.Pipeline, error)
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
