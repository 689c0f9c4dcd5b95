package corpus

import (
	"strings"

	"github.com/chaintag/chaintag/internal/lazy"
)

// A wordTagShape says how tags are joined to their words.
type wordTagShape struct {
	separator string
	tags      int  // for each word
	prefixed  bool // tags such as B_PER hold the separator
}

// wordTagShapeOf returns the shape that most tokens have.
func wordTagShapeOf(tokens []string) (best wordTagShape) {
	best = wordTagShape{separator: "/", tags: 1}
	most := 0
	for _, separator := range []string{"/", "_"} {
		fitting := func(tags int) int {
			return count(tokens, wordTagShape{separator: separator, tags: tags}.fits)
		}
		if n := fitting(1); n > most {
			best, most = wordTagShape{separator: separator, tags: 1}, n
			// Words may hold the separator, but hardly all of them.
			for n > 2 && best.tags < maxWordTags && 10*fitting(best.tags+1) > 9*n {
				best.tags++
			}
		}
	}
	if best.separator == "_" && best.tags == 1 {
		best.prefixed = mostly(tokens, func(token string) bool { return strings.HasSuffix(token, "_O") || prefixedTag().MatchString(token) })
	}
	return best
}

func (s wordTagShape) fits(token string) bool { return s.split(token) != nil }

const maxWordTags = 16

var prefixedTag = lazy.Regexp(`^(.+?)_([BIESLU]_.+)$`)

// split returns a token's word and tags, or nil if it lacks any.
func (s wordTagShape) split(token string) []string {
	if s.prefixed && !strings.HasSuffix(token, "_O") {
		if match := prefixedTag().FindStringSubmatch(token); match != nil {
			return match[1:]
		}
	}
	cells := make([]string, 1+s.tags)
	for c := s.tags; c > 0; c-- {
		// The last character belongs to the tag, even if it is the separator.
		i := strings.LastIndex(token[:len(token)-1], s.separator)
		if i < 1 {
			return nil
		}
		token, cells[c] = token[:i], token[i+1:]
	}
	cells[0] = strings.ReplaceAll(token, `\/`, "/") // as the Penn Treebank writes it
	return cells
}

// newWordTagParser returns a parser that reads a sentence of word/TAG or word_TAG from each line.
func (r *Reader) newWordTagParser() func() {
	rows := r.firstRows(func(string) bool { return false })
	shape := wordTagShapeOf(appendFields(nil, strings.Join(rows, " ")))
	layout := &Layout{Format: WordTag, Label: shape.tags}
	return func() {
		tokens := r.nextWords()
		if tokens == nil || isBlank(r.lines.Bytes()) {
			return
		}
		s := newTable(len(tokens), 1+shape.tags)
		s.Layout, s.Line = layout, r.lines.Number()
		for t, token := range tokens {
			cells := shape.split(token)
			if cells == nil {
				r.faultf(s.Line, "token %.40q is not written as word%s; mend it", token, strings.Repeat(shape.separator+"TAG", shape.tags))
				return
			}
			s.setRow(t, cells)
		}
		r.emit(s)
	}
}
