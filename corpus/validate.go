package corpus

import (
	"errors"
	"math"
)

// Validate reports why a sentence that a program has put together, with any
// further layers, cannot be used: it is nil, or its columns, layout and tokens
// do not fit each other. A sentence from a [Reader] is always valid.
func (s *Sentence) Validate(layers ...Layer) error {
	if s == nil {
		return errors.New("the sentence is nil")
	}
	n := s.Len()
	for c, column := range s.Columns {
		if len(column) != n {
			return s.errorf("column %d has %d cells for %d words; give one for each word", c, len(column), n)
		}
	}
	for _, layer := range layers {
		if len(layer.Labels) != n {
			return s.errorf("layer %q has %d labels for %d words; give one for each word", layer.Name, len(layer.Labels), n)
		}
	}
	if s.Attributes != nil && len(s.Attributes) != n {
		return s.errorf("%d lists of attributes describe %d words; give one for each word", len(s.Attributes), n)
	}
	if l, width := s.Layout, len(s.Columns); l != nil && (max(l.Word, l.Label) >= width || l.Format == CoNLLU && width < fieldCount) {
		return s.errorf("the layout needs more than the sentence's %d columns; add them, or set Sentence.Layout to nil", width)
	}
	if math.IsNaN(s.Weight) || math.IsInf(s.Weight, 0) {
		return s.errorf("the weight is %v; give a positive number", s.Weight)
	}
	if !cover(s.tokens, n) {
		return s.errorf("the tokens do not cover the %d words; start each where the one before it ends", n)
	}
	return nil
}

// cover reports whether tokens, if there are any, hold n words in order.
func cover(tokens []Token, n int) bool {
	end := 0
	for _, token := range tokens {
		if token.Start != end || token.End <= end {
			return false
		}
		end = token.End
	}
	return tokens == nil || end == n
}
