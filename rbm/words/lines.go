package words

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/wordfold"
)

// maxLineBytes is the most of one line that is held at a time.
const maxLineBytes = 1 << 16

// scanLines is a bufio.SplitFunc for lines, which keep their ends. A line that
// is too long comes in several parts.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data[:min(len(data), maxLineBytes)], "\r\n") + 1
	switch {
	case end > 0 && data[end-1] == '\r' && end == len(data) && !atEOF:
		return 0, nil, nil // LF may follow
	case end > 0 && bytes.HasPrefix(data[end-1:], []byte("\r\n")):
		end++
	case end > 0:
	case len(data) > maxLineBytes:
		end = cutLongLine(data)
	case atEOF && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// cutLongLine returns where to cut a line of more than maxLineBytes: after a
// space, or failing that between two characters.
func cutLongLine(line []byte) int {
	if space := bytes.LastIndexByte(line[:maxLineBytes], ' '); space >= 0 {
		return space + 1
	}
	end := maxLineBytes
	for end > maxLineBytes-utf8.UTFMax && !utf8.RuneStart(line[end]) {
		end--
	}
	return end
}

// isParagraphBreak reports whether a line parts paragraphs: it is blank, or the markup
// that WikiExtractor puts around an article.
func isParagraphBreak(line string) bool {
	line = strings.TrimFunc(line, isSpace)
	return line == "" || line == "</doc>" || strings.HasPrefix(line, "<doc ")
}

func isSpace(r rune) bool {
	return r <= ' ' || r >= 0x7f && (unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B')
}

var htmlEscape = regexp.MustCompile(`&(amp;)?#?\w{2,8};`)

// fields returns the stretches between spaces, folded and in NFC.
func fields(line string, tokenized bool) []string {
	if !tokenized && strings.Contains(line, "&") {
		line = htmlEscape.ReplaceAllStringFunc(line, func(escape string) string {
			return html.UnescapeString(html.UnescapeString(escape))
		})
	}
	return strings.FieldsFunc(string(wordfold.Append(nil, norm.NFC.String(line))), isSpace)
}
