package tokenize

import (
	"cmp"
	"context"
	_ "embed" // for the templates
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A model stores its templates whole, so even their comments are part of its
// bytes. They say "atom" for a segment.
var (
	//go:embed templates/common.tpl
	commonTemplates string
	// These find sentences that follow no stop. Without spaces they only fit noise.
	//go:embed templates/spaced.tpl
	spacedTemplates string
	//go:embed templates/unspaced.tpl
	unspacedTemplates string
	//go:embed templates/lexicon.tpl
	lexiconTemplates string
)

// Options say how to train. The zero value means the defaults.
type Options struct {
	Threads int    // default all cores; the result does not depend on it
	Seed    uint64 // of the variations that are made of the text
	// Words is a word list for the language, the commonest first. It is used
	// only where the script has no spaces, and is then stored, at 9 bytes a word.
	Words []string
	// Clitics are taken apart whatever the treebank has, and are stored. They must not change afterwards.
	Clitics []Clitics
	// Templates are added to the CRF's own, in the language of package features. For them a
	// word is a run of letters, a number or a mark, and they may look two to each side.
	Templates string
	// C1 is the L1 penalty; default 0.2. A larger one makes a smaller model.
	C1 float64
	// MemoryLimit is as in [crf.Options]. The result does not depend on it.
	MemoryLimit int64
	Progress    func(crf.Progress)
}

// Train learns how a treebank cuts its text into sentences and words. The
// sentences must be in their order, and show how they are written, as those of
// CoNLL-U do by SpaceAfter and ranges; see [corpus.Sentence.Tokens].
//
// If the context ends first, Train returns the tokenizer so far along with the
// context's error. Until the model does better than the rules, that has only those.
func Train(ctx context.Context, sentences []*corpus.Sentence, opts Options) (*Tokenizer, error) {
	for _, s := range sentences {
		if err := s.Validate(); err != nil {
			return nil, err
		}
	}
	m, err := learnModel(ctx, sentences, opts)
	switch {
	case err == nil:
		return &Tokenizer{m}, nil
	case !errors.Is(err, ctx.Err()):
		return nil, err
	case m != nil && m.beatsRules(makeExamples(context.WithoutCancel(ctx), sentences, opts.Seed)):
		return &Tokenizer{m}, err
	}
	return new(Tokenizer), err
}

// learnModel may return the model so far with its error, as [crf.Train] does.
func learnModel(ctx context.Context, sentences []*corpus.Sentence, opts Options) (*model, error) {
	examples := makeExamples(ctx, sentences, opts.Seed)
	m := &model{
		templates:    commonTemplates,
		filter:       learnFilter(examples),
		contractions: learnContractions(sentences, opts.Clitics...),
		spacedWords:  slices.ContainsFunc(sentences, hasSpacedWord),
		punctuated:   mostlyPunctuated(examples),
	}
	if oftenUnspaced(examples) {
		m.templates += unspacedTemplates
		m.lexicon = newLexicon(opts.Words)
	} else {
		m.templates += spacedTemplates
	}
	if m.lexicon != nil {
		m.templates += lexiconTemplates
	}
	m.templates += opts.Templates
	var err error
	m.contractions.clitics, err = newCliticIndex(opts.Clitics)
	if err := cmp.Or(err, m.compile()); err != nil {
		return nil, err
	}
	builder, err := m.extractAttributes(examples, opts.MemoryLimit)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	data := builder.Dataset()
	if data.Len() == 0 {
		return nil, errors.New("no text to learn a tokenizer from; give at least one sentence")
	}
	weights, _, stopped := crf.Train(ctx, data, crf.Options{
		C1: cmp.Or(opts.C1, 0.2), C2: 0.3, DenseCount: 5, Tolerance: 5e-3,
		MemoryLimit: opts.MemoryLimit, Threads: opts.Threads, Progress: opts.Progress,
	})
	if weights == nil {
		return nil, stopped
	}
	m.labeller, err = builder.Finish(weights)
	if err != nil {
		return nil, err
	}
	return m, stopped
}

// beatsRules reports whether m labels the first examples better than the rules alone.
func (m *model) beatsRules(examples iter.Seq[example]) bool {
	const sampleSegments = 50_000
	var c classifier
	gain, segments := 0, 0
	for e := range examples {
		gain += e.mistakes()
		c.relabel(m, &e.paragraph)
		gain -= e.mistakes()
		segments += len(e.segments)
		if segments >= sampleSegments {
			break
		}
	}
	return gain > 0
}

func hasSpacedWord(s *corpus.Sentence) bool {
	return slices.ContainsFunc(s.Words(), func(word string) bool {
		return strings.ContainsFunc(strings.TrimFunc(word, isSpace), isSpace)
	})
}

// mostlyPunctuated reports whether two in three sentences follow a stop,
// leaving aside those that open a paragraph.
func mostlyPunctuated(examples iter.Seq[example]) bool {
	all, found := 0, 0
	for e := range examples {
		for i := 1; i < len(e.gold); i++ {
			if r, _ := splitLabel(e.gold[i]); r != startsSentence {
				continue
			}
			all++
			if e.endsInStop(i - 1) {
				found++
			}
		}
	}
	return 3*found > 2*all
}

// oftenUnspaced reports whether a tenth of the segments are of scripts without spaces.
func oftenUnspaced(examples iter.Seq[example]) bool {
	all, found := 0, 0
	for e := range examples {
		all += len(e.segments)
		for _, s := range e.segments {
			if s.kind == unspaced {
				found++
			}
		}
	}
	return 10*found > all
}

// extractAttributes builds the CRF's dataset. It has all segments, not just the
// candidates.
func (m *model) extractAttributes(examples iter.Seq[example], memoryLimit int64) (*labeller.Builder, error) {
	builder, err := labeller.NewBuilder(m.spec())
	if err != nil {
		return nil, err
	}
	builder.LimitMemory((memoryLimit + 7) / 8) // training needs the rest; rounded up, as 0 means none
	var c columns
	c.bind(m)
	for e := range examples {
		m.filter.apply(nil, &e.paragraph)
		positions, gold := make([]int, len(e.segments)), make([][]int, len(e.segments))
		for i := range positions {
			positions[i], gold[i] = i, e.gold[i:i+1]
		}
		c.reset(len(positions))
		c.add(&e.paragraph, positions)
		builder.Begin(c.input)
		if err := builder.Add(0, len(positions), gold, 1); err != nil {
			return nil, err
		}
	}
	return builder, nil
}
