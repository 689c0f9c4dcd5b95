package words_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/chaintag/chaintag/rbm/words"
)

func Example() {
	const text = "We flew to Lagos today. We flew to Osaka today. They like Lagos. They like Osaka."
	ctx := context.Background()
	var corpus words.Corpus
	defer corpus.Close()
	if err := corpus.Read(ctx, strings.NewReader(text), "example"); err != nil {
		log.Fatal(err)
	}
	table, err := words.Train(ctx, &corpus, words.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(table.Similar("Lagos", 1)[0].Word)
	// Output: Osaka
}
