package train

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A few sentences show a new type only beside itself, so the model would learn to give it
// to any rare name; and they pull the old types towards one kind of text. So adapting also
// rehearses what the model knew, on made-up sentences.

// rehearsedSentences are learnt from. As many more show how much a change forgets.
const rehearsedSentences = 1000

// The weight of each. Where only new types are learnt it is light, as more would cost their recall.
const newTypesRehearsal, oldTypesRehearsal = 0.03, 0.3

// The shares of names among the words, of listed ones among the names, and of coined words among the others.
const nameShare, listShare, coinedShare = 0.3, 0.3, 0.4

// A babbler makes sentences of a model's words, and has the model label them. They have
// no grammar, but a linear model sees little more than a word and its neighbours.
type babbler struct {
	teacher     *pipeline.Pipeline // of one layer
	random      *rand.Rand
	table       *features.WordTable
	capitalised []string // the table's, the commonest first
	phrases     []string // of the gazetteers
}

// newBabbler returns nil unless the stage marks spans, has a word table, and can label bare words.
func newBabbler(s *stage.Stage, p *pipeline.Pipeline, seed uint64) *babbler {
	teacher, err := p.With(pipeline.Options{Layers: s.Layers})
	if err != nil || !s.MarksSpans() || s.WordTable == nil || s.WordTable.Len() == 0 || teacher.CheckText() != nil {
		return nil
	}
	b := &babbler{teacher: teacher, random: rand.New(rand.NewPCG(seed, 0)), table: s.WordTable}
	for row := range b.table.Len() {
		if first, _ := utf8.DecodeRuneInString(b.table.Word(row)); unicode.IsUpper(first) {
			b.capitalised = append(b.capitalised, b.table.Word(row))
		}
	}
	for _, g := range s.Needs().Gazetteers {
		b.phrases = append(b.phrases, g.Phrases...)
	}
	return b
}

// zipf draws a rank below n, with a probability in proportion to 1/(rank + offset).
func (b *babbler) zipf(n int, offset float64) int {
	return min(int(offset*math.Pow(1+float64(n)/offset, b.random.Float64())-offset), n-1)
}

// name returns a word with a capital: one of the table's, or a new one from the halves of two.
func (b *babbler) name() string {
	const flatHead = 300 // or most would be The and It
	draw := func() []rune { return []rune(b.capitalised[b.zipf(len(b.capitalised), flatHead)]) }
	name := draw()
	if b.random.Float64() < coinedShare {
		other := draw()
		name = append(name[:(len(name)+1)/2], other[len(other)/2:]...)
	}
	return string(name)
}

// next returns a document of one sentence, and the teacher's labels for it.
func (b *babbler) next() (document []*corpus.Sentence, labels []string, err error) {
	var words []string
	for range 4 + b.random.IntN(10) {
		switch {
		case b.random.Float64() >= nameShare || len(b.capitalised) == 0:
			words = append(words, b.table.Word(b.zipf(b.table.Len(), 1)))
		case b.random.Float64() < listShare && len(b.phrases) > 0:
			words = append(words, strings.Fields(b.phrases[b.random.IntN(len(b.phrases))])...)
		default:
			for range 1 + b.random.IntN(2) {
				words = append(words, b.name())
			}
		}
	}
	document = []*corpus.Sentence{corpus.NewSentence(append(words, "."), nil)}
	layers, err := b.teacher.Label(document)
	if err != nil {
		return nil, nil, err
	}
	return document, layers[0][0].Labels, nil
}

// addRehearsal adds made-up sentences to the dataset, if a model is adapted that can make them.
func (x *extraction) addRehearsal(ctx context.Context) error {
	if x.base == nil {
		return nil
	}
	b := newBabbler(x.base, x.options.Adapt, x.options.Seed)
	if b == nil {
		return nil
	}
	weight := oldTypesRehearsal
	if len(x.description.Adapted.Unused) == len(x.base.Scored.Spans.Types) {
		weight = newTypesRehearsal
	}
	for range 2 * rehearsedSentences {
		document, labels, err := b.next()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := x.begin(document); err != nil {
			return err
		}
		if err := x.builder.Add(0, len(labels), x.reader.exactly(labels), weight); err != nil {
			return err
		}
	}
	return nil
}

// setAsideRehearsal takes the made-up sentences that are not learnt from.
func (tr *crfTrainer) setAsideRehearsal() {
	tr.unrehearsed = tr.data.Filter(func(i int) bool { return i >= tr.description.Sentences+tr.devSentences+rehearsedSentences })
}

// agreementOf returns a model's F1 against the base on those, or 0 if there are none.
func (tr *crfTrainer) agreementOf(m *crf.Model) float64 {
	labels, scorer := tr.model.Labels, score.New(score.Options{})
	old := tr.prior.base.Predict(tr.unrehearsed)
	for i, path := range m.Predict(tr.unrehearsed) {
		_ = scorer.Add(nil, labels.AppendOuter(nil, 0, old[i]), labels.AppendOuter(nil, 0, path)) // the lengths agree
	}
	return scorer.Report().F1
}
