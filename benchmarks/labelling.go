package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

// suggest plays a user who labels what is suggested, with the corpus's own labels.
func (s *suite) suggest() {
	s.simulate("UNER-EWT", keeping(readCorpus("uner-ewt/train.iob2.gz")), keeping(readCorpus("uner-ewt/test.iob2.gz")))
	s.simulate("CoNLL-2000", readCorpus("conll2000/train.txt.gz"), readCorpus("conll2000/test.txt.gz"))
}

func (s *suite) simulate(name string, pool, test []*corpus.Sentence) {
	const users, round = 3, 50
	text := func(s *corpus.Sentence) string { return strings.Join(s.Words(), " ") }
	answers := map[string]*corpus.Sentence{}
	for _, sentence := range pool {
		answers[text(sentence)] = sentence
	}
	// learn trains each user's model, and returns the mean F1 and number of words.
	labelled, models := make([][]*corpus.Sentence, users), make([]*tagger.Tagger, users)
	learn := func() (f1, words float64) {
		for u := range users {
			models[u] = trainOn(labelled[u], tagger.TrainOptions{})
			f1 += spanF1(test, labelsBy(models[u], test)) / users
			words += float64(countTokens(labelled[u])) / users
		}
		return f1, words
	}
	draw := func(n int) {
		for u := range users {
			labelled[u] = shuffled(pool, uint64(u))[:min(n, len(pool))]
		}
	}
	unlabelled := func(yield func(*corpus.Sentence, error) bool) {
		for _, sentence := range pool {
			if !yield(sentence, nil) {
				return
			}
		}
	}
	draw(cut(1000))
	goal, randomWords := learn()
	draw(round)
	f1, words := learn()
	for ; f1 < goal && words < randomWords; f1, words = learn() {
		for u, model := range models {
			for _, chosen := range must(model.Suggest(context.Background(), unlabelled, tagger.SuggestOptions{Count: round, Except: labelled[u]})) {
				labelled[u] = append(labelled[u], answers[text(chosen)])
			}
		}
	}
	s.suggestions.add(name, fmt.Sprintf("%.0f words, F1 %.1f", randomWords, goal), fmt.Sprintf("%.0f words, F1 %.1f", words, f1), fmt.Sprintf("%.0f%%", 100*words/randomWords))
}

// doubts counts how many of the labels that check lists first are spoilt ones.
func (s *suite) doubts() {
	crossCheck := func(sentences []*corpus.Sentence) ([]tagger.Doubt, error) {
		return tagger.CrossCheck(context.Background(), sentences, 5, tagger.TrainOptions{})
	}
	s.findSpoilt("CoNLL-2000, `--folds 5`", readCorpus("conll2000/train.txt.gz"), crossCheck)
	s.findSpoilt("UNER-EWT, `--folds 5`", readCorpus("uner-ewt/train.iob2.gz"), crossCheck)
	s.findSpoilt("WikiGold, `-m english`", keeping(readCorpus("wikigold/wikigold.conll.txt.gz"), oldTypes...), func(sentences []*corpus.Sentence) ([]tagger.Doubt, error) {
		return must(english.Load()).Doubts(context.Background(), sentences, "ner")
	})
}

func (s *suite) findSpoilt(name string, sentences []*corpus.Sentence, doubt func([]*corpus.Sentence) ([]tagger.Doubt, error)) {
	spoilt, count := spoil(sentences)
	doubts := must(doubt(sentences))
	row := []string{name, fmt.Sprint(count)}
	for _, top := range []int{max(1, count/4), max(1, count/2), count} {
		found := 0
		for _, d := range doubts[:min(top, len(doubts))] {
			if slices.ContainsFunc(spoilt[d.Sentence], func(span corpus.Span) bool { return span.Start < d.End && d.Start < span.End }) {
				found++
			}
		}
		row = append(row, fmt.Sprintf("%.0f%%", 100*float64(found)/float64(top)))
	}
	s.spoilt.add(row...)
}

// spoil changes 2% of the spans in the last column, and returns where. Each gets
// another type, or is dropped, or loses its last word if it has several.
func spoil(sentences []*corpus.Sentence) (spoilt map[*corpus.Sentence][]corpus.Span, count int) {
	var types []string // as often as they occur
	for _, s := range sentences {
		for _, span := range corpus.AppendSpans(nil, goldLabels(s)) {
			types = append(types, span.Type)
		}
	}
	spoilt, random := map[*corpus.Sentence][]corpus.Span{}, rand.New(rand.NewPCG(1, 0))
	for _, s := range sentences {
		var spans []corpus.Span
		for _, span := range corpus.AppendSpans(nil, goldLabels(s)) {
			if random.Float64() < 0.02 {
				spoilt[s] = append(spoilt[s], span)
				count++
				span = damaged(span, types, random)
			}
			if span.End > span.Start {
				spans = append(spans, span)
			}
		}
		copy(goldLabels(s), corpus.IOB2.Encode(spans, s.Len()))
	}
	return spoilt, count
}

func damaged(span corpus.Span, types []string, random *rand.Rand) corpus.Span {
	switch kind := random.IntN(3); {
	case kind == 0:
		span.End = span.Start
	case kind == 1 && span.End-span.Start > 1:
		span.End--
	default:
		for old := span.Type; span.Type == old; {
			span.Type = types[random.IntN(len(types))]
		}
	}
	return span
}
