package redact

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A modelBatch is passages that the model reads at once, as paragraphs. That is
// quicker for short ones, and lets it see the rest of a record.
type modelBatch struct {
	text    []byte
	members []batchMember
}

type batchMember struct {
	*passage
	from, to int // the range of its text that is read
	at       int // where that is in the batch
}

// modelMargin is how much the model reads beyond a chunk's own text. It looks at few words.
const modelMargin = 512

func (b *modelBatch) add(part *part, p *passage) {
	from, to := max(0, p.textOffset(part.OwnStart)-modelMargin), min(len(p.text), p.textOffset(part.OwnEnd)+modelMargin)
	for from > 0 && !utf8.RuneStart(p.text[from]) {
		from--
	}
	m := batchMember{p, from, to, len(b.text)}
	b.members, b.text = append(b.members, m), append(appendAsProse(b.text, p.text[from:to]), "\n\n"...)
	for _, s := range p.spans { // an address that touches Chinese would be one word with it
		if s.Origin == byPattern && s.Type != person && (isUnspaced(lastRune(p.text[:s.Start])) || isUnspaced(firstRune(p.text[s.End:]))) {
			for i := max(from, s.Start); i < min(to, s.End); i++ {
				b.text[m.at+i-from] = ' '
			}
		}
	}
}

// appendAsProse appends a text with the punctuation of prose in place of that
// of logs and tables, which would make one word of "user=Ann". Offsets stay as they are.
func appendAsProse(dst []byte, text string) []byte {
	for i := range len(text) {
		switch c := text[i]; {
		case c == '=':
			dst = append(dst, ':')
		case c == '@' && unicode.IsUpper(firstRune(text[i+1:])) && !isLetter(lastRune(text[:i])),
			c == '+' && i > 0 && (text[i-1] == '+' || isWordRune(lastRune(text[:i]))): // in a query, or between the fields of EDIFACT
			dst = append(dst, ' ')
		case (c <= '&' || c == '|') && endsCell(text, i):
			dst = append(dst, ';')
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// endsCell reports whether a cell, or a value in a query, ends at an offset.
func endsCell(text string, at int) bool {
	switch rest := text[at:]; rest[0] {
	case '\t', ' ':
		return at > 0 && text[at-1] > ' ' && (rest[0] == '\t' || strings.HasPrefix(rest, "   ") && !strings.ContainsRune(".,:", rune(text[at-1])))
	case '&':
		return strings.HasPrefix(strings.TrimLeftFunc(rest[1:], isKeyRune), "=")
	}
	return text[at] == '|'
}

// run gives the model's spans to the passages, and empties the batch.
func (b *modelBatch) run(ctx context.Context, e *Engine) error {
	if len(b.members) == 0 {
		return ctx.Err()
	}
	spans, err := e.Model(ctx, string(b.text))
	if err != nil {
		return err
	}
	slices.SortStableFunc(spans, byStart)
	for _, m := range b.members {
		for done := 0; len(spans) > 0 && spans[0].Start < m.at+m.to-m.from; spans = spans[1:] {
			s := Span{max(0, spans[0].Start-m.at) + m.from, min(m.to, spans[0].End-m.at+m.from), spans[0].Type, byModel}
			s.Start, s.End = wholeWords(m.text, min(done, s.Start), s.Start, s.End)
			for _, cell := range splitByCell(m.text, s) {
				if !e.isHarmless(m.text, cell) {
					m.spans = append(m.spans, cell)
				}
			}
			done = s.End
		}
	}
	b.text, b.members = b.text[:0], b.members[:0]
	return ctx.Err()
}

// splitByCell cuts a span where cells end, around the keys of key=value, and
// between the lines of a list of people. So two names do not become one.
func splitByCell(text string, s Span) (cells []Span) {
	first, rest, _ := strings.Cut(text[s.Start:s.End], "\n")
	isList := s.Type == person && rest != "" && len(strings.Fields(first)) > 1 && len(strings.Fields(rest)) > 1
	for start, at := s.Start, s.Start; at <= s.End; at++ {
		endsKey := s.Type != secret && strings.HasPrefix(text[at:], "=")
		if at < s.End && !endsKey && !endsCell(text, at) && (!isList || text[at] != '\n') {
			continue
		}
		cell, end := s, at
		if key := start + len(strings.TrimRightFunc(text[start:at], isKeyRune)); endsKey && unicode.IsLower(firstRune(text[key:at])) {
			end = key
		}
		if cell.Start, cell.End = trimRange(text, start, end, " \r\n"); cell.Start < cell.End {
			cells = append(cells, cell)
		}
		start = at + 1
	}
	return cells
}

// isHarmless reports whether a span is what the model is apt to mistake outside
// prose: a count, a key such as "IBAN", or the name of a file such as "Report.pdf".
func (e *Engine) isHarmless(text string, s Span) bool {
	const maxKeyBytes, nearby = 8, 8
	value := text[s.Start:s.End]
	if (s.Type == date || s.Type == "TIME") && len(prefixOf(value, isDigit)) == len(value) {
		isYear := len(value) == 4 && "1800" <= value && value < "2100"
		before := keyWords(text[max(0, s.Start-nearby):s.Start])
		isIntroduced := slices.ContainsFunc(before, func(word string) bool { return beforeTimes[word] })
		return !isYear && !isIntroduced && !isUnspaced(firstRune(text[s.End:]))
	}
	isKey := strings.HasPrefix(text[s.End:], ":") && len(prefixOf(value, isKeyRune)) == len(value) && countDigits(value) == 0
	if isKey || len(value) <= maxKeyBytes && len(prefixOf(value, isLetter)) == len(value) {
		return s.Type != person && evidenceOf(value).typ != ""
	}
	if s.Type == id {
		return isRowNumber(text, s.Start, s.End)
	}
	stem, extension, _ := strings.Cut(value, ".")
	return extensions[extension] && e.isOrdinary(strings.ToLower(stem))
}

// beforeTimes show that a bare number is an age, a day or an hour.
var beforeTimes = setOf("age aged ages on at")

var extensions = setOf("csv doc docx gif go htm html jpeg jpg js json log md pdf png ppt pptx py sql txt xls xlsx xml yaml zip")
