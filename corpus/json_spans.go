package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// readSpans reads the one field that lists a record's spans, and warns of others.
func (p *recordParser) readSpans(r *record, fields object) error {
	usual, unusual := p.spanFields(fields)
	if usual == nil && unusual != nil && !slices.ContainsFunc(r.layers, isSpanLayer) {
		usual, unusual = unusual[:1], unusual[1:]
		r.warnf("the spans are taken from %.40q", usual[0])
		p.spanKeys[usual[0]] = true
	}
	if usual != nil || fields["answer"] == "accept" || fields["annotation_id"] != nil {
		r.spanLayers = []string{defaultSpanLayer}
	}
	for _, key := range usual {
		items, _ := fields[key].([]any)
		if len(r.spans) > 0 {
			unusual = append(unusual, key)
		} else if err := r.addSpans(key, items, defaultSpanLayer); err != nil {
			return err
		}
	}
	for _, key := range unusual {
		if items, _ := fields[key].([]any); isSpanList(items) && usual != nil {
			r.warnf("the spans under %.40q are not read; if they are the ones you mean, move them to %q", key, usual[0])
		}
	}
	if groups, ok := fields["spans"].(object); ok && len(groups) > 0 {
		if err := r.readSpanGroups(groups); err != nil {
			return err
		}
	}
	r.shiftSpans(fields)
	return nil
}

// shiftSpans is for a record that is part of a longer text, from whose start
// the offsets count. A transcript's "start" is a time instead.
func (r *record) shiftSpans(fields object) {
	base, _ := integer(fields["start"])
	if base == 0 || len(r.spans) == 0 {
		return
	}
	end, _ := integer(fields["end"])
	if !slices.ContainsFunc([]Unit{Runes, Bytes, UTF16}, func(u Unit) bool { return u.Count(r.text) == end-base }) {
		for _, span := range r.spans {
			if span.start < base {
				return
			}
		}
		r.warnf(`"start" is taken for the offset of the text's first character; if it is something else, rename it`)
	}
	for i := range r.spans {
		r.spans[i].start -= base
		r.spans[i].end -= base
	}
}

// spanFields returns the keys that tools give to lists of spans, even empty
// ones, and the other keys under which there are spans all the same.
func (p *recordParser) spanFields(fields object) (usual, unusual []string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		items, isList := fields[key].([]any)
		switch {
		case !isList || len(scalars(items)) > 0 || slices.Contains(tokenKeys, key):
		case slices.Contains(spanKeys, strings.ToLower(key)) || p.spanKeys[key]:
			usual = append(usual, key)
		case isSpanList(items):
			unusual = append(unusual, key)
		}
	}
	return usual, unusual
}

// isSpanList reports whether items are beyond doubt spans.
func isSpanList(items []any) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item any) bool {
		spans, ok := readSpan(item)
		return !ok || isDigits(spans[0].label)
	})
}

// anySpans returns the spans of the first field that has some.
func anySpans(fields object) []textSpan {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if items, _ := fields[key].([]any); isSpanList(items) {
			spans, _ := readSpan(items[0])
			return spans
		}
	}
	return nil
}

func (r *record) addSpans(key string, items []any, layer string) error {
	for i, item := range items {
		if fields, _ := item.(object); fields["answer"] == "reject" || fields["answer"] == "ignore" {
			r.rejectedSpans++
			continue
		}
		spans, ok := readSpan(item)
		if !ok {
			return fmt.Errorf(`item %d of %.40q is not a span; give [start, end, "LABEL"], or an object with "start", "end" and "label"`, i+1, key)
		}
		for _, span := range spans {
			span.layer = layer
			r.spans = append(r.spans, span)
		}
	}
	return nil
}

// readSpan reads a range, and returns a span for each of its labels.
func readSpan(item any) (spans []textSpan, ok bool) {
	var span textSpan
	parts, _ := item.([]any)
	if fields, isObject := item.(object); isObject {
		start, _ := field[any](fields, startKeys...)
		end, _ := field[any](fields, endKeys...)
		label, _ := field[any](fields, typeKeys...)
		parts = []any{start, end, label}
		span.text, _ = fields["text"].(string)
	}
	if len(parts) < 3 {
		return nil, false
	}
	var hasStart, hasEnd bool
	span.start, hasStart = offset(parts[0])
	span.end, hasEnd = offset(parts[1])
	labels, isList := parts[2].([]any)
	if !isList {
		labels = parts[2:3]
	}
	for _, label := range scalars(labels) {
		span.label = label
		spans = append(spans, span)
	}
	return spans, hasStart && hasEnd && spans != nil
}

// offset reads a number, which exports by way of CSV have put in quotes.
func offset(value any) (int, bool) {
	if text, ok := value.(string); ok {
		n, err := strconv.ParseInt(text, 10, 32)
		return int(n), err == nil
	}
	return integer(value)
}

// compareSpans warns if a record has both labels on its tokens, which are read, and
// a list of entities that disagrees with them.
func (r *record) compareSpans(fields object) {
	tokens, _ := fields["tokens"].([]any)
	if _, listed := fields["entities"].([]any); !listed || len(tokens) != len(r.words) || !slices.ContainsFunc(r.layers, isSpanLayer) {
		return
	}
	base, _ := integer(fields["start"])
	marked, fewest := map[Span]bool{}, len(tokens)
	for _, layer := range r.layers {
		if !all(layer.Labels, isSpanLabel) {
			continue
		}
		spans := AppendSpans(nil, layer.Labels)
		fewest = min(fewest, len(spans))
		for _, span := range spans {
			first, _ := tokens[span.Start].(object)
			last, _ := tokens[span.End-1].(object)
			start, hasStart := integer(first["start"])
			end, hasEnd := integer(last["end"])
			if !hasStart || !hasEnd {
				return
			}
			marked[Span{span.Type, start - base, end - base}] = true
		}
	}
	isUnmarked := func(s textSpan) bool { return !marked[Span{s.label, s.start, s.end}] }
	if len(marked) > 0 && (len(r.spans) < fewest || slices.ContainsFunc(r.spans, isUnmarked)) {
		r.warnf(`"entities" differs from the labels of the tokens, which are read; correct those, or remove them`)
	}
}
