package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// A jsonlParser reads records, each of which gives one or more sentences.
type jsonlParser struct {
	*Reader
	queue    []*Sentence
	layout   *Layout
	sawSpans bool
}

func (p *jsonlParser) parse() *Sentence {
	if len(p.queue) == 0 && p.next() && !isBlank(p.lines.Bytes()) {
		r, err := parseRecord(p.lines.Bytes())
		if err == nil && !r.rejected {
			p.queue, err = p.sentences(r)
		}
		if err != nil {
			p.faultf(p.lines.Number(), "%w", err)
		}
	}
	if len(p.queue) == 0 || len(p.faults) > 0 {
		p.queue = nil
		return nil
	}
	s := p.queue[0]
	p.queue = p.queue[1:]
	return s
}

// sentences turns a record into sentences.
func (p *jsonlParser) sentences(r *record) ([]*Sentence, error) {
	whole, cuts, err := p.tokenize(r)
	if err == nil && whole.Len() == 0 && len(r.spans) > 0 {
		err = errors.New("record has spans but no words; restore its text")
	}
	if err != nil || whole.Len() == 0 || !p.fits(whole.Len(), 0) {
		return nil, err
	}
	places, located := locate(whole.tokens, r.text)
	for i := 1; located && i < len(places); i++ {
		whole.tokens[i-1].SpaceAfter = places[i-1].end < places[i].start
	}
	layers := r.layers
	labelled := slices.ContainsFunc(layers, func(l Layer) bool { return l.Name == "ner" || all(l.Labels, isSpanLabel) })
	if p.sawSpans = p.sawSpans || r.hasSpans; p.sawSpans && !labelled {
		if !located && len(r.spans) > 0 {
			return nil, fmt.Errorf(`token %.40q is not next in "text", so spans cannot be placed; make the tokens spell the text`, whole.tokens[len(places)].Form)
		}
		spans, err := p.align(r, whole.tokens, places)
		if err != nil {
			return nil, err
		}
		labels := IOB2.Encode(spans, whole.Len())
		layers = append(layers, Layer{"ner", labels})
		// A span outranks the tokenizer's idea of where a sentence ends.
		cuts = slices.DeleteFunc(cuts, func(i int) bool { return i < len(places) && labels[whole.tokens[i].Start][0] == 'I' })
	}

	var sentences []*Sentence
	from := 0
	for _, to := range cuts {
		s := slice(whole.Words(), whole.tokens[from:to], layers)
		if p.layout == nil || !slices.Equal(p.layout.Names, s.Layout.Names) {
			p.layout = s.Layout
			p.layout.Format = JSONL
		}
		s.Layout, s.Line, s.Weight, s.NewParagraph = p.layout, p.lines.Number(), r.weight, from == 0 && len(cuts) > 1
		if len(cuts) == 1 && located {
			s.text = r.text
		} else if located {
			s.text = r.text[places[from].start:places[to-1].end]
		}
		sentences, from = append(sentences, s), to
	}
	return sentences, nil
}

// tokenize returns the record as one sentence, and the tokens before which it
// can be cut, ending with their number.
func (p *jsonlParser) tokenize(r *record) (whole *Sentence, cuts []int, err error) {
	parts := []*Sentence{NewSentence(r.words, nil)}
	if r.words == nil {
		if p.opts.Tokenize == nil {
			return nil, nil, errors.New(`record has no "tokens"; add them, or set Options.Tokenize`)
		}
		parts = p.opts.Tokenize(r.text)
	}
	var words []string
	var tokens []Token
	for _, part := range parts {
		for _, token := range part.Tokens() {
			token.Start, token.End = token.Start+len(words), token.End+len(words)
			tokens = append(tokens, token)
		}
		if part.Len() > 0 {
			words, cuts = append(words, part.Words()...), append(cuts, len(tokens))
		}
	}
	return NewSentence(words, tokens), cuts, nil
}

// slice returns the sentence that a run of tokens makes.
func slice(words []string, tokens []Token, layers []Layer) *Sentence {
	from, to := tokens[0].Start, tokens[len(tokens)-1].End
	tokens, layers = slices.Clone(tokens), slices.Clone(layers)
	for i := range tokens {
		tokens[i].Start -= from
		tokens[i].End -= from
	}
	for i := range layers {
		layers[i].Labels = layers[i].Labels[from:to:to]
	}
	return NewSentence(words[from:to:to], tokens, layers...)
}

// align turns a record's spans of characters into spans of words.
func (p *jsonlParser) align(r *record, tokens []Token, places []place) ([]Span, error) {
	offsets := byteOffsets(r.text, p.opts.Offsets)
	// Of overlapping spans the one that starts first stays, or else the longer.
	slices.SortStableFunc(r.spans, func(a, b textSpan) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var spans []Span
	for _, s := range r.spans {
		if s.start < 0 || s.start >= s.end || s.end >= len(offsets) || offsets[s.start] < 0 || offsets[s.end] < 0 {
			return nil, fmt.Errorf("span %d-%d does not fit a text of %d %v; check --offsets", s.start, s.end, len(offsets)-1, p.opts.Offsets)
		}
		start, end := offsets[s.start], offsets[s.end]
		text := r.text[start:end]
		if s.text != "" && strings.TrimSpace(s.text) != strings.TrimSpace(text) {
			return nil, fmt.Errorf("span %d-%d is %.40q in %v, not %.40q; check --offsets", s.start, s.end, text, p.opts.Offsets, s.text)
		}
		first := sort.Search(len(places), func(i int) bool { return places[i].end > start })
		last := sort.Search(len(places), func(i int) bool { return places[i].start >= end }) - 1
		switch {
		case first > last:
			p.warnf("span %d-%d holds no token, and is dropped; move it", s.start, s.end)
			continue
		case len(spans) > 0 && tokens[first].Start < spans[len(spans)-1].End:
			p.warnf("span %d-%d %.40q overlaps another, and is dropped; a word can have only one label", s.start, s.end, text)
			continue
		case places[first].start < start || places[last].end > end:
			p.warnf("span %d-%d %.40q is not on token boundaries, and becomes %.60q; move it, or check --offsets",
				s.start, s.end, text, r.text[places[first].start:places[last].end])
		}
		spans = append(spans, Span{s.label, tokens[first].Start, tokens[last].End})
	}
	return spans, nil
}

// byteOffsets maps each offset in a unit to bytes, or to -1 inside a character.
func byteOffsets(text string, unit Unit) []int {
	offsets := make([]int, 0, len(text)+1)
	for i, r := range text {
		offsets = append(offsets, i)
		for range unit.Count(string(r)) - 1 {
			offsets = append(offsets, -1)
		}
	}
	return append(offsets, len(text))
}

func (p *jsonlParser) warnf(format string, args ...any) {
	if p.opts.Warn == nil {
		p.faultf(p.lines.Number(), format, args...)
		return
	}
	p.opts.Warn(&ParseError{p.name, p.lines.Number(), fmt.Errorf(format, args...)})
}
