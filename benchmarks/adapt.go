package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

var oldTypes = []string{"PER", "LOC", "ORG"}

// adapt teaches English the type MISC from the first half of WikiGold, which it
// has never seen, and scores it on the second half.
func (s *suite) adapt() {
	const newType = "MISC"
	model, all := must(english.Load()), keeping(readCorpus("wikigold/wikigold.conll.txt.gz"))
	pool, test := shuffled(keeping(all[:len(all)/2], newType), 1), all[len(all)/2:]
	f1 := func(t *tagger.Tagger, types ...string) string {
		return fmt.Sprintf("%.1f", spanF1(test, labelsBy(t, test), types...))
	}
	for _, n := range []int{50, 200, 800} {
		sample := pool[:min(n, len(pool))]
		adapted := trainOn(sample, tagger.TrainOptions{Adapt: model, Name: "ner"})
		borrowing, alone := trainOn(sample, tagger.TrainOptions{Pretrained: model}), trainOn(sample, tagger.TrainOptions{})
		s.newTypes.add(fmt.Sprint(n), f1(adapted, newType), f1(borrowing, newType), f1(alone, newType), f1(model, oldTypes...)+" to "+f1(adapted, oldTypes...))
	}
}

func trainOn(sentences []*corpus.Sentence, o tagger.TrainOptions) *tagger.Tagger {
	return must(tagger.Train(context.Background(), sentences, o))
}

func shuffled(sentences []*corpus.Sentence, seed uint64) []*corpus.Sentence {
	sentences = slices.Clone(sentences)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	return sentences
}
