package tagbleve_test

import (
	"context"
	"fmt"
	"log"

	"github.com/blevesearch/bleve/v2"

	tagbleve "github.com/chaintag/chaintag/integrations/bleve"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	const text = "Microsoft said that prices fell."

	check(tagbleve.Register("english-lemmas", english.Tagger(), tagbleve.Lemmas()))
	mapping := bleve.NewIndexMapping()
	mapping.DefaultAnalyzer = "english-lemmas"
	mapping.DefaultMapping.AddSubDocumentMapping("entities", tagbleve.EntityMapping())
	index, err := bleve.NewMemOnly(mapping)
	check(err)

	d, err := english.Tagger().TagDocument(context.Background(), tagger.Source{Text: text})
	check(err)
	check(index.Index("1", map[string]any{"text": text, "entities": tagbleve.Entities(d)}))

	search := bleve.NewSearchRequest(bleve.NewMatchQuery("say"))
	search.Highlight = bleve.NewHighlight()
	search.AddFacet("firms", bleve.NewFacetRequest("entities.ORG", 10))
	found, err := index.Search(search)
	check(err)
	fmt.Println(found.Hits[0].Fragments["text"][0])
	fmt.Println(*found.Facets["firms"].Terms.Terms()[0])
	// Output:
	// Microsoft <mark>said</mark> that prices fell.
	// {Microsoft 1}
}
