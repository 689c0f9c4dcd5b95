package markup_test

import (
	"context"
	"fmt"
	"log"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/markup"
)

func ExampleHTML() {
	ctx, t := context.Background(), english.Tagger()
	page := "<p>We met <b>Susan</b>&nbsp;Miller.</p><script>Chicago()</script>"
	d, err := t.TagDocument(ctx, tagger.Source{Text: page, Markup: markup.HTML})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range d.Entities {
		fmt.Println(e.Text, "is", page[e.Start:e.End])
	}
	// Output: Susan Miller is Susan</b>&nbsp;Miller
}
