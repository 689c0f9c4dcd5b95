package mail

import (
	"errors"
	"fmt"
	"io"
	"mime"
	"net/url"
	"strings"

	"github.com/chaintag/chaintag/internal/lazy"
)

// A field is one line of a header, with the lines that continue it.
type field struct {
	name  string // in small letters
	value string // unfolded and in UTF-8, but with its encoded words
	raw   string
}

type header []field

func (h header) get(name string) string {
	for _, f := range h {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func isField(line string) bool {
	name, _, ok := strings.Cut(line, ":")
	name = strings.TrimRight(name, " \t")
	return ok && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
}

var errBareCR = errors.New("lines of the header end in CR alone; save the file with LF or CRLF")

// readHeader reads the header that raw starts with, if any, and returns the rest.
func (ps *parser) readHeader(p *part, raw string) (string, error) {
	for isField(firstLine(raw)) {
		ps.fields++
		if ps.fields > maxFields {
			return "", fmt.Errorf("the message has more than %d header fields", maxFields)
		}
		n := len(firstLine(raw))
		for n < len(raw) && (raw[n] == ' ' || raw[n] == '\t') {
			n += len(firstLine(raw[n:]))
		}
		name, value, _ := strings.Cut(raw[:n], ":")
		value = strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", ""), "\n", ""))
		if strings.Contains(value, "\r") {
			return "", errBareCR
		}
		value, _, err := toUTF8(value, "", ps.fallback)
		if err != nil {
			return "", err
		}
		p.header = append(p.header, field{strings.ToLower(strings.TrimSpace(name)), value, raw[:n]})
		raw = raw[n:]
	}
	if line := firstLine(raw); len(p.header) > 0 && line != "" && !isEmptyLine(line) {
		return "", fmt.Errorf("the line below the field %.40q is not a field; indent it, or put an empty line above it if it starts the body",
			p.header[len(p.header)-1].name)
	}
	return raw, nil
}

var encodedWord = lazy.Regexp(`=\?[^?\s]+\?([bBqQ])\?[^?]*\?=`)

// decodeWords undoes the encoded words (RFC 2047) of a value. If it cannot, it
// returns the value and false.
func decodeWords(value string) (string, bool) {
	if !strings.Contains(value, "=?") {
		return value, true
	}
	decoder := mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
		content, _ := io.ReadAll(r) // of memory
		charset, _, _ = strings.Cut(charset, "*")
		text, _, err := toUTF8(string(content), charset, "windows-1252")
		return strings.NewReader(text), err
	}}
	text, err := decoder.DecodeHeader(value)
	if err != nil || encodedWord().MatchString(text) {
		return value, false
	}
	return text, true
}

var parameter = lazy.Regexp(`([^=;\s*"]+)(\*\d+)?(\*)?\s*=\s*(` + quotedString + `|[^;]*)`)

const quotedString = `"(?:[^"\\]|\\.)*"`

// parameters parses a value such as `text/plain; name="a.txt"`. It takes what
// mime.ParseMediaType refuses or drops: bare spaces, and charsets other than
// UTF-8 in the form of RFC 2231.
func parameters(value, fallback string) (kind string, params map[string]string) {
	end := strings.IndexAny(value+";", "; \t(")
	pieces, charsets := map[string][]string{}, map[string]string{}
	for _, m := range parameter().FindAllStringSubmatch(value[end:], 1000) {
		name, isContinued, isEscaped, text := strings.ToLower(m[1]), m[2] != "", m[3] != "", unquote(strings.TrimSpace(m[4]))
		if !isContinued {
			pieces[name] = nil
		}
		if labels := strings.SplitN(text, "'", 3); isEscaped && len(labels) == 3 && pieces[name] == nil {
			charsets[name], text = labels[0], labels[2]
		}
		if unescaped, err := url.PathUnescape(text); isEscaped && err == nil {
			text = unescaped
		}
		pieces[name] = append(pieces[name], text)
	}
	params = map[string]string{}
	for name := range pieces {
		params[name] = strings.Join(pieces[name], "")
		if text, _, err := toUTF8(params[name], charsets[name], fallback); err == nil {
			params[name] = text
		}
	}
	if charset, _, hasMore := strings.Cut(params["charset"], " "); hasMore { // such as a comment
		params["charset"] = strings.Trim(charset, `"`)
	}
	return strings.ToLower(value[:end]), params
}

var quotedPair = lazy.Regexp(`\\(.)`)

func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
		return s
	}
	return quotedPair().ReplaceAllString(s[1:len(s)-1], "$1")
}

func quote(s string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) + `"`
}
