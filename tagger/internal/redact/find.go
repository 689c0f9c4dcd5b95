package redact

import (
	"context"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// find gives the passages of some parts the spans that need no other part.
func (e *Engine) find(ctx context.Context, parts ...*part) error {
	var batch modelBatch
	for _, part := range parts {
		for _, p := range part.passages {
			e.findByPatterns(p)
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

func (e *Engine) findByPatterns(p *passage) {
	for _, rule := range e.Rules {
		for start, end := range rule.Find(p.text) {
			p.spans = append(p.spans, Span{start, end, rule.Type, byRule})
		}
	}
	if len(p.text) <= 4 && countDigits(p.text) == len(p.text) { // as many fields are
		return
	}
	for _, m := range patterns.Find(p.text, e.patterns) {
		if m.Type != id {
			p.spans = append(p.spans, Span{m.Start, m.End, m.Type, byPattern})
		} else if !isRowNumber(p.text, m.Start, m.End) {
			p.spans = append(p.spans, Span{m.Start, m.End, id, byShape})
		}
	}
}

// isRowNumber reports whether a range is a short number or a UUID under a
// program's key such as id or request_id, which says nothing of a person.
func isRowNumber(text string, start, end int) bool {
	const maxDigits, uuidBytes = 8, 36
	value, before := text[start:end], strings.TrimRight(text[:start], ` "'`)
	isSerial := len(value) <= maxDigits && countDigits(value) == len(value) || len(value) == uuidBytes && strings.Count(value, "-") == 4
	if !isSerial || !strings.ContainsRune(":=", chars.Last(before)) {
		return false
	}
	key := keyBefore(text, len(before)-1)
	key = key[strings.LastIndexByte(key, ' ')+1:]
	return (key == "id" || strings.HasSuffix(key, "_id") || strings.HasSuffix(key, "Id")) && evidenceOf(key).typ == ""
}
