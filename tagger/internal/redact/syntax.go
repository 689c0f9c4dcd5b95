package redact

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/align"
)

// A Syntax is the way in which a file quotes a value.
type Syntax int

// The syntaxes.
const (
	Verbatim Syntax = iota
	JSON
	CSV
)

// unquote returns the value that a text stands for. The runs are nil if that is the text.
func (s Syntax) unquote(text string) (string, align.Runs) {
	if s == Verbatim || !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	return rewrite(text, func(_ string, at int) (string, int) {
		switch {
		case s == JSON && text[at] == '\\':
			return backslashEscape(text[at:])
		case s == CSV && at > 0 && strings.HasPrefix(text[at:], `""`):
			return `"`, 2
		case text[at] == '"':
			return "", 1
		}
		return "", 0
	})
}

// escape returns a value as it is written between quotes.
func (s Syntax) escape(value string) string {
	switch {
	case s == Verbatim || !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }):
		return value
	case s == CSV:
		return strings.ReplaceAll(value, `"`, `""`)
	}
	quoted, _ := json.Marshal(value) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}

// A cellWriter follows the cells of a table as they are written, to put quotes
// around one that gets a value which needs them.
type cellWriter struct {
	separator   byte // the first that the table has
	start       int  // of the cell, in the output
	inQuotes    bool
	needsQuotes bool
}

func (c *cellWriter) beginLine(line string, at int) {
	if i := strings.IndexAny(line, ",;\t"); c.separator == 0 && i >= 0 {
		c.separator = line[i]
	}
	c.start = at
}

func (c *cellWriter) appendSource(out []byte, text string) []byte {
	for _, b := range []byte(text) {
		if b == '"' && !c.needsQuotes {
			c.inQuotes = !c.inQuotes
		}
		if !c.inQuotes && (b == c.separator || b == '\r' || b == '\n') {
			out = c.endCell(out)
			c.start = len(out) + 1
		}
		out = append(out, b)
	}
	return out
}

func (c *cellWriter) appendValue(out []byte, value string) []byte {
	if c.inQuotes {
		return append(out, CSV.escape(value)...)
	}
	c.needsQuotes = c.needsQuotes || strings.ContainsAny(value, "\"\r\n"+string(rune(cmp.Or(c.separator, ','))))
	return append(out, value...)
}

func (c *cellWriter) endCell(out []byte) []byte {
	if !c.needsQuotes {
		return out
	}
	c.needsQuotes = false
	return append(out[:c.start], `"`+CSV.escape(string(out[c.start:]))+`"`...)
}
