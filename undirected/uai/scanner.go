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

// A scanner reads the words of a file. Its first error sticks, and from then on
// it returns the least values allowed.
type scanner struct {
	lines *textio.Lines
	rest  []byte // of the current line
	err   error
}

func newScanner(r io.Reader, name string) *scanner {
	return &scanner{lines: textio.NewLines(r, name, "")}
}

// more moves to the next word and reports whether there is one.
func (s *scanner) more() bool {
	for s.err == nil {
		s.rest = bytes.TrimSpace(s.rest)
		if len(s.rest) > 0 && s.rest[0] != '#' {
			return true
		}
		if !s.lines.Next() {
			s.rest = nil
			s.err = s.lines.Err()
			break
		}
		s.rest = s.lines.Bytes()
	}
	return false
}

// word returns the next word. For messages, what says what it should be.
func (s *scanner) word(what string) string {
	if !s.more() {
		s.failf("the file ends before %s; is it cut short?", what)
	}
	for word := range bytes.FieldsSeq(s.rest) {
		s.rest = s.rest[len(word):]
		return string(word)
	}
	return ""
}

func (s *scanner) integer(what string, least, most int) int {
	word := s.word(what)
	n, err := strconv.Atoi(word)
	if err != nil || n < least || n > most {
		s.failf("%s is %.40q; want a whole number from %d to %d", what, word, least, most)
		return least
	}
	return n
}

func (s *scanner) potential(what string) float64 {
	word := s.word(what)
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		s.failf("%s is %.40q; want a number that is finite and not negative, such as 0.25 (not its logarithm)", what, word)
		return 0
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(word), "e")
	if x == 0 && strings.ContainsAny(mantissa, "123456789") {
		s.failf("%s is %.40q, too small to tell from 0; scale the table up", what, word)
	}
	return x
}

// upTo yields 0 to n−1, but stops at the first error, so that a huge count in
// a short file costs nothing.
func (s *scanner) upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if s.err != nil || !yield(i) {
				return
			}
		}
	}
}

func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		s.rest = nil
		s.err = s.lines.Errorf(format, args...)
	}
}
