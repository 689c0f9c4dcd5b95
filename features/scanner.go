package features

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner reads one line of a template file. After the first fault it is at
// the end of the line, so parsers need not check at each step.
type scanner struct {
	*Templates
	text   string
	line   int
	offset int
	err    error
}

func (s *scanner) rest() string { return s.text[s.offset:] }

func (s *scanner) here() position {
	return position{s.line, utf8.RuneCountInString(s.text[:s.offset]) + 1}
}

func (s *scanner) failf(at position, format string, args ...any) {
	if s.err == nil {
		s.err, s.offset = s.errorf(at, format, args...), len(s.text)
	}
}

// want reports that something else stands where what should.
func (s *scanner) want(what string) {
	found := "the end of the line"
	if rest := strings.TrimSpace(s.rest()); rest != "" {
		found = fmt.Sprintf("%.12q", rest)
	}
	s.failf(s.here(), "want %s, found %s", what, found)
}

func (s *scanner) skipSpace() {
	s.offset = len(s.text) - len(strings.TrimLeftFunc(s.rest(), unicode.IsSpace))
}

// accept moves past text, and any space around it, if it comes next.
func (s *scanner) accept(text string) bool {
	s.skipSpace()
	if !strings.HasPrefix(s.rest(), text) {
		return false
	}
	s.offset += len(text)
	s.skipSpace()
	return true
}

func (s *scanner) expect(text string) {
	if !s.accept(text) {
		s.want(strconv.Quote(text))
	}
}

// take moves past a match of a pattern that starts with ^.
func (s *scanner) take(pattern *regexp.Regexp, what string) string {
	s.skipSpace()
	match := pattern.FindString(s.rest())
	s.offset += len(match)
	if match == "" {
		s.want(what)
	}
	return match
}

var integerPattern = regexp.MustCompile(`^[-+]?[0-9]+`)

// integer reads a number from low to high, in a base that may be 0 for C's rules.
func (s *scanner) integer(what string, base, low, high int) int {
	at := s.here()
	text := s.take(integerPattern, what)
	n, err := strconv.ParseInt(text, base, 32)
	if err != nil || int(n) < low || int(n) > high {
		s.failf(at, "%s is %s; give one from %d to %d", what, text, low, high)
		return low
	}
	return int(n)
}

var quotedPattern = regexp.MustCompile(`^"(\\.|[^"\\])*"`)

// quoted reads text in double quotes. Backslashes stay, for regular expressions.
func (s *scanner) quoted() string {
	text := s.take(quotedPattern, "text in double quotes")
	if text == "" {
		return ""
	}
	return text[1 : len(text)-1]
}

// add adds a template of this line.
func (s *scanner) add(t template) {
	t.line = s.line
	switch {
	case len(s.list) == maxTemplates:
		s.failf(position{s.line, 1}, "there are more than %d templates; narrow the ranges", maxTemplates)
	case len(t.terms) > maxTerms:
		s.failf(position{s.line, 1}, "this template has more than %d parts; split it", maxTerms)
	case s.err == nil:
		s.list = append(s.list, t)
	}
}
