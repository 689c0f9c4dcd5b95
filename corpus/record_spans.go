package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// placeSpans finds the bytes of a record's spans. Where nobody has said what
// the offsets count and that matters, it tells the user.
func (p *recordParser) placeSpans(r *record) error {
	if r.placed || len(r.spans) == 0 {
		return nil
	}
	unit := p.opts.Offsets
	if r.unitKnown {
		unit = r.unit
	}
	spans, err := r.spansIn(unit)
	if r.unitKnown || r.fromPython || p.opts.OffsetsKnown || unit != Runes || UTF16.Count(r.text) == Runes.Count(r.text) {
		r.spans = spans
		return err
	}

	// Tools that run in a browser count an emoji as two.
	other, otherErr := r.spansIn(UTF16)
	switch {
	case otherErr != nil:
	case err != nil && (p.opts.Warn == nil || slices.ContainsFunc(other, func(s textSpan) bool { return s.text == "" })):
		return fmt.Errorf("%w, as the spans fit in utf16", err)
	case err != nil:
		if p.isFirst("utf16 by text") {
			p.notef(r.line, "the spans match their texts only in UTF-16 units, and are read so; set Options.Offsets to utf16")
		}
		spans, err = other, nil
	default:
		for i, s := range spans {
			ours, theirs := s.at.of(r.text), other[i].at.of(r.text)
			if s.at != other[i].at && p.isFirst("utf16") {
				p.notef(r.line, "span %d-%d is read as %.40q, in runes, but is %.40q in UTF-16 units, which doccano counts; set Options.Offsets to utf16 or runes",
					s.start, s.end, ours, theirs)
			}
		}
	}
	r.spans = spans
	return err
}

// spansIn returns the record's spans with their places, if offsets count a unit.
func (r *record) spansIn(unit Unit) ([]textSpan, error) {
	offsets, spans := byteOffsets(r.text, unit), slices.Clone(r.spans)
	advice := "check Options.Offsets, and that the text is as it was annotated"
	if r.unitKnown {
		advice = "correct it, or restore the text"
	}
	for i, s := range spans {
		at, ok := offsets.place(s.start, s.end)
		if !ok {
			return nil, fmt.Errorf("span %d-%d does not fit a text of %d %v; %s", s.start, s.end, len(offsets)-1, unit, advice)
		}
		if s.text != "" && !spells(at.of(r.text), s.text) {
			return nil, fmt.Errorf("span %d-%d is %.40q in %v, not %.40q; %s", s.start, s.end, at.of(r.text), unit, s.text, advice)
		}
		spans[i].at = at
	}
	return spans, nil
}

// spells reports whether a piece of text is what a tool quotes for it. Tools
// differ in what they make of line breaks and other characters without a shape.
func spells(text, quoted string) bool {
	if text == quoted {
		return true
	}
	text = visible(text)
	return text == visible(quoted) || text == visible(strings.ReplaceAll(quoted, `\n`, ""))
}

func visible(text string) string {
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }

func (p place) of(text string) string { return text[p.start:p.end] }

// trim moves the ends of a place in a text past white space.
func (p place) trim(text string) place {
	p.start = p.end - len(strings.TrimLeftFunc(p.of(text), unicode.IsSpace))
	p.end = p.start + len(strings.TrimRightFunc(p.of(text), unicode.IsSpace))
	return p
}

// An offsetTable maps each offset in some unit to bytes, or to -1 inside a character.
type offsetTable []int32

func byteOffsets(text string, unit Unit) offsetTable {
	offsets := make(offsetTable, 0, unit.Count(text)+1)
	for i, r := range text {
		offsets = append(offsets, int32(i))
		for range unit.Count(string(r)) - 1 {
			offsets = append(offsets, -1)
		}
	}
	return append(offsets, int32(len(text)))
}

// place returns the bytes between two offsets, if they hold whole characters.
func (t offsetTable) place(start, end int) (at place, ok bool) {
	if start < 0 || start >= end || end >= len(t) || t[start] < 0 || t[end] < 0 {
		return at, false
	}
	return place{int(t[start]), int(t[end])}, true
}

// dropOverlaps returns the spans by layer and place. Of those that overlap, the
// one that starts first stays, or else the longer.
func (p *recordParser) dropOverlaps(r *record) []textSpan {
	for i, s := range r.spans {
		r.spans[i].at = s.at.trim(r.text)
	}
	slices.SortStableFunc(r.spans, func(a, b textSpan) int {
		return cmp.Or(strings.Compare(a.layer, b.layer), a.at.start-b.at.start, b.at.end-a.at.end)
	})
	var kept []textSpan
	var last textSpan
	for _, s := range r.spans {
		switch {
		case s.layer != last.layer || s.at.start >= last.at.end:
			kept = append(kept, s)
			last = s
		case s.at != last.at || s.label != last.label:
			p.warnf(r, s, "overlaps another, and is dropped; a word can have only one label")
		}
	}
	return kept
}

