package patterns

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A vocabulary has the terms that may stand in one place of a phrase. It is built on first use.
type vocabulary func() *termIndex

// A termIndex lists terms by their first and their last byte, the longest first.
type termIndex struct{ byFirst, byLast [256][]term }

// A space in a term's form stands for a line end too.
type term struct {
	form, meaning string
	ignoresCase   bool // as its form has no capitals
}

// newVocabulary takes groups such as "meaning: form|form", which semicolons part.
// The meaning may be left out, and in it "=" stands for the form.
func newVocabulary(groups string) vocabulary {
	return sync.OnceValue(func() *termIndex {
		var terms []term
		for group := range strings.SplitSeq(groups, ";") {
			colon := strings.IndexByte(group, ':')
			meaning := strings.TrimSpace(group[:max(0, colon)])
			for form := range strings.SplitSeq(group[colon+1:], "|") {
				form = strings.TrimSpace(form)
				terms = append(terms, term{form, strings.ReplaceAll(meaning, "=", form), !strings.ContainsFunc(form, isCapital)})
			}
		}
		slices.SortStableFunc(terms, func(a, b term) int { return len(b.form) - len(a.form) })
		x := new(termIndex)
		for _, t := range terms {
			first, last := t.form[0]|caseBit, t.form[len(t.form)-1]|caseBit
			x.byFirst[first], x.byLast[last] = append(x.byFirst[first], t), append(x.byLast[last], t)
		}
		return x
	})
}

const caseBit = 'a' - 'A'

// isAt reports whether a text has the term at an offset, and not as a part of a word.
func (t term) isAt(text string, at int) bool {
	end := at + len(t.form)
	if at < 0 || end > len(text) {
		return false
	}
	for i, want := range []byte(t.form) {
		if c := text[at+i]; c != want && (!t.ignoresCase || !isSmall(rune(want)) || c != want-caseBit) && (want != ' ' || c != '\n') {
			return false
		}
	}
	return !isInWord(text, at) && !isInWord(text, end)
}

func isInWord(text string, at int) bool {
	before, after := chars.Last(text[:at]), chars.First(text[at:])
	return unicode.IsLetter(before) && unicode.IsLetter(after) && !chars.IsUnspaced(before) && !chars.IsUnspaced(after)
}

// A cursor is a range of a text that grows at either end, as the parts of a phrase are read.
type cursor struct {
	text       string
	start, end int
}

// next takes in the term that follows, and returns its meaning.
func (c *cursor) next(v vocabulary) (meaning string, ok bool) {
	at := afterGap(c.text, c.end)
	if at == len(c.text) {
		return "", false
	}
	for _, t := range v().byFirst[c.text[at]|caseBit] {
		if t.isAt(c.text, at) {
			c.end = at + len(t.form)
			return t.meaning, true
		}
	}
	return "", false
}

// previous is like next, for the term before.
func (c *cursor) previous(v vocabulary) (meaning string, ok bool) {
	end := beforeGap(c.text, c.start)
	if end == 0 {
		return "", false
	}
	for _, t := range v().byLast[c.text[end-1]|caseBit] {
		if t.isAt(c.text, end-len(t.form)) {
			c.start = end - len(t.form)
			return t.meaning, true
		}
	}
	return "", false
}

func (c *cursor) takeNext(v vocabulary) bool {
	_, ok := c.next(v)
	return ok
}

func (c *cursor) takePrevious(v vocabulary) bool {
	_, ok := c.previous(v)
	return ok
}

// isBefore and isAfter look, but take nothing in.
func (c cursor) isBefore(v vocabulary) bool { return c.takeNext(v) }
func (c cursor) isAfter(v vocabulary) bool  { return c.takePrevious(v) }

// takeDigits takes in the run of digits that follows, if there is one.
func (c *cursor) takeDigits() string {
	at := afterGap(c.text, c.end)
	end := digitSet.skip(c.text, at)
	if at < end {
		c.end = end
	}
	return c.text[at:end]
}

func (c cursor) rest() string { return c.text[c.end:] }

// gaps may part the words of a phrase: a space of some width, or the end of a wrapped line.
var gaps = []string{" \r\n", "\r\n", " \n", "\n", " ", "\u00a0", "\u202f", "\u2009"}

func afterGap(text string, at int) int {
	if at < len(text) && (text[at] <= ' ' || text[at] >= utf8.RuneSelf) {
		for _, gap := range gaps {
			if strings.HasPrefix(text[at:], gap) {
				return at + len(gap)
			}
		}
	}
	return at
}

func beforeGap(text string, at int) int {
	if at > 0 && (text[at-1] <= ' ' || text[at-1] >= utf8.RuneSelf) {
		for _, gap := range gaps {
			if strings.HasSuffix(text[:at], gap) {
				return at - len(gap)
			}
		}
	}
	return at
}
