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
	text   string
	words  []string
	tokens []Token
	ranges []byteRange     // of the tokens, up to the first that is not in the text
	opens  map[int]opening // by word
	layers []Layer
}

// An opening is what starts at a word.
type opening int

const (
	opensSentence opening = iota + 1
	opensParagraph
)

// open records what starts at the next word to be added.
func (p *tokenizedText) open(what opening) {
	if p.opens == nil {
		p.opens = map[int]opening{}
	}
	if what != 0 {
		p.opens[len(p.words)] = what
	}
}

// tokenize fills in what a record does not give: the words, which split finds,
// a token for each, and the ranges.
func (p *tokenizedText) tokenize(split func(string) []*Sentence) error {
	switch {
	case p.words == nil && split == nil:
		return errors.New(`record has no "tokens"; add them, or set Options.Tokenize`)
	case p.words == nil:
		p.addSentences(split(p.text))
	case p.tokens == nil:
		p.tokens = NewSentence(p.words, nil).Tokens()
	}
	p.ranges, _ = locate(p.tokens, p.text)
	return nil
}

func (p *tokenizedText) addSentences(sentences []*Sentence) {
	words := 0
	for _, s := range sentences {
		words += s.Len()
	}
	p.words, p.tokens = make([]string, 0, words), make([]Token, 0, words)
	for _, s := range sentences {
		p.open(opensSentence)
		for _, token := range s.Tokens() {
			token.Start += len(p.words)
			token.End += len(p.words)
			p.tokens = append(p.tokens, token)
		}
		p.words = append(p.words, s.Words()...)
	}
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
	first := 0
	for end := 1; end <= len(p.tokens); end++ {
		if end == len(p.tokens) || p.opens[p.tokens[end].Start] != 0 {
			sentences = append(sentences, p.takeSentence(first, end))
			first = end
		}
	}
	return sentences
}

// takeSentence makes one of a run of tokens, which then count words from its start.
func (p *tokenizedText) takeSentence(first, end int) *Sentence {
	tokens, layers := p.tokens[first:end:end], slices.Clone(p.layers)
	from, to := tokens[0].Start, tokens[len(tokens)-1].End
	for i := range tokens {
		tokens[i].Start -= from
		tokens[i].End -= from
	}
	for i := range layers {
		layers[i].Labels = layers[i].Labels[from:to:to]
	}
	s := NewSentence(p.words[from:to:to], tokens, layers...)
	s.NewParagraph = p.opens[from] == opensParagraph
	if p.located() {
		s.text = p.text[p.ranges[first].start:p.ranges[end-1].end]
	}
	return s
}

// cut splits the tokens of a text at the edges of spans. The parts keep their
// token's labels. It returns the first word that it cut between two letters.
func (p *tokenizedText) cut(spans []textSpan) (brokenWord string) {
	var edges []int
	for _, s := range spans {
		edges = append(edges, s.at.start, s.at.end)
	}
	slices.Sort(edges)
	edgesInside := func(at byteRange) []int {
		first, _ := slices.BinarySearch(edges, at.start+1)
		end, _ := slices.BinarySearch(edges, at.end)
		return slices.Clip(edges[min(first, end):end])
	}
	isCut := func(at byteRange) bool { return len(edgesInside(at)) > 0 }
	if !slices.ContainsFunc(p.ranges, isCut) {
		return ""
	}

	old := *p
	*p = tokenizedText{text: old.text}
	for _, layer := range old.layers {
		p.layers = append(p.layers, Layer{Name: layer.Name})
	}
	// add appends a token whose words have the labels of the old ones from origin on.
	add := func(at byteRange, origin int, words ...string) {
		p.tokens = append(p.tokens, Token{Form: at.of(p.text), SpaceAfter: true, Start: len(p.words), End: len(p.words) + len(words)})
		p.ranges = append(p.ranges, at)
		p.words = append(p.words, words...)
		for i, layer := range old.layers {
			p.layers[i].Labels = append(p.layers[i].Labels, layer.Labels[origin:][:len(words)]...)
		}
	}
	for i, token := range old.tokens {
		p.open(old.opens[token.Start])
		words, start := old.words[token.Start:token.End], old.ranges[i].start
		if !isCut(old.ranges[i]) {
			add(old.ranges[i], token.Start, words...)
			continue
		}
		if strings.Join(words, "") != token.Form { // "du" cannot be cut between "de" and "le"
			words = []string{token.Form}
		}
		for t, word := range words {
			end := start + len(word)
			for _, edge := range append(edgesInside(byteRange{start, end}), end) {
				if part := (byteRange{start, edge}).trim(p.text); part.start < part.end {
					add(part, token.Start+t, part.of(p.text))
				}
				if brokenWord == "" && edge < end && isInsideWord(p.text, edge) {
					brokenWord = word
				}
				start = edge
			}
		}
	}
	return brokenWord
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
	for _, s := range spans {
		first := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].start >= s.at.start })
		end := sort.Search(len(p.ranges), func(i int) bool { return p.ranges[i].start >= s.at.end })
		if first >= end {
			empty = append(empty, s)
			continue
		}
		byLayer[s.layer] = append(byLayer[s.layer], Span{s.label, p.tokens[first].Start, p.tokens[end-1].End})
		for _, token := range p.tokens[first+1 : end] { // no sentence starts inside a span
			delete(p.opens, token.Start)
		}
	}
	p.layers = slices.DeleteFunc(p.layers, func(l Layer) bool { return slices.Contains(names, l.Name) })
	for _, name := range slices.Sorted(slices.Values(names)) {
		p.layers = append(p.layers, Layer{name, IOB2.Encode(byLayer[name], len(p.words))})
	}
	return empty
}
