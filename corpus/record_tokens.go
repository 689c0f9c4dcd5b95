package corpus

import (
	"errors"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A tokenizedText is a record's text in tokens, not yet cut into sentences.
type tokenizedText struct {
	text       string
	paragraphs map[int]bool // the bytes at which they start, if that is known

	words  []string
	tokens []Token
	ranges []byteRange // of the tokens, up to the first that is not in the text
	ends   []int       // for each sentence, the number of tokens up to its end
	layers []Layer
}

// tokenize fills in what a record does not give: the words, which split finds,
// a token for each, the end of the last sentence, and the ranges.
func (p *tokenizedText) tokenize(split func(string) []*Sentence) error {
	switch {
	case p.words == nil && split == nil:
		return errors.New(`record has no "tokens"; add them, or set Options.Tokenize`)
	case p.words == nil:
		for _, s := range split(p.text) {
			p.add(s)
		}
	case p.tokens == nil:
		p.tokens = NewSentence(p.words, nil).Tokens()
	}
	p.ends = append(p.ends, len(p.tokens))
	p.ranges, _ = locate(p.tokens, p.text)
	return nil
}

func (p *tokenizedText) add(s *Sentence) {
	for _, token := range s.Tokens() {
		token.Start += len(p.words)
		token.End += len(p.words)
		p.tokens = append(p.tokens, token)
	}
	p.words = append(p.words, s.Words()...)
	p.ends = append(p.ends, len(p.tokens))
}

// located reports whether every token was found in the text.
func (p *tokenizedText) located() bool { return len(p.ranges) == len(p.tokens) }

// sentences cuts the text of a record into sentences.
func (p *tokenizedText) sentences() []*Sentence {
	if p.located() {
		markSpaces(p.tokens, p.ranges)
	}
	// The default label goes last.
	rank := func(l Layer) int {
		return slices.Index([]string{"upos", "tags", "label", "labels", defaultSpanLayer}, l.Name)
	}
	slices.SortStableFunc(p.layers, func(a, b Layer) int { return rank(a) - rank(b) })

	var sentences []*Sentence
	from := 0
	for _, to := range p.ends {
		if to <= from {
			continue
		}
		s := p.slice(from, to)
		if p.located() {
			s.text = p.text[p.ranges[from].start:p.ranges[to-1].end]
			s.NewParagraph = p.paragraphs[p.ranges[from].start]
		}
		sentences = append(sentences, s)
		from = to
	}
	return sentences
}

// slice returns the sentence that a run of tokens makes.
func (p *tokenizedText) slice(first, end int) *Sentence {
	tokens, layers := slices.Clone(p.tokens[first:end]), slices.Clone(p.layers)
	from, to := tokens[0].Start, tokens[len(tokens)-1].End
	for i := range tokens {
		tokens[i].Start -= from
		tokens[i].End -= from
	}
	for i := range layers {
		layers[i].Labels = layers[i].Labels[from:to:to]
	}
	return NewSentence(p.words[from:to:to], tokens, layers...)
}

// cut splits the tokens of a text at the edges of spans. The parts keep their
// token's labels. It returns the first token that it cut between two letters.
func (p *tokenizedText) cut(spans []textSpan) (brokenWord string) {
	if len(spans) == 0 {
		return ""
	}
	var edges []int
	for _, s := range spans {
		edges = append(edges, s.at.start, s.at.end)
	}
	slices.Sort(edges)

	// within returns the edges strictly inside a range.
	within := func(at byteRange) []int {
		first, _ := slices.BinarySearch(edges, at.start+1)
		end, _ := slices.BinarySearch(edges, at.end)
		return slices.Clip(edges[min(first, end):end])
	}

	out := tokenizedText{text: p.text, paragraphs: p.paragraphs}
	var origins []int                      // the old word of each new one
	before := make([]int, len(p.tokens)+1) // how many new tokens precede each old one
	for i, token := range p.tokens {
		words := p.words[token.Start:token.End]
		if len(within(p.ranges[i])) == 0 {
			out.addToken(token.Form, p.ranges[i], words...)
			for t := range words {
				origins = append(origins, token.Start+t)
			}
			before[i+1] = len(out.tokens)
			continue
		}
		if strings.Join(words, "") != token.Form { // "du" cannot be cut between "de" and "le"
			words = []string{token.Form}
		}
		start := p.ranges[i].start
		for t, word := range words {
			end := start + len(word)
			for _, edge := range append(within(byteRange{start, end}), end) {
				if part := (byteRange{start, edge}).trim(p.text); part.start < part.end {
					out.addToken(part.of(p.text), part, part.of(p.text))
					origins = append(origins, token.Start+t)
				}
				if brokenWord == "" && edge < end && isInsideWord(p.text, edge) {
					brokenWord = word
				}
				start = edge
			}
		}
		before[i+1] = len(out.tokens)
	}
	for _, end := range p.ends {
		out.ends = append(out.ends, before[end])
	}
	for _, layer := range p.layers {
		labels := make([]string, len(origins))
		for t, origin := range origins {
			labels[t] = layer.Labels[origin]
		}
		out.layers = append(out.layers, Layer{layer.Name, labels})
	}
	*p = out
	return brokenWord
}

func (p *tokenizedText) addToken(form string, at byteRange, words ...string) {
	p.tokens = append(p.tokens, Token{Form: form, SpaceAfter: true, Start: len(p.words), End: len(p.words) + len(words)})
	p.ranges = append(p.ranges, at)
	p.words = append(p.words, words...)
}

// isInsideWord reports whether a letter with case stands before an offset and
// a small one after it. Wrong offsets look like that, and few right ones do.
func isInsideWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return unicode.In(before, unicode.Lu, unicode.Ll) && unicode.In(after, unicode.Ll, unicode.Mn)
}

// label gives the text a layer of each name, in place of any it has, from
// spans that do not overlap. It returns those that hold no token.
func (p *tokenizedText) label(spans []textSpan, names []string) (empty []textSpan) {
	byLayer := map[string][]Span{}
	continued := make([]bool, len(p.tokens)+1) // by token, whether it continues a span
	for _, s := range spans {
		first := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].start >= s.at.start })
		end := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].start >= s.at.end })
		if first >= end {
			empty = append(empty, s)
			continue
		}
		byLayer[s.layer] = append(byLayer[s.layer], Span{s.label, p.tokens[first].Start, p.tokens[end-1].End})
		for i := first + 1; i < end; i++ {
			continued[i] = true
		}
	}
	// No sentence may end inside a span.
	p.ends = slices.DeleteFunc(p.ends, func(end int) bool { return continued[end] })
	p.layers = slices.DeleteFunc(p.layers, func(l Layer) bool { return slices.Contains(names, l.Name) })
	for _, name := range slices.Sorted(slices.Values(names)) {
		p.layers = append(p.layers, Layer{name, IOB2.Encode(byLayer[name], len(p.words))})
	}
	return empty
}
