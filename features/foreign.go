package features

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// In CRF++ and Wapiti an attribute's name is the whole line, with each macro
// replaced by its value.

func (s *scanner) crfppLine() {
	switch {
	case strings.TrimSpace(s.text) == "" || s.text[0] == '#':
	case s.text[0] == 'U' || s.text[0] == 'B':
		s.addForeign(s.macros(s.crfppMacro), s.text[0] == 'U', s.text[0] == 'B')
	default:
		s.failf(s.here(), "a CRF++ template starts with U or B; put # before a comment")
	}
}

func (s *scanner) wapitiLine() {
	s.text, _, _ = strings.Cut(s.text, "#")
	s.text = strings.TrimRight(s.text, " \t\r")
	if s.text == "" {
		return
	}
	s.text = lowerASCII(s.text[:1]) + s.text[1:]
	if kind := s.text[0]; kind == 'u' || kind == 'b' || kind == '*' {
		s.addForeign(s.macros(s.wapitiMacro), kind != 'b', kind != 'u')
	} else {
		s.failf(s.here(), "a Wapiti pattern starts with u, b or *; put # before a comment")
	}
}

// addForeign adds a template for single labels, for pairs, or for both.
func (s *scanner) addForeign(t template, single, pair bool) {
	if single {
		s.add(t)
	}
	if !pair {
		return
	}
	if len(t.terms) == 0 { // a bare B
		s.settings.Transitions = true
		return
	}
	t.pair = true
	s.add(t)
}

// macros splits the line at each %, after which macro reads a term.
func (s *scanner) macros(macro func(at position) term) (t template) {
	for len(t.terms) <= maxTerms {
		literal, _, more := strings.Cut(s.rest(), "%")
		t.literals = append(t.literals, literal)
		if !more {
			break
		}
		s.offset += len(literal)
		t.terms = append(t.terms, macro(s.here()))
	}
	return t
}

// closeMacro moves past a "]", but not past the space after it, which is text.
func (s *scanner) closeMacro() { s.take(closePattern, `"]"`) }

var (
	closePattern  = regexp.MustCompile(`^\]`)
	wapitiCommand = regexp.MustCompile(`^%[xXtTmM]\[`)
)

func (s *scanner) crfppMacro(at position) term {
	s.expect("%x[")
	offset := s.integer("a row", 10, -maxOffset, maxOffset)
	s.expect(",")
	column := s.integer("a column", 10, 0, maxColumn)
	s.closeMacro()
	return term{expr: columnExpr(column, at), offset: offset}
}

func (s *scanner) wapitiMacro(at position) (t term) {
	command := s.take(wapitiCommand, "%x[, %t[ or %m[")
	if command == "" {
		return t
	}
	t.absolute = s.accept("@")
	t.offset = s.integer("an offset", 0, -maxOffset, maxOffset)
	s.expect(",")
	t.expr = columnExpr(s.integer("a column", 10, 0, maxColumn), at)
	wrap := func(name string, f func(string) string) {
		t.expr = &expr{name: name + t.name, function: stringFunction(f), argument: t.expr, at: at}
	}
	if kind := lowerASCII(command[1:2]); kind != "x" {
		s.expect(",")
		patternAt := s.here()
		pattern := s.quoted()
		find, err := wapitiRegexp(pattern)
		if err != nil {
			s.failf(patternAt, "%w", err)
		}
		wrap(fmt.Sprintf("%s%q", kind, pattern), func(text string) string {
			match, found := find(text)
			if kind == "t" {
				return fmt.Sprint(found)
			}
			return match
		})
	}
	if command[1] < 'a' { // %X, %T and %M give small letters
		wrap("lower ", lowerASCII)
	}
	s.closeMacro()
	return t
}

func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}

var wapitiClasses = map[string]string{
	"a": "alpha", "d": "digit", "l": "lower", "u": "upper", "p": "punct", "s": "space", "w": "alnum",
}

// wapitiRegexp translates Wapiti's dialect, in which * is lazy and text is
// bytes. Each byte is matched as the character with the same number.
func wapitiRegexp(pattern string) (find func(string) (string, bool), err error) {
	translated := "(?s)"
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '^' && i == 0, c == '$' && i == len(pattern)-1, c == '.', c == '?':
			translated += pattern[i : i+1]
		case c == '*':
			translated += "*?"
		case c == '\\' && i+1 < len(pattern):
			i++
			letter := lowerASCII(pattern[i : i+1])
			switch class, ok := wapitiClasses[letter]; {
			case !ok:
				translated += fmt.Sprintf(`\x%02x`, pattern[i])
			case letter[0] == pattern[i]:
				translated += "[[:" + class + ":]]"
			default:
				translated += "[[:^" + class + ":]]"
			}
		default:
			translated += fmt.Sprintf(`\x%02x`, c)
		}
	}
	re, err := regexp.Compile(translated)
	if err != nil {
		return nil, fmt.Errorf("bad regular expression %q: ? and * must follow a character or a class", pattern)
	}
	return func(text string) (string, bool) {
		wide := make([]byte, 0, 2*len(text))
		for i := range len(text) {
			wide = utf8.AppendRune(wide, rune(text[i]))
		}
		span := re.FindIndex(wide)
		if span == nil {
			return "", false
		}
		return text[utf8.RuneCount(wide[:span[0]]):utf8.RuneCount(wide[:span[1]])], true
	}, nil
}

// outside returns what a dialect sees at a distance before (negative) or after the sentence.
func (d Dialect) outside(distance int) string {
	switch {
	case d == CRFPP:
		return fmt.Sprintf("_B%+d", distance)
	case d == Wapiti && max(distance, -distance) < wapitiReach:
		return fmt.Sprintf("_x%+d", distance)
	case d == Wapiti && distance < 0:
		return "_x-#"
	case d == Wapiti:
		return "_x+#"
	case distance < 0:
		return "<s>"
	}
	return "</s>"
}

// wapitiReach is the distance from which Wapiti's outside is all alike.
const wapitiReach = 5
