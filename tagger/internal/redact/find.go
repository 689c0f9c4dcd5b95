package redact

import (
	"context"
	"strings"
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
			s := Span{start, end, rule.Type, by}
			if by == byPattern && rule.Type == id {
				if isRowNumber(p.text, start, end) {
					continue
				}
				s.Origin = byShape
			}
			p.spans = append(p.spans, s)
		}
	}
}

// isRowNumber reports whether a range is a short number or a UUID under a
// program's key such as id or request_id, which says nothing of a person.
func isRowNumber(text string, start, end int) bool {
	const maxDigits, uuidBytes = 8, 36
	value, before := text[start:end], strings.TrimRight(text[:start], ` "'`)
	isSerial := len(value) <= maxDigits && countDigits(value) == len(value) || len(value) == uuidBytes && strings.Count(value, "-") == 4
	if !isSerial || !strings.ContainsRune(":=", lastRune(before)) {
		return false
	}
	key := keyBefore(text, len(before)-1)
	key = key[strings.LastIndexByte(key, ' ')+1:]
	return (key == "id" || strings.HasSuffix(key, "_id") || strings.HasSuffix(key, "Id")) && evidenceOf(key).typ == ""
}
