package tokenize

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/wordfold"
)

// Hints, such as soft hyphens and Russian stress marks, are taken out before a text is
// split. So no rule and no model needs to know of them.

// A removal says that offsets from at on, in the text without hints, lie shift
// bytes further on in the source.
type removal struct{ at, shift int }

type removals []removal

// withoutHints returns the text without the hints that touch a word, or nil
// removals if it has none.
func withoutHints(text string) (string, removals) {
	if !wordfold.MayHaveHints(text) {
		return text, nil
	}
	var plain strings.Builder
	var removed removals
	done, previous := 0, ' '
	for i := 0; i < len(text); {
		rest := strings.TrimLeftFunc(text[i:], func(r rune) bool { return wordfold.IsHint(previous, r) })
		end := len(text) - len(rest)
		next, size := utf8.DecodeRuneInString(rest)
		isTrailing, isLeading := !unicode.IsSpace(previous), size > 0 && !unicode.IsSpace(next)
		// Invalid bytes must not meet, and make a character.
		if end > i && (isTrailing || isLeading) && previous != utf8.RuneError {
			plain.WriteString(text[done:i])
			done = end
			r := removal{plain.Len(), done - plain.Len()}
			if !isTrailing {
				r.at++ // the word starts before the hints
			}
			removed = append(removed, r)
		}
		i, previous = end+size, next
	}
	plain.WriteString(text[done:])
	return plain.String(), removed
}

func (r removals) sourceOffset(offset int) int {
	if i := sort.Search(len(r), func(i int) bool { return r[i].at > offset }); i > 0 {
		return offset + r[i-1].shift
	}
	return offset
}

// restore moves the words of the plain text to the source. It reports false if
// the hints make one too long.
func (r removals) restore(sentences []Sentence, plain, source string) bool {
	for i := range sentences {
		s := &sentences[i]
		for j := range s.Words {
			w := &s.Words[j]
			isSpelt := w.Text == plain[w.Start:w.End]
			w.Start, w.End = r.sourceOffset(w.Start), r.sourceOffset(w.End)
			w.Start = w.End - len(strings.TrimLeftFunc(source[w.Start:w.End], isSpace)) // as U+FEFF is
			w.End = w.Start + len(strings.TrimRightFunc(source[w.Start:w.End], isSpace))
			if w.End-w.Start > maxWordBytes {
				return false
			}
			if isSpelt {
				w.Text = source[w.Start:w.End]
			}
		}
		s.Start, s.End = s.Words[0].Start, s.Words[len(s.Words)-1].End
	}
	return true
}
