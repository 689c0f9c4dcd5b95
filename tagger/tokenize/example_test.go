package tokenize_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/tagger/tokenize"
)

func ExampleSplit() {
	for _, sentence := range tokenize.Split("Dr. Reed didn't call. See www.example.org!") {
		for _, word := range sentence.Words {
			fmt.Printf("[%s]", word.Text)
		}
		fmt.Println(" at", sentence.Start)
	}
	// Output:
	// [Dr.][Reed][did][n't][call][.] at 0
	// [See][www.example.org][!] at 22
}

func ExamplePieces() {
	var tokenizer tokenize.Tokenizer
	var buffer tokenize.Buffer
	offset := 0
	for piece, err := range tokenize.Pieces(strings.NewReader("A heading\n\nOne line,\nwrapped here.")) {
		if err != nil {
			log.Fatal(err)
		}
		for _, sentence := range tokenizer.SplitInto(&buffer, piece.Text) {
			fmt.Println(len(sentence.Words), "words at", offset+sentence.Start)
		}
		offset += len(piece.Text)
	}
	// Output:
	// 2 words at 0
	// 6 words at 11
}
