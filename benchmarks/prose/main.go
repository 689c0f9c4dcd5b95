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
	"slices"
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

// tag places the ends of sentences by counting characters, as prose does not
// say which tokens each sentence has.
func tag(text string) (sentences [][]word) {
	model := prose.UsingModel(document("This loads the model.").Model)
	length := func(s string) int { return len(strings.Join(strings.Fields(s), "")) }
	ends, at := map[int]bool{}, 0
	for _, sentence := range document(text, model, prose.WithTokenization(false), prose.WithTagging(false), prose.WithExtraction(false)).Sentences() {
		at += length(sentence.Text)
		ends[at] = true
	}
	at = 0
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		words, start := restore(paragraph, withEntities(document(paragraph, model, prose.WithSegmentation(false)))), 0
		for i, w := range words {
			at += length(w.Text)
			if ends[at] || i == len(words)-1 {
				sentences, start = append(sentences, words[start:i+1]), i+1
			}
		}
	}
	return sentences
}

// withEntities returns the tokens, labelled to mark the document's entities.
// Their own labels are only the first step towards those.
func withEntities(doc *prose.Document) []prose.Token {
	tokens := doc.Tokens()
	labels, next := make([]string, len(tokens)), 0
	for _, entity := range doc.Entities() {
		parts := strings.Fields(entity.Text)
		for i := next; i+len(parts) <= len(tokens); i++ {
			if tokens[i].Label != "O" && slices.EqualFunc(tokens[i:i+len(parts)], parts, func(t prose.Token, part string) bool { return t.Text == part }) {
				next = i + copy(labels[i:], slices.Repeat([]string{"I-" + entity.Label}, len(parts)))
				labels[i] = "B-" + entity.Label
				break
			}
		}
	}
	for i := range tokens {
		tokens[i].Label = labels[i]
	}
	return tokens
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
