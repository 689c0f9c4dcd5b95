// Prose is the side of github.com/jdkato/prose in the benchmarks. It does a task
// on a file of text, and prints the result as JSON.
//
//	prose first FILE   tag it, as a new process would
//	prose speed FILE   time parts of speech alone
//	prose tag FILE     list its sentences and their words
package main

import (
	"encoding/json"
	"log"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jdkato/prose/v2"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: prose first|speed|tag FILE")
	}
	data, err := os.ReadFile(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	var result any
	switch text := string(data); os.Args[1] {
	case "first":
		result = document(text).Tokens()
	case "speed":
		model := prose.UsingModel(document("This loads the model.", prose.WithExtraction(false)).Model)
		start := time.Now()
		document(text, model, prose.WithExtraction(false), prose.WithSegmentation(false))
		result = map[string]float64{"seconds": time.Since(start).Seconds()}
	case "tag":
		result = tag(text)
	default:
		log.Fatalf("there is no task %q", os.Args[1])
	}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}

func document(text string, options ...prose.DocOpt) *prose.Document {
	doc, err := prose.NewDocument(text, options...)
	if err != nil {
		log.Fatal(err)
	}
	return doc
}

type word struct{ Text, XPOS, NER string }

// tag goes sentence by sentence, as prose does not say which tokens each has.
func tag(text string) (sentences [][]word) {
	model := prose.UsingModel(document("This loads the model.").Model)
	for _, sentence := range document(text, model, prose.WithTokenization(false), prose.WithTagging(false), prose.WithExtraction(false)).Sentences() {
		for part := range strings.SplitSeq(sentence.Text, "\n\n") {
			sentences = append(sentences, restore(part, document(part, model, prose.WithSegmentation(false)).Tokens()))
		}
	}
	return sentences
}

var straighten = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'")

// restore spells tokens as the text does, since prose straightens quotes. What
// it dropped comes back as words without labels.
func restore(text string, tokens []prose.Token) (words []word) {
	original, rest := []rune(text), straighten.Replace(text)
	take := func(bytes int, xpos, ner string) {
		n := utf8.RuneCountInString(rest[:bytes])
		if form := strings.TrimSpace(string(original[:n])); form != "" {
			words = append(words, word{form, xpos, ner})
		}
		original, rest = original[n:], rest[bytes:]
	}
	for _, t := range tokens {
		if at := strings.Index(rest, t.Text); at >= 0 {
			take(at, "", "")
			take(len(t.Text), t.Tag, t.Label)
		}
	}
	take(len(rest), "", "")
	return words
}
