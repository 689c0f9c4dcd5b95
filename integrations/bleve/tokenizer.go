// Package tagbleve lets the search library bleve index lemmas, choose words by
// their part of speech, and count entities in facets.
package tagbleve

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Tokenizer is an [analysis.Tokenizer] that splits text as its tagger does.
// Its terms are in small letters, and have the offsets of the words that they stand
// for, so highlights fall on those. Punctuation is left out. It is safe for concurrent use.
//
// bleve gives it queries and texts alike, and a query is too short to be tagged as
// the text was. So it reads each word alone, which then has the same terms in both.
type Tokenizer struct {
	splitter   *tokenize.Tokenizer
	dictionary dictionary
	filters    []Filter

	mutex sync.RWMutex
	terms map[string][]string // of the words that it has seen
}

// maxRemembered bounds the words whose terms are kept.
const maxRemembered = 1 << 18

// NewTokenizer returns one that puts each word through the filters in turn.
// It runs only the layers that they read.
func NewTokenizer(t *tagger.Tagger, filters ...Filter) (*Tokenizer, error) {
	tokenizer := &Tokenizer{splitter: t.Tokenizer(), filters: slices.Clone(filters), terms: map[string][]string{}}
	if len(filters) == 0 {
		return tokenizer, nil
	}
	var err error
	tokenizer.dictionary, err = newDictionary(t, slices.ContainsFunc(filters, func(f Filter) bool { return f.readsLemmas }))
	if err != nil {
		return nil, err
	}
	for _, f := range filters {
		if f.apply == nil {
			return nil, errors.New("a filter is empty; get one from a function such as Lemmas")
		}
		if err := f.check(tokenizer.dictionary); err != nil {
			return nil, err
		}
	}
	return tokenizer, tokenizer.dictionary.tags.CheckText()
}

// Tokenize returns the terms of a text. Those of one word share a position, and
// a word that is dropped leaves a gap, as one of bleve's stop words does.
func (t *Tokenizer) Tokenize(text []byte) (stream analysis.TokenStream) {
	position := 0
	for word := range t.words(string(text)) {
		position++
		for _, term := range t.termsOf(termOf(word.Text)) {
			stream = append(stream, &analysis.Token{Term: []byte(term), Start: word.Start, End: word.End, Position: position})
		}
	}
	return stream
}

// words splits each stretch between spaces alone, without its case or the punctuation around it.
func (t *Tokenizer) words(text string) iter.Seq[tokenize.Word] {
	return func(yield func(tokenize.Word) bool) {
		var buffer tokenize.Buffer
		end := 0
		for field := range strings.FieldsSeq(text) {
			field = strings.TrimFunc(field, unicode.IsPunct)
			start := end + strings.Index(text[end:], field)
			end = start + len(field)
			if lower := strings.ToLower(field); len(lower) == len(field) {
				field = lower
			}
			for _, sentence := range t.splitter.SplitInto(&buffer, field) {
				for _, word := range sentence.Words {
					word.Start, word.End = start+word.Start, start+word.End
					if strings.ContainsFunc(word.Text, isAlphanumeric) && !yield(word) {
						return
					}
				}
			}
		}
	}
}

func (t *Tokenizer) termsOf(word string) []string {
	t.mutex.RLock()
	terms, ok := t.terms[word]
	t.mutex.RUnlock()
	if ok {
		return terms
	}
	word = strings.Clone(word) // or it would keep its text alive
	terms = []string{word}
	for i := 0; i < len(t.filters) && len(terms) > 0; i++ {
		terms = t.filters[i].apply(t.dictionary, word, terms)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.terms) == maxRemembered {
		clear(t.terms)
	}
	t.terms[word] = terms
	return terms
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Register gives bleve a tokenizer and an analyzer of this name. An index stores only
// the name, so call it before each program makes or opens one, and from one goroutine.
func Register(name string, t *tagger.Tagger, filters ...Filter) error {
	tokenizer, err := NewTokenizer(t, filters...)
	if err != nil {
		return err
	}
	err = registry.RegisterAnalyzer(name, func(map[string]any, *registry.Cache) (analysis.Analyzer, error) {
		return &analysis.DefaultAnalyzer{Tokenizer: tokenizer}, nil
	})
	if err != nil {
		return err
	}
	return registry.RegisterTokenizer(name, func(map[string]any, *registry.Cache) (analysis.Tokenizer, error) { return tokenizer, nil })
}
