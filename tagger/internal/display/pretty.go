package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// A style says how running text shows its parts.
type style struct {
	word  func(dst []byte, t *tagger.Token) []byte
	open  func(dst []byte, e *tagger.Entity) []byte
	close func(dst []byte, e *tagger.Entity) []byte
}

// appendSentence appends running text, with one space for any gap. An entity
// that overlaps one of an earlier layer is not shown.
func (st style) appendSentence(dst []byte, s *tagger.Sentence, spaceAll bool) []byte {
	tokens, entities := asWritten(s)
	entities = disjoint(entities)
	for i := range tokens {
		t := &tokens[i]
		if i > 0 && (spaceAll || isSpaced(s, &tokens[i-1], t)) {
			dst = append(dst, ' ')
		}
		shown := len(entities) > 0
		if shown && entities[0].FirstToken == i {
			dst = st.open(dst, &entities[0])
		}
		dst = st.word(dst, t)
		if shown && entities[0].EndToken == i+1 {
			dst = st.close(dst, &entities[0])
			entities = entities[1:]
		}
	}
	return dst
}

// disjoint returns the entities that overlap none before them, in the order of the text.
func disjoint(entities []tagger.Entity) []tagger.Entity {
	var kept []tagger.Entity
	for _, e := range entities {
		if !slices.ContainsFunc(kept, func(k tagger.Entity) bool { return k.FirstToken < e.EndToken && e.FirstToken < k.EndToken }) {
			kept = append(kept, e)
		}
	}
	slices.SortFunc(kept, func(a, b tagger.Entity) int { return a.FirstToken - b.FirstToken })
	return kept
}

const colours = 6

// colourOf gives each type a colour of its own, as far as they go round.
func colourOf(typ string) int {
	if i, common := map[string]int{"PER": 4, "ORG": 2, "LOC": 1, "MISC": 5}[typ]; common {
		return i
	}
	sum := 0
	for _, c := range []byte(typ) {
		sum = (sum*5 + int(c)) % 251
	}
	return sum % colours
}

// Pretty appends a sentence as one line for a terminal. If the tagger has no
// spans to show, it shows each word's labels.
func Pretty(dst []byte, s *tagger.Sentence, spans, colour bool) []byte {
	paint := func(dst []byte, code int) []byte {
		if !colour {
			return dst
		}
		return fmt.Appendf(dst, "\x1b[%dm", code)
	}
	const reset, bold, faint, red = 0, 1, 2, 31
	terminal := style{
		word: func(dst []byte, t *tagger.Token) []byte {
			dst = append(dst, textio.Printable(t.Text)...)
			if spans {
				return dst
			}
			dst = paint(dst, faint)
			dst = append(dst, textio.Printable("/"+strings.Join(t.Labels, "/"))...)
			return paint(dst, reset)
		},
		open: func(dst []byte, e *tagger.Entity) []byte {
			dst = paint(dst, red+colourOf(e.Type))
			return append(dst, '[')
		},
		close: func(dst []byte, e *tagger.Entity) []byte {
			dst = append(dst, ' ')
			dst = paint(dst, bold)
			dst = append(dst, textio.Printable(e.Type)+"]"...)
			return paint(dst, reset)
		},
	}
	dst = terminal.appendSentence(dst, s, !spans)
	return append(dst, '\n')
}
