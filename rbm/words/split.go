package words

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/segment"
	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/wordfold"
)

// maxPiece is the most of one line that is held at a time.
const maxPiece = 1 << 16

// scanPieces is a bufio.SplitFunc for lines, which keep their ends. It cuts a
// long line after a space, or failing that between two characters.
func scanPieces(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	window := data[:min(len(data), maxPiece)]
	end := bytes.IndexAny(window, "\r\n") + 1
	switch {
	case end > 0 && data[end-1] == '\r' && end == len(data) && !atEOF:
		return 0, nil, nil // LF may follow
	case end > 0 && bytes.HasPrefix(data[end-1:], []byte("\r\n")):
		end++
	case end > 0:
	case len(data) > maxPiece:
		if end = bytes.LastIndexByte(window, ' ') + 1; end == 0 {
			for end = maxPiece; end > maxPiece-utf8.UTFMax && !utf8.RuneStart(data[end]); {
				end--
			}
		}
	case atEOF && len(data) > 0:
		end = len(data)
	default:
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// isBreak reports whether a line parts paragraphs: it is blank, or the markup
// that WikiExtractor puts around an article.
func isBreak(line string) bool {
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

// appendWords cuts a valid field much as treebanks do: at Unicode's word
// boundaries and around clitics, but not inside abbreviations or rows of dots.
func appendWords(words []string, field string) []string {
	if isOneWord(field) {
		return append(words, field)
	}
	first := len(words)
	segmenter := segment.NewWordSegmenterDirect([]byte(field))
	for segmenter.Segment() {
		part := field[:len(segmenter.Bytes())]
		field = field[len(part):]
		if last := len(words) - 1; last >= first && continues(words[last], part) {
			words[last] += part
		} else if at := cliticBoundary(part); at > 0 {
			words = append(words, part[:at], part[at:])
		} else {
			words = append(words, part)
		}
	}
	return words
}

// isOneWord also keeps whole the words of Chinese or Thai that has been given spaces.
func isOneWord(field string) bool {
	if strings.HasPrefix(field, "http://") || strings.HasPrefix(field, "https://") || slices.Contains(clitics, field) {
		return true
	}
	return len(field) <= 36 && !strings.ContainsFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

var abbreviations = strings.Fields(`Apr Aug Ave Bros Capt Co Col Corp Dec Dr Feb Gen Gov Inc Jan Jr Lt Ltd
	Mr Mrs Ms Mt Nov Oct Prof Rep Rev Sen Sept Sgt Sr St etc vs`)

// continues reports whether part belongs to the word just before it.
func continues(word, part string) bool {
	if len(part) != 1 || len(word) > 16 {
		return false
	}
	if strings.Contains(".-!?*=", part) && strings.Trim(word, part) == "" {
		return true
	}
	if part != "." {
		return false
	}
	last, size := utf8.DecodeLastRuneInString(word)
	rest := word[:len(word)-size]
	return rest == "" && unicode.IsUpper(last) || strings.HasSuffix(rest, ".") && unicode.IsLetter(last) ||
		slices.Contains(abbreviations, word)
}

var clitics = []string{"'s", "n't", "'re", "'ve", "'ll", "'d", "'m"}

// cliticBoundary returns where to cut words like "don't" and "l'eau", or 0.
func cliticBoundary(word string) int {
	apostrophe := strings.IndexByte(word, '\'')
	if apostrophe < 0 {
		return 0
	}
	for _, clitic := range clitics {
		if at := len(word) - len(clitic); at > 0 && strings.EqualFold(word[at:], clitic) {
			return at
		}
	}
	if apostrophe <= 4 && word[0] != 'O' && word[0] != 'o' && apostrophe+1 < len(word) {
		if next, _ := utf8.DecodeRuneInString(word[apostrophe+1:]); strings.ContainsRune("aàâeéèêiîoôuyh", unicode.ToLower(next)) {
			return apostrophe + 1 // elision
		}
	}
	return 0
}
