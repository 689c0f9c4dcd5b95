package score_test

import (
	"fmt"
	"log"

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
