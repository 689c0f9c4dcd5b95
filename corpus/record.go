package corpus

import (
	"errors"
	"fmt"
	"slices"
)

// A record is an annotated text, freed of the differences between the tools
// that write such things.
type record struct {
	line       int
	text       string
	weight     float64
	document   bool
	paragraphs map[int]bool // the bytes at which they start, if that is known

	words  []string // nil if the text is not tokenized
	tokens []Token  // nil means one for each word
	ends   []int    // for each sentence, the number of tokens up to its end; nil means one sentence
	layers []Layer

	spans      []textSpan
	spanLayers []string // that the spans fill, even if this record has none
	unit       Unit     // of the spans' offsets
	unitKnown  bool
	fromPython bool // so the offsets are not those of a browser
	placed     bool // the spans know their places already

	leftOut       string // why the record is no gold data, such as "rejected"
	rejectedSpans int
	notes         []string // each is told once in a file
}

// A textSpan is a labelled range of a record's text.
type textSpan struct {
	start, end   int // as the file gives them
	label, layer string
	text         string // if the file gives it
	line         int    // if it is not the record's
	at           place
}

// spanLayer is the layer of the spans that name none.
const spanLayer = "ner"

// Why records are left out.
const (
	cancelled   = "skipped or cancelled"
	failed      = "not tagged because of an error"
	rejected    = "rejected"
	unannotated = "not annotated"
)

// isBare reports whether the record is a text and no more.
func (r *record) isBare() bool {
	return r.leftOut == "" && r.spanLayers == nil && r.layers == nil && !r.document && (r.text != "" || len(r.words) > 0)
}

func (r *record) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// addSpanLayer records that the spans say all there is to say about a layer.
func (r *record) addSpanLayer(name string) error {
	const maxLayers = 100 // each takes a label for every word
	if slices.Contains(r.spanLayers, name) {
		return nil
	}
	if len(r.spanLayers) == maxLayers {
		return fmt.Errorf("spans have more than %d layers; merge them", maxLayers)
	}
	r.spanLayers = append(r.spanLayers, name)
	return nil
}

// A passage is a record's text in tokens.
type passage struct {
	words  []string
	tokens []Token
	places []place // of the tokens, up to the first that is not in the text
	ends   []int
	layers []Layer
}

// tokenize returns the record's own tokens, or else those that split finds.
func (r *record) tokenize(split func(string) []*Sentence) (*passage, error) {
	p := &passage{words: r.words, tokens: r.tokens, ends: r.ends, layers: r.layers}
	switch {
	case r.words == nil && split == nil:
		return nil, errors.New(`record has no "tokens"; add them, or set Options.Tokenize`)
	case r.words == nil:
		for _, s := range split(r.text) {
			p.add(s)
		}
	case r.tokens == nil:
		p.tokens = NewSentence(r.words, nil).Tokens()
	}
	p.ends = append(p.ends, len(p.tokens))
	p.places, _ = locate(p.tokens, r.text)
	return p, nil
}

func (p *passage) add(s *Sentence) {
	for _, token := range s.Tokens() {
		token.Start += len(p.words)
		token.End += len(p.words)
		p.tokens = append(p.tokens, token)
	}
	p.words = append(p.words, s.Words()...)
	p.ends = append(p.ends, len(p.tokens))
}

func (p *passage) located() bool { return len(p.places) == len(p.tokens) }

// sentences cuts the passage of a record into sentences.
func (p *passage) sentences(r *record) []*Sentence {
	for i := 1; p.located() && i < len(p.places); i++ {
		p.tokens[i-1].SpaceAfter = p.places[i-1].end < p.places[i].start
	}
	// The default label goes last.
	rank := func(l Layer) int { return slices.Index([]string{"upos", "tags", "label", "labels", spanLayer}, l.Name) }
	slices.SortStableFunc(p.layers, func(a, b Layer) int { return rank(a) - rank(b) })

	var sentences []*Sentence
	from := 0
	for _, to := range p.ends {
		if to <= from {
			continue
		}
		s := p.slice(from, to)
		if p.located() {
			s.text = r.text[p.places[from].start:p.places[to-1].end]
			s.NewParagraph = r.paragraphs[p.places[from].start]
		}
		sentences = append(sentences, s)
		from = to
	}
	return sentences
}

// slice returns the sentence that a run of tokens makes.
func (p *passage) slice(first, end int) *Sentence {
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
