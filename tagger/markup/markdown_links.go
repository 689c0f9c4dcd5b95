package markup

import (
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// Limits that other parsers share, and that keep failed attempts short.
const (
	maxLabel       = 1000
	maxParentheses = 32
)

// labelKey makes the spellings of one label alike.
func labelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}

// closing returns where the first closer from i on is, unless it is escaped.
// It fails at any of the forbidden bytes.
func closing(text string, i int, closer byte, forbidden string) (end int, ok bool) {
	for ; i < len(text) && text[i] != closer; i++ {
		if isEscape(text, i) {
			i++
		} else if strings.IndexByte(forbidden, text[i]) >= 0 {
			return i, false
		}
	}
	return i, i < len(text)
}

// parseLabel returns the inside of the "[label]" at i.
func parseLabel(text string, i int) (inside span, ok bool) {
	if chars.ByteAt(text, i) != '[' {
		return span{}, false
	}
	end, ok := closing(text[:min(len(text), i+1+maxLabel)], i+1, ']', "[")
	return span{i + 1, end}, ok
}

// footnoteLength measures the "[^label]" that text starts with, if it does.
func footnoteLength(text string) int {
	inside, ok := parseLabel(text, 0)
	if !ok || inside.end < len("[^a") || text[1] != '^' || strings.ContainsAny(text[:inside.end], whiteSpace) {
		return 0
	}
	return inside.end + 1
}

// A link is where a destination and a title are, without their delimiters.
type link struct {
	destination, title span
	end                int
}

func (d *document) paintLink(l link, offset int) {
	d.paint(offset+l.destination.start, offset+l.destination.end, target)
	d.paint(offset+l.title.start, offset+l.title.end, target)
}

func parseDestination(text string, i int) (l link, ok bool) {
	if chars.ByteAt(text, i) == '<' {
		end, ok := closing(text, i+1, '>', "<\r\n")
		return link{destination: span{i + 1, end}, end: end + 1}, ok
	}
	end, depth := i, 0
	for ; end < len(text) && text[end] > ' ' && depth <= maxParentheses && (depth > 0 || text[end] != ')'); end++ {
		switch {
		case isEscape(text, end):
			end++
		case text[end] == '(':
			depth++
		case text[end] == ')':
			depth--
		}
	}
	return link{destination: span{i, end}, end: end}, depth == 0
}

// withTitle returns the link with the title that follows it, if one does.
func (l link) withTitle(text string) link {
	i := skip(text, l.end, whiteSpace)
	kind := strings.IndexByte(`"'(`, chars.ByteAt(text, i))
	if i == l.end || kind < 0 {
		return l
	}
	if end, ok := closing(text, i+1, `"')`[kind], text[i:i+1]); ok {
		l.title, l.end = span{i + 1, end}, end+1
	}
	return l
}

// parseInlineLink reads `(destination "title")` at i.
func parseInlineLink(text string, i int) (l link, ok bool) {
	if chars.ByteAt(text, i) != '(' {
		return l, false
	}
	if l, ok = parseDestination(text, skip(text, i+1, whiteSpace)); !ok {
		return l, false
	}
	l = l.withTitle(text)
	l.end = skip(text, l.end, whiteSpace) + 1
	return l, chars.ByteAt(text, l.end-1) == ')'
}

// parseDefinitionTail reads `: destination "title"` at i, up to the end of a line.
func parseDefinitionTail(text string, i int) (l link, ok bool) {
	if chars.ByteAt(text, i) != ':' {
		return l, false
	}
	start := skip(text, i+1, whiteSpace)
	if l, ok = parseDestination(text, start); !ok || l.end == start {
		return l, false
	}
	for _, l := range []link{l.withTitle(text), l} {
		if end := skip(text, l.end, " \t"); end == len(text) || text[end] == '\r' || text[end] == '\n' {
			return l, true
		}
	}
	return l, false
}

// definitions reads those of links that a paragraph at some offset starts with,
// and returns their length.
func (d *document) definitions(paragraph string, offset int) (n int) {
	for {
		name, ok := parseLabel(paragraph, n)
		if !ok || isBlank(paragraph[name.start:name.end]) {
			return n
		}
		l, ok := parseDefinitionTail(paragraph, name.end+1)
		if !ok {
			return n
		}
		d.labels[labelKey(paragraph[name.start:name.end])] = true
		d.paint(offset+name.start, offset+name.end, label)
		d.paintLink(l, offset)
		n = skip(paragraph, l.end, whiteSpace)
	}
}
