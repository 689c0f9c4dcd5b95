package tagger_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

func ExampleTagger_TagDocument() {
	ctx, t := context.Background(), english.Tagger()
	d, err := t.TagDocument(ctx, tagger.Source{Text: "“Susan Miller flew to Chicago.”"})
	if err != nil {
		log.Fatal(err)
	}
	if err := d.Convert(corpus.Runes); err != nil {
		log.Fatal(err)
	}
	for _, e := range d.Entities {
		fmt.Println(e.Type, e.Start, e.End, e.Text)
	}
	// Output:
	// PER 1 13 Susan Miller
	// LOC 22 29 Chicago
}

func ExampleEncoder() {
	ctx, t := context.Background(), english.Tagger()
	encoder := tagger.NewEncoder(os.Stdout)
	encoder.Offsets, encoder.Omit.Sentences = corpus.UTF16, true
	if err := encoder.Tag(ctx, t, tagger.Source{Reader: strings.NewReader("It rained.")}); err != nil {
		log.Fatal(err)
	}
	// Output: {"text":"It rained.","language":"en","offsets":"utf16","entities":[]}
}

func ExampleRedactor() {
	ctx, t := context.Background(), english.Tagger()
	redactor, err := t.NewRedactor("PER")
	if err != nil {
		log.Fatal(err)
	}
	if err := redactor.Redact(ctx, os.Stdout, tagger.Source{Text: "Susan Miller flew to Chicago."}); err != nil {
		log.Fatal(err)
	}
	// Output: [PER] flew to Chicago.
}

func ExampleTagger_With() {
	t := english.Tagger()
	names, err := t.With(tagger.Options{Layers: []string{"ner"}, Bias: map[string]float64{"O": -1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(names.Tag("We saw Paris.")[0].Tokens)
	// Output: [We/O saw/O Paris/B-LOC ./O]
}

func ExampleTagger_TagInto() {
	t := english.Tagger()
	var buffer tagger.Buffer
	for _, text := range []string{"We saw Paris.", "Susan stayed."} {
		for _, s := range t.TagInto(&buffer, text) {
			fmt.Println(s.Tokens[0].Label("upos"))
		}
	}
	// Output:
	// PRON
	// PROPN
}

func ExampleRule() {
	t := english.Tagger()
	ruled, err := t.With(tagger.Options{
		Layers: []string{"ner", "extra"},
		Rules:  []tagger.Rule{tagger.Names("CLIENT", "Susan Miller"), tagger.Pattern("ORDER", regexp.MustCompile(`PO-\d+`))},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ruled.Tag("Susan Miller sent PO-1234 on Tuesday.")[0].Entities)
	// Output: [Susan Miller/CLIENT PO-1234/ORDER Tuesday/DATE]
}