// warnf reports the loss of a span.
func (p *recordParser) warnf(r *record, s textSpan, problem string) {
	report := p.notef
	if p.opts.Warn == nil {
		report = p.faultf
	}
	report(cmp.Or(s.line, r.line), "span %d-%d %.40q %s", s.start, s.end, s.at.of(r.text), problem)
}

// cut splits the tokens of a text at the edges of spans. The parts keep their
// token's labels. It returns the first token that it cut between two letters.
func (p *passage) cut(text string, spans []textSpan) (suspect string) {
	if len(spans) == 0 {
		return ""
	}
	var edges []int
	for _, s := range spans {
		edges = append(edges, s.at.start, s.at.end)
	}
	slices.Sort(edges)

	// within returns the edges strictly inside a place.
	within := func(at place) []int {
		first, _ := slices.BinarySearch(edges, at.start+1)
		end, _ := slices.BinarySearch(edges, at.end)
		return slices.Clip(edges[min(first, end):end])
	}

	var out passage
	var origins []int                      // the old word of each new one
	before := make([]int, len(p.tokens)+1) // how many new tokens precede each old one
	for i, token := range p.tokens {
		words := p.words[token.Start:token.End]
		if len(within(p.places[i])) == 0 {
			out.addToken(token.Form, p.places[i], words...)
			for t := range words {
				origins = append(origins, token.Start+t)
			}
			before[i+1] = len(out.tokens)
			continue
		}
		if strings.Join(words, "") != token.Form {
			words = []string{token.Form}
		}
		start := p.places[i].start
		for t, word := range words {
			end := start + len(word)
			for _, edge := range append(within(place{start, end}), end) {
				if part := (place{start, edge}).trim(text); part.start < part.end {
					out.addToken(part.of(text), part, part.of(text))
					origins = append(origins, token.Start+t)
				}
				if suspect == "" && edge < end && isInsideWord(text, edge) {
					suspect = word
				}
				start = edge
			}
		}
		before[i+1] = len(out.tokens)
	}
	for _, end := range p.ends {
		out.ends = append(out.ends, before[end])
	}
	for _, layer := range p.layers {
		labels := make([]string, len(origins))
		for t, origin := range origins {
			labels[t] = layer.Labels[origin]
		}
		out.layers = append(out.layers, Layer{layer.Name, labels})
	}
	*p = out
	return suspect
}

func (p *passage) addToken(form string, at place, words ...string) {
	p.tokens = append(p.tokens, Token{Form: form, SpaceAfter: true, Start: len(p.words), End: len(p.words) + len(words)})
	p.places = append(p.places, at)
	p.words = append(p.words, words...)
}

// isInsideWord reports whether a letter with case stands before an offset and
// a small one after it. Wrong offsets look like that, and few right ones do.
func isInsideWord(text string, offset int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:offset])
	after, _ := utf8.DecodeRuneInString(text[offset:])
	return unicode.In(before, unicode.Lu, unicode.Ll) && unicode.In(after, unicode.Ll, unicode.Mn)
}

// label gives the passage a layer of each name, in place of any it has, from
// spans that do not overlap. It returns those that hold no token.
func (p *passage) label(spans []textSpan, names []string) (empty []textSpan) {
	byLayer := map[string][]Span{}
	continued := make([]bool, len(p.tokens)+1)
	for _, s := range spans {
		first := sort.Search(len(p.places), func(i int) bool { return p.places[i].start >= s.at.start })
		end := sort.Search(len(p.places), func(i int) bool { return p.places[i].start >= s.at.end })
		if first >= end {
			empty = append(empty, s)
			continue
		}
		byLayer[s.layer] = append(byLayer[s.layer], Span{s.label, p.tokens[first].Start, p.tokens[end-1].End})
		for i := first + 1; i < end; i++ {
			continued[i] = true
		}
	}
	// A span outranks anyone's idea of where a sentence ends.
	p.ends = slices.DeleteFunc(p.ends, func(end int) bool { return continued[end] })
	p.layers = slices.DeleteFunc(p.layers, func(l Layer) bool { return slices.Contains(names, l.Name) })
	for _, name := range slices.Sorted(slices.Values(names)) {
		p.layers = append(p.layers, Layer{name, IOB2.Encode(byLayer[name], len(p.words))})
	}
	return empty
}
