package redact

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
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
		if s.Origin == byPattern && s.Type != person && (chars.IsUnspaced(chars.Last(p.text[:s.Start])) || chars.IsUnspaced(chars.First(p.text[s.End:]))) {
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
		case c == '@' && unicode.IsUpper(chars.First(text[i+1:])) && !isLetter(chars.Last(text[:i])),
			c == '+' && i > 0 && (text[i-1] == '+' || isWordRune(chars.Last(text[:i]))),     // in a query, or between the fields of EDIFACT
			c == '*' && isLetter(chars.Last(text[:i])) && isLetter(chars.First(text[i+1:])): // or of X12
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
		var syntax []Span
		for done := 0; len(spans) > 0 && spans[0].Start < m.at+m.to-m.from; spans = spans[1:] {
			if done == 0 {
				syntax = m.syntax()
			}
			s := Span{max(0, spans[0].Start-m.at) + m.from, min(m.to, spans[0].End-m.at+m.from), spans[0].Type, byModel}
			s.Start, s.End = wholeWords(m.text, min(done, s.Start), s.Start, s.End)
			for _, cell := range splitByCell(m.text, s, syntax) {
				cell = withoutCommand(m.text, cell)
				if cell.Start < cell.End && !e.isHarmless(m.text, cell) {
					m.spans = append(m.spans, cell)
				}
			}
			done = s.End
		}
	}
	b.text, b.members = b.text[:0], b.members[:0]
	return ctx.Err()
}

// splitByCell cuts a span around syntax, where cells end, and between
// the lines of settings or of a list of people. So two values do not become one.
func splitByCell(text string, s Span, syntax []Span) (cells []Span) {
	first, rest, _ := strings.Cut(text[s.Start:s.End], "\n")
	isList := rest != "" && (chars.Last(text[:s.Start]) == '=' || s.Type == person && len(strings.Fields(first)) > 1 && len(strings.Fields(rest)) > 1)
	hasSyntax := overlapping(syntax, s) >= 0
	for start, at := s.Start, s.Start; at <= s.End; at++ {
		isSyntax := hasSyntax && overlapping(syntax, Span{Start: at, End: at + 1}) >= 0
		if at < s.End && !isSyntax && !endsCell(text, at) && (!isList || text[at] != '\n') {
			continue
		}
		cell := s
		if cell.Start, cell.End = trimRange(text, start, at, " \r\n"); strings.ContainsFunc(text[cell.Start:cell.End], isWordRune) {
			cells = append(cells, cell)
		}
		start = at + 1
	}
	return cells
}

// syntax returns what programs write around data, and the model is apt to take for a part of it:
// timestamps, tags, keys, options of commands, names of exceptions, and the gap before a web address.
func (p *passage) syntax() (syntax []Span) {
	const reach = 256
	text := p.text
	for _, s := range p.spans {
		if s.Type == url && unicode.IsSpace(chars.Last(text[:s.Start])) {
			syntax = append(syntax, Span{Start: s.Start - 1, End: s.Start})
		}
	}
	for start, end := range patterns.Timestamps(text) {
		syntax = append(syntax, Span{Start: start, End: end})
	}
	for at, c := range []byte(text) {
		if c != '=' && c != ':' && c != '<' && c != '-' && c != 'E' {
			continue
		}
		before, after := text[max(0, at-reach):at], text[at+1:min(len(text), at+reach)]
		start, end := at, at
		switch key := before[len(strings.TrimRightFunc(before, isKeyRune)):]; c {
		case '=':
			isWord := countDigits(key) == 0 && (strings.ToLower(key) == key || strings.Contains(key, "_"))
			if isWord && !strings.HasPrefix(after, "=") || IsEvidence(key) {
				start, end = at-len(key), at+1
			}
		case ':':
			if strings.Contains(key, "_") && IsEvidence(key) {
				start, end = at-len(key), at+1
			}
		case '<':
			name := prefixOf(strings.TrimPrefix(after, "/"), func(r rune) bool { return isKeyRune(r) || r == ':' })
			isTag := chars.First(after) == '/' || strings.Contains(after, "</"+name+">") || strings.HasPrefix(strings.TrimSpace(after[len(name):]), "><")
			if name != "" && isTag {
				end = at + 1 + strings.Index(after, name) + len(name)
				end += len(prefixOf(text[end:], func(r rune) bool { return r == '>' }))
			}
		case '-':
			if option := prefixOf(after, isKeyRune); chars.Last(before) == ' ' && (len(option) == 1 && isLetter(rune(option[0])) || chars.First(option) == '-' && strings.ToLower(option) == option) {
				end = at + 1 + len(option)
			}
		case 'E':
			if kind := prefixOf(after, isWordRune); (kind == "xception" || kind == "rror") && unicode.IsUpper(chars.First(key)) {
				start, end = at-len(key), at+1+len(kind)
			}
		}
		if start < end {
			syntax = append(syntax, Span{Start: start, End: end})
		}
	}
	return merge(syntax)
}

// commands are those of a shell that are no ordinary words, so the model takes them for names.
var commands = setOf(`apt awk chmod chown cron crontab dpkg grep httpd journalctl kubectl mkdir mysql mysqld mysqldump nginx npm psql
	rsync scp sftp ssh sshd sudo systemctl systemd wget`)

// withoutCommand takes a prompt and commands off the start of a span. A secret may be any word.
func withoutCommand(text string, s Span) Span {
	for s.Type != secret {
		word, rest, _ := strings.Cut(strings.TrimPrefix(text[s.Start:s.End], "$ "), " ")
		if !commands[word] {
			break
		}
		s.Start = s.End - len(rest)
	}
	return s
}

// isHarmless reports whether a span is what the model is apt to mistake outside
// prose: a count, a period, a key such as "IBAN", or the name of a file such as "Report.pdf".
func (e *Engine) isHarmless(text string, s Span) bool {
	const maxKeyBytes, nearby = 8, 8
	value := text[s.Start:s.End]
	if s.Type == date || s.Type == "TIME" {
		isExact := func(word string) bool {
			return !periods[word] && (countDigits(word) < len(word) || patterns.IsYear(word))
		}
		words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return r == ' ' || r == '-' })
		if slices.ContainsFunc(words, isExact) || len(words) > 1 && !strings.ContainsFunc(value, isLetter) {
			return false
		}
		isIntroduced := slices.ContainsFunc(keyWords(text[max(0, s.Start-nearby):s.Start]), func(word string) bool { return beforeTimes[word] })
		return !isIntroduced && !chars.IsUnspaced(chars.First(text[s.End:])) && !strings.HasPrefix(text[s.End:], " old")
	}
	isKey := strings.HasPrefix(text[s.End:], ":") && len(prefixOf(value, isKeyRune)) == len(value) && countDigits(value) == 0
	if isKey || len(value) <= maxKeyBytes && len(prefixOf(value, isLetter)) == len(value) {
		mayBeName := s.Type == person && value != strings.ToUpper(value) // as Iban is
		return !mayBeName && evidenceOf(value).typ != ""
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

// periods are the words of a length of time or a frequency, which date nothing. A number of years may be an age.
var periods = setOf(`the a an each every per of to end first next last past previous prior current this business working calendar fiscal
	one two three four five six seven eight nine ten twelve thirty minute minutes hour hours day days week weeks month months quarter year
	hourly daily weekly monthly quarterly yearly annual annually`)
