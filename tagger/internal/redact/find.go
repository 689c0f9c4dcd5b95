package redact

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// find gives the passages of some parts the spans that need no other part.
func (e *Engine) find(ctx context.Context, parts ...*part) error {
	var batch modelBatch
	for _, part := range parts {
		for _, p := range part.passages {
			p.apply(e.Rules, byRule)
			if mayHavePattern(p.text) {
				p.apply(e.patterns, byPattern)
			}
			e.findByKeys(p)
			if e.Model == nil || !strings.ContainsFunc(p.text, isLetter) {
				continue
			}
			if len(batch.text) > 0 && len(batch.text)+len(p.text) > ownBytes {
				if err := batch.run(ctx, e); err != nil {
					return err
				}
			}
			batch.add(part, p)
		}
	}
	return batch.run(ctx, e)
}

// mayHavePattern spares the many fields that are a small number or one plain word.
func mayHavePattern(text string) bool {
	isSmall := func(r rune) bool { return 'a' <= r && r <= 'z' }
	return len(prefixOf(text, isSmall)) < len(text) && (len(text) > 4 || countDigits(text) < len(text))
}

func (p *passage) apply(rules []Rule, by origin) {
	for _, rule := range rules {
		for start, end := range rule.Find(p.text) {
			p.spans = append(p.spans, Span{start, end, rule.Type, by})
		}
	}
}

// A modelBatch is passages that the model reads at once, as paragraphs. That is
// quicker for short ones, and lets it see the rest of a record.
type modelBatch struct {
	text    []byte
	members []batchMember
}

type batchMember struct {
	*passage
	from, to int    // the range of its text that is read
	at       int    // where that is in the batch
	exact    []Span // what the patterns found
}

// modelMargin is how much the model reads beyond a chunk's own text. It looks at few words.
const modelMargin = 512

func (b *modelBatch) add(part *part, p *passage) {
	from, to := max(0, p.textOffset(part.OwnStart)-modelMargin), min(len(p.text), p.textOffset(part.OwnEnd)+modelMargin)
	for from > 0 && !utf8.RuneStart(p.text[from]) {
		from--
	}
	m := batchMember{p, from, to, len(b.text), merge(slices.DeleteFunc(slices.Clone(p.spans), func(s Span) bool { return s.Origin != byPattern }))}
	b.members, b.text = append(b.members, m), append(appendAsProse(b.text, p.text[from:to]), "\n\n"...)
	for _, s := range m.exact { // what touches Chinese would be one word with it
		if touches := isUnspaced(lastRune(p.text[:s.Start])) || isUnspaced(firstRune(p.text[s.End:])); touches && s.Type != person {
			for i := max(from, s.Start); i < min(to, s.End); i++ {
				b.text[m.at+i-from] = ' '
			}
		}
	}
}

// appendAsProse appends a text with the punctuation of prose in place of that
// of logs, which would make one word of "user=Ann". Offsets stay as they are.
func appendAsProse(dst []byte, text string) []byte {
	for i := range len(text) {
		c := text[i]
		switch c {
		case '=':
			c = ':'
		case '|':
			c = ';'
		case '\t':
			if i > 0 && text[i-1] > ' ' {
				c = ';'
			}
		case '@', '+':
			if unicode.IsUpper(firstRune(text[i+1:])) && isLetter(lastRune(text[:i])) == (c == '+') {
				c = ' '
			}
		}
		dst = append(dst, c)
	}
	return dst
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
			if s.Start < s.End && !m.isRedundant(s) {
				s.Start, s.End = wholeWords(m.text, min(done, s.Start), s.Start, s.End)
				m.spans, done = appendByCell(m.spans, m.text, s), s.End
			}
		}
	}
	b.text, b.members = b.text[:0], b.members[:0]
	return ctx.Err()
}

// isRedundant reports whether a span of the model is only a key such as "IBAN",
// or a pattern's, which the model widens to whole tokens.
func (m batchMember) isRedundant(s Span) bool {
	if i := overlapping(m.exact, s); i >= 0 && m.exact[i].Type == s.Type && !isModelled[s.Type] {
		return true
	}
	text := m.text[s.Start:s.End]
	return s.Type != person && len(text) <= len("password") && !strings.ContainsFunc(text, func(r rune) bool { return !isLetter(r) }) && evidenceOf(text).typ != ""
}

// isModelled has the types of which a model may find more than a pattern does.
var isModelled = map[string]bool{person: true, address: true, date: true, id: true, secret: true, user: true}

// appendByCell appends a span of the model as one for each cell that it reaches,
// and for each line of a list of people. So two names do not become one.
func appendByCell(spans []Span, text string, s Span) []Span {
	separators := "\t|"
	if first, rest, ok := strings.Cut(text[s.Start:s.End], "\n"); ok && s.Type == person && len(strings.Fields(first)) > 1 && len(strings.Fields(rest)) > 1 {
		separators += "\n"
	}
	for at := s.Start; at < s.End; {
		cell, end := s, at+indexAny(text[at:s.End], separators)
		if cell.Start, cell.End = trimRange(text, at, end, " \r\n"); cell.Start < cell.End {
			spans = append(spans, cell)
		}
		at = end + 1
	}
	return spans
}
