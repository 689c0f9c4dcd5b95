package english_test

import (
	"fmt"
	"log"

	"github.com/chaintag/chaintag/tagger/english"
)

func Example() {
	for _, s := range english.Tagger().Tag("Susan Miller flew to Chicago.") {
		fmt.Println(s.Tokens)
		fmt.Println(s.Entities)
	}
	// Output:
	// [Susan/PROPN/NNP/B-PER Miller/PROPN/NNP/I-PER flew/VERB/VBD/O to/ADP/IN/O Chicago/PROPN/NNP/B-LOC ./PUNCT/./O]
	// [Susan Miller/PER Chicago/LOC]
}

func ExampleLoad() {
	t, err := english.Load("upos")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(t.Tag("I can't open the can.")[0].Tokens)
	// Output: [I/PRON ca/AUX n't/PART open/VERB the/DET can/NOUN ./PUNCT]
}
