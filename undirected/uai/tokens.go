package uai

import (
	"bytes"
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// A tokens reads the words of a file. Its first error sticks, and from then on
// it returns the least values allowed.
type tokens struct {
	lines *textio.Lines
	rest  []byte // of the current line
	err   error
}

func newTokens(r io.Reader, name string) *tokens {
	return &tokens{lines: textio.NewLines(r, name, "")}
}

// more moves to the next word and reports whether there is one.
func (t *tokens) more() bool {
	for t.err == nil {
		t.rest = bytes.TrimSpace(t.rest)
		if len(t.rest) > 0 && t.rest[0] != '#' {
			return true
		}
		if !t.lines.Next() {
			t.rest = nil
			t.err = t.lines.Err()
			break
		}
		t.rest = t.lines.Bytes()
	}
	return false
}

// A role says what a word should be, for messages: "the size of table", 3.
type role struct {
	what  string
	index int // negative if there is only one
}

func (r role) String() string {
	if r.index < 0 {
		return r.what
	}
	return r.what + " " + strconv.Itoa(r.index)
}

func (t *tokens) word(r role) string {
	if !t.more() {
		t.failf("the file ends before %v; is it cut short?", r)
	}
	for word := range bytes.FieldsSeq(t.rest) {
		t.rest = t.rest[len(word):]
		return string(word)
	}
	return ""
}

func (t *tokens) integer(r role, least, most int) int {
	word := t.word(r)
	n, err := strconv.Atoi(word)
	if err != nil || n < least || n > most {
		t.failf("%v is %.40q; want a whole number from %d to %d", r, word, least, most)
		return least
	}
	return n
}

func (t *tokens) potential(r role) float64 {
	word := t.word(r)
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		t.failf("%v is %.40q; want a number that is finite and not negative, such as 0.25 (not its logarithm)", r, word)
		return 0
	}
	if digits, _, _ := strings.Cut(strings.ToLower(word), "e"); x == 0 && strings.ContainsAny(digits, "123456789") {
		t.failf("%v is %.40q, too small to tell from 0; scale the table up", r, word)
	}
	return x
}

// times counts to n, but stops at an error, so that a false n costs nothing.
func (t *tokens) times(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if t.err != nil || !yield(i) {
				return
			}
		}
	}
}

func (t *tokens) failf(format string, args ...any) {
	if t.err == nil {
		t.rest = nil
		t.err = t.lines.Errorf(format, args...)
	}
}
