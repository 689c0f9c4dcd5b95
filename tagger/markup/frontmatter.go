package markup

import (
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// frontMatter gives the runs of a byte-order mark and of front matter in YAML
// or TOML, if the source starts with them, and returns their length.
func (p *page) frontMatter(source string) int {
	body := strings.TrimPrefix(source, "\ufeff")
	mark := len(source) - len(body)
	p.syntax(source[:mark])
	n, start, fence := 0, 0, ""
	for raw := range strings.Lines(body) {
		switch line := strings.TrimRight(raw, whiteSpace); {
		case fence == "" && (line == "---" || line == "+++"):
			fence, start = line, len(raw)
		case fence == "":
			return mark
		case line == fence || line == "..." && fence == "---":
			p.syntax(body[:start])
			s := settings{page: p, source: body[start:n], isTOML: fence == "+++"}
			s.read()
			p.syntax(raw)
			return mark + n + len(raw)
		case fence == "---" && line != "" && !strings.Contains(line, ":") && !strings.ContainsAny(line[:1], " \t#-[]{}"):
			return mark // prose between two rules
		}
		n += len(raw)
	}
	return mark
}

// settings cuts YAML or TOML into keys, values and comments. It checks nothing,
// and hides whatever it does not know as a value.
type settings struct {
	*page
	source string
	isTOML bool
	at     int
	key    string // the last, which names the values after it
	depth  int    // of brackets
	line   int    // where the current one starts
}

func (s *settings) read() {
	for s.at < len(s.source) {
		rest := s.source[s.at:]
		switch c := rest[0]; {
		case c == '\n':
			s.pass(1)
			s.line = s.at
		case isSpace(c), c == ',', c == '=', (c == '-' || c == ':' || c == '?') && (len(rest) == 1 || isSpace(rest[1])), c == ':' && s.depth > 0:
			s.pass(1)
		case c == '[' || c == '{':
			s.depth++
			s.pass(1)
		case c == ']' || c == '}':
			s.depth = max(0, s.depth-1)
			s.pass(1)
		case c == '#':
			s.pass(1)
			s.value(find(s.source, s.at, "\r\n"), "", "", verbatim)
		case c == '"' || c == '\'':
			s.quoted()
		case (c == '|' || c == '>') && !s.isTOML:
			s.blockScalar()
		default:
			s.bare()
		}
	}
}

func (s *settings) pass(n int) {
	s.syntax(s.source[s.at : s.at+n])
	s.at += n
}

func (s *settings) value(end int, name, brackets string, d decoder) {
	s.brackets = brackets
	s.hide(s.source[s.at:end], name, d)
	s.brackets = ""
	s.at = end
}

// endsKey reports whether what ends at i is a key.
func (s *settings) endsKey(i int) bool {
	i = skip(s.source, i, " \t")
	return chars.ByteAt(s.source, i) == ':' && !s.isTOML || chars.ByteAt(s.source, i) == '=' && s.isTOML
}

func (s *settings) quoted() {
	quote := s.source[s.at : s.at+1]
	if s.isTOML && strings.HasPrefix(s.source[s.at:], strings.Repeat(quote, 3)) {
		quote = strings.Repeat(quote, 3)
	}
	s.pass(len(quote))
	d := doubledQuotes
	if quote[0] == '"' {
		d = backslashes
	} else if s.isTOML {
		d = verbatim
	}
	end := s.at
	for end < len(s.source) {
		n, _ := d(s.source, end)
		if n == 0 && strings.HasPrefix(s.source[end:], quote) {
			break
		}
		end += max(n, 1)
	}
	closed := min(end+len(quote), len(s.source))
	name := s.key
	if s.endsKey(closed) {
		name, s.key = "", s.source[s.at:end]
	}
	s.value(end, name, "", d)
	s.pass(closed - end)
}

func doubledQuotes(source string, i int) (int, string) {
	if strings.HasPrefix(source[i:], "''") {
		return 2, "'"
	}
	return 0, ""
}

func backslashes(source string, i int) (int, string) {
	if source[i] != '\\' || i+1 == len(source) {
		return 0, ""
	}
	r, _, rest, err := strconv.UnquoteChar(source[i:], '"')
	if err != nil {
		return 2, " "
	}
	return len(source) - i - len(rest), string(r)
}

// blockScalar reads the lines that are indented further than that of a "|" or ">".
func (s *settings) blockScalar() {
	indent := skip(s.source, s.line, " ") - s.line
	s.pass(skip(s.source, s.at, "|>+-0123456789") - s.at)
	end := find(s.source, s.at, "\n")
	for end < len(s.source) {
		next := find(s.source, end+1, "\n")
		if line := s.source[end+1 : next]; !isBlank(line) && skip(line, 0, " ") <= indent {
			break
		}
		end = next
	}
	s.value(end, s.key, "", verbatim)
}

// bare reads a key or a value that has no quotes.
func (s *settings) bare() {
	end := s.at + 1
	for end < len(s.source) && !s.endsBare(end) {
		end++
	}
	text := strings.TrimRight(s.source[s.at:end], " \t")
	end = s.at + len(text)
	isKey := s.endsKey(end)
	if isKey {
		s.key = text
	}
	switch {
	case text == "true", text == "false", text == "null", isKey && s.isTOML, isKey && !strings.ContainsAny(text, " @") && text[0] >= 'a':
		s.pass(len(text))
	case isKey:
		s.value(end, "", parentheses, verbatim)
	case s.isTOML: // a number or a date, which becomes a string as a whole
		s.value(end, s.key, quotedBrackets, func(string, int) (int, string) { return len(text), text + " " })
	default:
		s.value(end, s.key, parentheses, verbatim)
	}
}

func (s *settings) endsBare(i int) bool {
	switch s.source[i] {
	case '\r', '\n':
		return true
	case '#':
		return isSpace(s.source[i-1])
	case ':':
		return !s.isTOML && isSpace(chars.ByteAt(s.source, i+1))
	case '=':
		return s.isTOML
	case ',', ']', '}':
		return s.depth > 0
	}
	return false
}
