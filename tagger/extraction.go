package tagger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/corpora"
	"github.com/chaintag/chaintag/internal/spool"
)

// An extraction turns sentences into a trainer's examples.
type extraction struct {
	*Trainer
	words    map[string]bool // that were learnt from; nil if the model reads none
	scorable bool            // whether some held-out sentence is wholly labelled

	window tokenWindow
	input  stageInput
	text   []byte
	record spool.Record
}

// extract makes the dataset, of a corpus that had so many sentences at the first pass.
func (x *extraction) extract(ctx context.Context, training corpora.Sentences, count int, dev []*corpus.Sentence) error {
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
	if err := x.addSentences(ctx, validSentences(corpora.Of(dev)), false); err != nil {
		return err
	}
	if len(dev) > 0 && !x.scorable {
		return errorAt(dev[0], errors.New("every sentence of TrainOptions.Dev has unknown labels, so none can be scored; give some that are wholly labelled"))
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
			start := x.window.ends[i] - s.Len()
			if err := x.addSentence(s, start, withLabels); err != nil {
				return x.window.errorAt(start, err)
			}
		}
	}
	return nil
}

// begin gives the builder a document's columns.
func (x *extraction) begin(document []*corpus.Sentence) error {
	for _, s := range document {
		if given := x.description.Attributes; given != (s.Attributes != nil) || given && len(s.Attributes) != s.Len() {
			return errorAt(s, errors.New("either every token has attributes of its own or none has; do not mix the formats"))
		}
	}
	if err := x.window.setCorpus(document); err != nil {
		return err
	}
	earlier := map[string][]string{}
	if x.inputTagger != nil {
		labelled, err := x.inputTagger.LabelDocument(document)
		if err != nil {
			return err
		}
		for _, layer := range slices.Concat(labelled...) {
			earlier[layer.Name] = append(earlier[layer.Name], layer.Labels...)
		}
	}
	if err := x.input.gather(&x.window, &x.description, func(name string) []string { return earlier[name] }); err != nil {
		return err
	}
	x.builder.Begin(x.input.Input)
	return nil
}

// addSentence adds the sentence that starts at a token of the builder's window.
func (x *extraction) addSentence(s *corpus.Sentence, start int, withLabels bool) error {
	gold, err := x.reader.read(s)
	if err != nil {
		return err
	}
	x.record = spool.Append(x.record[:0], gold)
	place, err := x.goldStore.Put(x.record)
	if err != nil {
		return err
	}
	x.goldPlaces = append(x.goldPlaces, place)
	var labels [][]int
	if withLabels {
		labels = x.reader.allowedLabels(gold)
		x.addToDescription(s, gold)
	} else {
		x.scorable = x.scorable || x.reader.canScore(gold)
	}
	err = x.builder.Add(start, start+s.Len(), labels, cmp.Or(s.Weight, 1))
	if errors.Is(err, crf.ErrNoPath) {
		return fmt.Errorf("no choice for the unknown labels makes this sentence well-formed %v; correct the known ones", x.description.Scheme)
	}
	return err
}

// addToDescription takes a sentence's words and labels into what the model records of its data.
func (x *extraction) addToDescription(s *corpus.Sentence, gold goldSequence) {
	x.text = x.text[:0]
	for t, word := range s.Words() {
		x.text = append(append(x.text, word...), 0)
		for _, label := range x.reader.annotations[gold[t]].labels {
			x.text = append(append(x.text, label...), 0)
		}
		if x.words != nil && !x.words[word] {
			x.words[strings.Clone(norm.NFC.String(word))] = true
		}
	}
	x.text = append(x.text, 0)
	x.description.Checksum = crc32.Update(x.description.Checksum, crc32.IEEETable, x.text)
	x.description.Tokens += s.Len()
}
