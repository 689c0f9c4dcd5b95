package german_test

import (
	"fmt"

	"github.com/chaintag/chaintag/tagger/german"
)

func ExampleTagger() {
	for _, token := range german.Tagger().Tag("Die Kinder spielten im Garten.")[0].Tokens {
		fmt.Print(token.Label("lemma"), " ")
	}
	// Output: der Kind spielen in der Garten .
}
