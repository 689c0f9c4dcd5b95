package main

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
)

// Labels that say nothing of a word, and that it is no part of a name.
const (
	unknown = "?"
	outside = "O"
)

// An example is a sentence with spans of its own corpus's types.
type example struct {
	words         []string
	spans         []corpus.Span
	opensDocument bool
}

func (e example) text(span corpus.Span) string {
	return strings.Join(e.words[span.Start:span.End], " ")
}

// labelled returns a sentence to train on. It has the words, then the layers,
// and is a document by itself.
func labelled(words []string, weight float64, layers ...corpus.Layer) *corpus.Sentence {
	s := corpus.NewSentence(words, nil, layers...)
	s.Weight, s.NewDocument = weight, true
	return s
}

// relabelled is labelled for the words of a sentence, which keeps its place in its document.
func relabelled(s *corpus.Sentence, weight float64, layers ...corpus.Layer) *corpus.Sentence {
	copied := labelled(s.Words(), weight, layers...)
	copied.NewDocument = s.NewDocument
	return copied
}

// caseCopies are the shares of sentences that are learnt a second time, in
// another case, so that a model does not lean on capitals alone.
type caseCopies struct{ lower, upper, headline float64 }

func (c caseCopies) addTo(sentences []*corpus.Sentence) []*corpus.Sentence {
	styles := []struct {
		share  float64
		recase func(string) string
	}{{c.lower, strings.ToLower}, {c.upper, strings.ToUpper}, {c.headline, headline}}
	random := rand.New(rand.NewPCG(1, 1))
	all := slices.Clone(sentences)
	for _, s := range sentences {
		for _, style := range styles {
			if random.Float64() >= style.share {
				continue
			}
			words := slices.Clone(s.Words())
			for t, word := range words {
				words[t] = style.recase(word)
			}
			if !slices.Equal(words, s.Words()) {
				all = append(all, labelled(words, s.Weight, layersOf(s)...))
			}
		}
	}
	return all
}

func layersOf(s *corpus.Sentence) (layers []corpus.Layer) {
	for _, name := range []string{"upos", "xpos", "ner", "extra", "personal"} {
		if labels, err := s.Column(name); err == nil {
			layers = append(layers, corpus.Layer{Name: name, Labels: labels})
		}
	}
	return layers
}

var smallWords = setOf("a an and as at but by for from in n't n’t of on or the to with")

// headline writes a word as a headline does.
func headline(word string) string {
	if smallWords[word] {
		return word
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(first)) + word[size:]
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
