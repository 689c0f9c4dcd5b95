package corpus_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

func Example() {
	file := strings.NewReader("Tilda B-PER\nVoss I-PER\nleft O\nQuenby B-LOC\n")
	sentences, err := corpus.NewReader(file, "sample", corpus.Options{}).ReadAll()
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range sentences {
		labels, err := s.Column("")
		if err != nil {
			log.Fatal(err)
		}
		for _, span := range corpus.AppendSpans(nil, labels) {
			fmt.Println(span.Type, s.Words()[span.Start:span.End])
		}
	}
	// Output:
	// PER [Tilda Voss]
	// LOC [Quenby]
}

func ExampleScheme_Convert() {
	fmt.Println(corpus.BIOES.Convert([]string{"B-PER", "I-PER", "O", "B-LOC"}))
	// Output: [B-PER E-PER O S-LOC]
}
