// Package tagbleve lets the search library bleve index lemmas, choose words by
// their part of speech, and count entities in facets.
package tagbleve

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/token/lowercase"
	"github.com/blevesearch/bleve/v2/registry"

	"github.com/chaintag/chaintag/tagger"
)

// A Tokenizer is an [analysis.Tokenizer] that splits text as its tagger does.
// Its terms have the offsets of the words that they stand for, so highlights
// fall on those. Punctuation is left out. It is safe for concurrent use.
type Tokenizer struct {
	tagger  *tagger.Tagger
	filters []Filter
}

// NewTokenizer returns one that puts each word through the filters in turn.
// It runs only the layers that they read.
func NewTokenizer(t *tagger.Tagger, filters ...Filter) (*Tokenizer, error) {
	o := t.Options()
	o.Layers, o.SkipConfidence = nil, true
	for _, f := range filters {
		if f.apply == nil {
			return nil, errors.New("a filter is empty; get one from a function such as Lemmas")
		}
		if !slices.Contains(o.Layers, f.layer) {
			o.Layers = append(o.Layers, f.layer)
		}
	}
	if o.Layers == nil {
		o.Layers = t.Layers()[:1]
	}
	t, err := t.With(o)
	if err != nil {
		return nil, err
	}
	for _, f := range filters {
		if err := f.check(t); err != nil {
			return nil, err
		}
	}
	return &Tokenizer{t, slices.Clone(filters)}, t.CheckText()
}

// Tokenize returns the terms of a text. Those of one word share a position, and
// a word that is dropped leaves a gap, as one of bleve's stop words does.
func (t *Tokenizer) Tokenize(text []byte) (stream analysis.TokenStream) {
	position := 0
	var terms []string
	for _, sentence := range t.tagger.Tag(string(text)) {
		for _, word := range sentence.Tokens {
			if !strings.ContainsFunc(word.Text, isAlphanumeric) {
				continue
			}
			position++
			terms = append(terms[:0], word.Text)
			for i := 0; i < len(t.filters) && len(terms) > 0; i++ {
				terms = t.filters[i].apply(terms, word.Label(t.filters[i].layer))
			}
			for _, term := range terms {
				stream = append(stream, &analysis.Token{Term: []byte(term), Start: word.Start, End: word.End, Position: position})
			}
		}
	}
	return stream
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Register gives bleve a tokenizer of this name, and an analyzer of the same
// name that also puts the terms in small letters. An index stores only the name,
// so call it before each program makes or opens one, and from one goroutine.
func Register(name string, t *tagger.Tagger, filters ...Filter) error {
	tokenizer, err := NewTokenizer(t, filters...)
	if err != nil {
		return err
	}
	err = registry.RegisterAnalyzer(name, func(map[string]any, *registry.Cache) (analysis.Analyzer, error) {
		return &analysis.DefaultAnalyzer{Tokenizer: tokenizer, TokenFilters: []analysis.TokenFilter{lowercase.NewLowerCaseFilter()}}, nil
	})
	if err != nil {
		return err
	}
	return registry.RegisterTokenizer(name, func(map[string]any, *registry.Cache) (analysis.Tokenizer, error) { return tokenizer, nil })
}
