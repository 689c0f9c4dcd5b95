package score_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
)

func Example() {
	scorer := score.New(score.Options{})
	words := []string{"Tilda", "left", "Quenby"}
	if err := scorer.Add(words, []string{"B-PER", "O", "B-LOC"}, []string{"B-PER", "O", "O"}); err != nil {
		log.Fatal(err)
	}
	report := scorer.Report()
	fmt.Printf("precision %.2f, recall %.2f\n", report.Precision, report.Recall)
	// Output: precision 1.00, recall 0.50
}

func ExampleColumns() {
	sentences, err := corpus.ReadFile("../../docs/examples/tagged.conll", corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	e, err := score.Columns(sentences, score.FileOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v; F1 %.2f\n", e.Gold, e.Report.F1)
	// Output: words in column 0, IOB2 spans in column 1; F1 0.83
}

func ExampleFiles() {
	sentence := func(words, labels string) []*corpus.Sentence {
		return []*corpus.Sentence{corpus.NewSentence(strings.Fields(words), nil, corpus.Layer{Labels: strings.Fields(labels)})}
	}
	e, err := score.Files(sentence("Tilda left Port - Osk", "B-PER O B-LOC I-LOC I-LOC"), sentence("Tilda left Port-Osk", "O O B-LOC"), score.FileOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("words %.2f, recall %.2f\n", e.Report.Alignment.Words.F1, e.Report.Recall)
	// Output: words 0.50, recall 0.50
}
