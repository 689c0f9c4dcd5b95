package score

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
)

// An Alignment holds the scores of the CoNLL 2018 UD scorer.
type Alignment struct {
	Tokens    Counts       `json:"tokens"`
	Sentences Counts       `json:"sentences"`
	Words     Counts       `json:"words"`
	Layers    []LayerScore `json:"layers"`
}

// A LayerScore counts aligned words with the right label or, if the labels
// mark spans, spans of the right type over the right characters.
type LayerScore struct {
	Name string `json:"name"`
	Counts
	Accuracy float64 `json:"accuracy"` // on aligned words
}

// Align scores a system that made its own tokens and sentences of the gold
// text, aligning words as the CoNLL 2018 UD scorer does. Both sides must have
// the same characters, white space apart; see [corpus.NewSentence].
//
// The layers are named as for [corpus.Sentence.ColumnOrLast]. The report is on
// the first, and its Alignment covers all.
func Align(gold, system []*corpus.Sentence, layers []string, opts Options) (*Report, error) {
	for _, s := range slices.Concat(gold, system) {
		if err := s.Validate(); err != nil {
			return nil, err
		}
	}
	g, s := newDocument(gold), newDocument(system)
	if !sameCharacters(g.text, s.text) {
		return nil, mismatch(g, s)
	}
	pairs, err := alignWords(g.words, s.words)
	if err != nil {
		return nil, err
	}
	alignment := &Alignment{match(g.tokens, s.tokens), match(g.extents, s.extents), newCounts(len(g.words), len(s.words), len(pairs)), []LayerScore{}}
	first := newReport(rule{})
	for i, name := range layers {
		r, err := scoreLayer(g, s, pairs, name, opts)
		if err != nil {
			return nil, err
		}
		if alignment.Layers = append(alignment.Layers, LayerScore{name, r.Counts, r.Accuracy}); i == 0 {
			first = r
		}
	}
	first.Sentences, first.Tokens, first.Alignment = len(gold), len(g.words), alignment
	return first, nil
}

// A document places sentences, tokens and words in their text without white space.
type document struct {
	text      string
	sentences []*corpus.Sentence
	extents   []corpus.Span // of the sentences
	tokens    []corpus.Span
	words     []word
}

type word struct {
	form       string
	start, end int    // of its token
	own        [2]int // its part of the token, if the words spell that
	multi      bool
}

// precedes reports whether w is taken before other. Of two that start together
// it is, unless other is white space alone and so has ended already.
func (w word) precedes(other word) bool { return w.start <= other.start && w.start < other.end }

func squeeze(form string) string {
	return norm.NFD.String(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, form))
}

// sameCharacters compares texts that were normalised token by token, which leaves
// combining marks out of order where a token ends among them. Equal lengths keep
// the offsets of both sides in step.
func sameCharacters(a, b string) bool {
	return a == b || len(a) == len(b) && norm.NFD.String(a) == norm.NFD.String(b)
}

func newDocument(sentences []*corpus.Sentence) *document {
	d := &document{sentences: sentences}
	var text strings.Builder
	for _, s := range sentences {
		from, forms := text.Len(), s.Words()
		for _, token := range s.Tokens() {
			start, whole := text.Len(), squeeze(token.Form)
			text.WriteString(whole)
			d.tokens = append(d.tokens, corpus.Span{Start: start, End: text.Len()})
			parts := forms[token.Start:token.End]
			multi := len(parts) > 1 && whole != ""
			spelt, at := multi && squeeze(strings.Join(parts, "")) == whole, start
			for _, form := range parts {
				w := word{form, start, text.Len(), [2]int{start, text.Len()}, multi}
				if spelt {
					w.own = [2]int{at, at + len(squeeze(form))}
					at = w.own[1]
				}
				d.words = append(d.words, w)
			}
		}
		d.extents = append(d.extents, corpus.Span{Start: from, End: text.Len()})
	}
	d.text = text.String()
	return d
}

func mismatch(gold, system *document) error {
	at := 0
	for at < min(len(gold.text), len(system.text)) && gold.text[at] == system.text[at] {
		at++
	}
	for at > 0 && at < len(gold.text) && !utf8.RuneStart(gold.text[at]) {
		at--
	}
	describe := func(d *document) string {
		i := sort.Search(len(d.extents), func(i int) bool { return d.extents[i].End > at })
		if i == len(d.extents) {
			return "has ended"
		}
		text := fmt.Sprintf("has %.20q", norm.NFC.String(d.text[at:d.extents[i].End]))
		if s := d.sentences[i]; s.File != "" {
			text += fmt.Sprintf(" in the sentence at %s:%d", s.File, s.Line)
		}
		return text
	}
	return fmt.Errorf("the gold text %s where the predicted text %s; both must have the same characters", describe(gold), describe(system))
}

// alignWords returns the pairs of gold and system words that stand for each other.
func alignWords(gold, system []word) (pairs [][2]int, err error) {
	for g, s := 0, 0; g < len(gold) && s < len(system); {
		switch {
		case gold[g].multi || system[s].multi:
			from, to := region(gold, system, g, s)
			if pairs, err = appendCommon(pairs, gold[:to[0]], system[:to[1]], from[0], from[1]); err != nil {
				return nil, err
			}
			g, s = to[0], to[1]
		case gold[g].start == system[s].start && gold[g].end == system[s].end:
			pairs = append(pairs, [2]int{g, s})
			g, s = g+1, s+1
		case gold[g].precedes(system[s]):
			g++
		default:
			s++
		}
	}
	return pairs, nil
}

// region returns the words of both sides that overlap a multiword token at g or s.
func region(gold, system []word, g, s int) (from, to [2]int) {
	end := system[s].end
	if gold[g].multi {
		if end = gold[g].end; !system[s].multi && system[s].start < gold[g].start {
			s++
		}
	} else if gold[g].start < system[s].start {
		g++
	}
	from = [2]int{g, s}
	inside := func(words []word, i int) bool {
		return i < len(words) && (words[i].multi && words[i].start < end || !words[i].multi && words[i].end <= end)
	}
	for inside(gold, g) || inside(system, s) {
		var w word
		if g < len(gold) && (s == len(system) || gold[g].precedes(system[s])) {
			w, g = gold[g], g+1
		} else {
			w, s = system[s], s+1
		}
		if w.multi {
			end = max(end, w.end)
		}
	}
	return from, [2]int{g, s}
}

// appendCommon aligns gold[g:] and system[s:] by their longest common subsequence.
func appendCommon(pairs [][2]int, gold, system []word, g, s int) ([][2]int, error) {
	const maxCells = 1 << 24
	a, b := lowerForms(gold[g:]), lowerForms(system[s:])
	width := len(b) + 1
	if len(a)*len(b) > maxCells {
		return nil, errors.New("multiword tokens overlap for thousands of words; check their ranges")
	}
	longest := make([]int32, (len(a)+1)*width) // of a[i:] and b[j:], at i*width+j
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			at := i*width + j
			if longest[at] = max(longest[at+width], longest[at+1]); a[i] == b[j] {
				longest[at] = longest[at+width+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			pairs = append(pairs, [2]int{g + i, s + j})
			i, j = i+1, j+1
		case longest[at] == longest[at+width]:
			i++
		default:
			j++
		}
	}
	return pairs, nil
}

func lowerForms(words []word) []string {
	forms := make([]string, len(words))
	for i, w := range words {
		forms[i] = strings.ToLower(squeeze(w.form))
	}
	return forms
}
