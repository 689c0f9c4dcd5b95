package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// examples are the training sentences as a CRF sees them, then those of Options.Dev, and
// then any to rehearse on.
type examples struct {
	reader       *labelReader
	spec         labeller.Spec
	builder      *labeller.Builder
	data         *crf.Dataset
	goldPlaces   []spool.Place // by sentence
	outsides     []outside     // likewise, in adapting
	goldStore    *spool.Store
	devSentences int
}

// An extraction turns sentences into a trainer's examples.
type extraction struct {
	*crfTrainer
	words    map[string]bool // that were learnt from; nil if the model reads none
	scorable bool            // whether some held-out sentence is wholly labelled

	doc    doc.Doc
	input  doc.Input
	text   []byte
	record spool.Record
}

// newExtraction takes the stage that training goes on from, if there is one, whose words stay known.
func (tr *crfTrainer) newExtraction(start *stage.Stage) *extraction {
	x := &extraction{crfTrainer: tr}
	if slices.Contains(tr.description.Inputs, doc.WordColumn) {
		x.words = map[string]bool{}
	}
	if x.words != nil && start != nil {
		for word := range start.Vocabulary.All() {
			x.words[word] = true
		}
	}
	return x
}

// extract makes the dataset, of a corpus that had so many sentences at the first pass.
func (x *extraction) extract(ctx context.Context, training corpora.Sentences, count int) error {
	dev := x.options.Dev
	x.options.Dev = nil // so that its memory is freed
	x.builder.LimitMemory(ceilDiv(x.options.MemoryLimit, 8))
	x.goldStore = spool.NewStore()
	x.goldStore.Limit(ceilDiv(x.options.MemoryLimit, 64))
	annotations := len(x.reader.annotations)
	if err := x.addSentences(ctx, training, true); err != nil {
		return err
	}
	if len(x.goldPlaces) != count || len(x.reader.annotations) != annotations {
		return fmt.Errorf("the corpus had %d sentences, and others when it was read again; give one that stays the same", count)
	}
	x.description.Sentences = count
	if err := x.addSentences(ctx, corpora.Valid(corpora.Of(dev)), false); err != nil {
		return err
	}
	if len(dev) > 0 && !x.scorable {
		return doc.ErrorAt(dev[0], advice.Errorf("every sentence of %v has unknown labels, so none can be scored; give some that are wholly labelled", advice.Dev))
	}
	x.devSentences = len(x.goldPlaces) - count
	if err := x.addRehearsal(ctx); err != nil {
		return err
	}
	if x.words != nil {
		x.model.Vocabulary = stage.NewVocabulary(extract.Pack(slices.Sorted(maps.Keys(x.words))))
	}
	x.data = x.builder.Dataset()
	return nil
}

// ceilDiv rounds up, so that a small limit does not become 0, which means none.
func ceilDiv(limit, parts int64) int64 { return (limit + parts - 1) / parts }

// addSentences adds sentences to the dataset, in the windows in which they would be tagged.
func (x *extraction) addSentences(ctx context.Context, sentences corpora.Sentences, withLabels bool) error {
	for document, err := range corpora.Groups(sentences, corpus.Documents) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := x.begin(document); err != nil {
			return err
		}
		for i, s := range document {
			start := x.doc.Ends[i] - s.Len()
			if err := x.addSentence(s, start, withLabels); err != nil {
				return x.doc.ErrorAt(start, err)
			}
		}
	}
	return nil
}

// begin gives the builder a document's columns.
func (x *extraction) begin(document []*corpus.Sentence) error {
	for _, s := range document {
		if given := x.description.Attributes; given != (s.Attributes != nil) || given && len(s.Attributes) != s.Len() {
			return doc.ErrorAt(s, errors.New("either every token has attributes of its own or none has; do not mix the formats"))
		}
	}
	if err := x.doc.SetCorpus(document); err != nil {
		return err
	}
	if err := x.addInputLayers(document); err != nil {
		return err
	}
	if err := x.input.Gather(&x.doc, x.description.Inputs, x.description.Attributes); err != nil {
		return err
	}
	x.builder.Begin(x.input.Input)
	return nil
}

// addInputLayers gives the document the layers of another model that the templates read.
func (x *extraction) addInputLayers(document []*corpus.Sentence) error {
	if x.inputs == nil {
		return nil
	}
	labelled, err := x.inputs.Label(document)
	if err != nil {
		return err
	}
	for l, name := range x.inputs.Layers {
		labels := x.doc.AddLayer(name).Labels[:0]
		for _, layers := range labelled {
			labels = append(labels, layers[l].Labels...)
		}
	}
	return nil
}

// addSentence adds the sentence that starts at a token of the builder's window.
func (x *extraction) addSentence(s *corpus.Sentence, start int, withLabels bool) error {
	unmarked := x.unmarked[gold.Source(s)]
	given, err := x.reader.read(s)
	if err != nil {
		return err
	}
	x.record = spool.Append(x.record[:0], given)
	place, err := x.goldStore.Put(x.record)
	if err != nil {
		return err
	}
	x.goldPlaces = append(x.goldPlaces, place)
	if x.base != nil {
		x.outsides = append(x.outsides, unmarked)
	}
	var labels [][]int
	if withLabels {
		labels = unmarked.widen(x.reader.allowedLabels(given))
		x.addToDescription(s, given)
	} else {
		x.scorable = x.scorable || x.reader.canScore(given)
	}
	err = x.builder.Add(start, start+s.Len(), labels, cmp.Or(s.Weight, 1))
	if errors.Is(err, crf.ErrNoPath) {
		return fmt.Errorf("no choice for the unknown labels makes this sentence well-formed %v; correct the known ones", x.description.Scheme)
	}
	return err
}

// addToDescription takes a sentence's words and labels into what the model records of its data.
func (x *extraction) addToDescription(s *corpus.Sentence, gold annotated) {
	x.text = x.text[:0]
	for t, word := range s.Words() {
		x.text = append(append(x.text, word...), 0)
		for _, label := range x.reader.annotations[gold[t]].labels {
			x.text = append(append(x.text, label...), 0)
		}
		if x.words != nil && !x.words[word] {
			x.words[strings.Clone(wordfold.Normalise(word))] = true
		}
	}
	x.text = append(x.text, 0)
	x.description.Checksum = crc32.Update(x.description.Checksum, crc32.IEEETable, x.text)
	x.description.Tokens += s.Len()
}
