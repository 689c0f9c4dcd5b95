package tagger_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// sample returns a tagger of the invented names in docs/examples/train.conll.
func sample() *tagger.Tagger {
	sentences, err := corpus.ReadFile("../docs/examples/train.conll", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	t, err := tagger.Train(context.Background(), sentences, tagger.TrainOptions{})
	if err != nil {
		log.Fatal(err)
	}
	return t
}

func ExampleTrain() {
	sentences, err := corpus.ReadFile("../docs/examples/train.conll", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	t, err := tagger.Train(context.Background(), sentences, tagger.TrainOptions{C2: new(0.1)})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range t.Tag("Petra Thorne flew to Quenby.") {
		fmt.Println(s.Entities)
	}
	// Output: [Petra Thorne/PER Quenby/LOC]
}

func ExampleTagger_Stream() {
	for s, err := range sample().Stream(strings.NewReader("It rained.\n\nOsk flew to Dravia.")) {
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range s.Entities {
			fmt.Println(e.Type, e.Start, e.End)
		}
	}
	// Output:
	// PER 12 15
	// LOC 24 30
}

func ExampleTagger_Analyse() {
	a, err := sample().Analyse(corpus.NewSentence([]string{"Osk", "flew", "to", "Dravia"}, nil), "ner")
	if err != nil {
		log.Fatal(err)
	}
	if err := a.Allow(3, "B-ORG", "B-PER"); err != nil { // we know that it is no place
		log.Fatal(err)
	}
	for path := range a.Paths() {
		fmt.Println(path.Labels[:3], path.Labels[3] != "B-LOC")
		break
	}
	// Output: [B-PER O O] true
}

func ExampleTrain_adapt() {
	t, ctx := sample(), context.Background()
	tickets, err := corpus.ReadFile("../docs/examples/tickets.jsonl", corpus.Options{Tokenize: tokenize.Sentences})
	if err != nil {
		log.Fatal(err)
	}
	adapted, err := tagger.Train(ctx, tickets, tagger.TrainOptions{Adapt: t})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(adapted.Tag("Petra Thorne upgraded Gantry.")[0].Entities)
	// Output: [Petra Thorne/PER Gantry/TOOL]
}

func ExampleTagger_Suggest() {
	unlabelled := corpus.Sentences(corpus.Options{}, "../docs/examples/test.conll")
	chosen, err := sample().Suggest(context.Background(), unlabelled, tagger.SuggestOptions{Count: 5})
	if err != nil {
		log.Fatal(err)
	}
	var tasks strings.Builder
	if err := corpus.WriteDoccano(&tasks, chosen); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Count(tasks.String(), "\n"), "tasks")
	// Output: 5 tasks
}

func ExampleTagger_Doubts() {
	sentence := func(words, labels string) *corpus.Sentence {
		return corpus.NewSentence(strings.Fields(words), nil, corpus.Layer{Name: "ner", Labels: strings.Fields(labels)})
	}
	doubts, err := sample().Doubts(context.Background(), []*corpus.Sentence{
		sentence("Petra Thorne flew to Quenby .", "B-PER I-PER O O B-PER O"),
		sentence("She flew to Dravia .", "O O O B-LOC O"),
	}, "ner")
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range doubts {
		fmt.Println(d.Words, d.Given, d.Expected)
	}
	// Output: [Quenby] [B-PER] [B-LOC]
}
