package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/advice"
)

// locateSpans finds the bytes of a record's spans. Where nobody has said what
// the offsets count and that matters, it tells the user.
func (p *recordParser) locateSpans(r *record) error {
	if r.spansLocated || len(r.spans) == 0 {
		return nil
	}
	unit := p.opts.Offsets
	if r.unitKnown {
		unit = r.unit
	}
	spans, err := r.spansIn(unit)
	unitIsSure := r.unitKnown || r.fromPython || p.opts.OffsetsKnown || unit != Runes
	if unitIsSure || UTF16.Count(r.text) == Runes.Count(r.text) {
		r.spans = spans
		return err
	}

	// Tools that run in a browser count an emoji as two.
	inUTF16, utf16Err := r.spansIn(UTF16)
	switch {
	case utf16Err != nil: // UTF-16 is no alternative
	case err != nil && (p.opts.Warn == nil || slices.ContainsFunc(inUTF16, func(s textSpan) bool { return s.text == "" })):
		return fmt.Errorf("%w, as the spans fit in utf16", err)
	case err != nil:
		p.warnOncef("utf16 by text", r.line, "the spans match their texts only in UTF-16 units, and are read so; set %v to utf16", advice.Offsets)
		spans, err = inUTF16, nil
	default:
		for i, s := range spans {
			if s.at != inUTF16[i].at {
				p.warnOncef("utf16", r.line, "span %d-%d is read as %.40q, in runes, but is %.40q in UTF-16 units, which doccano counts; set %v to utf16 or runes",
					s.start, s.end, s.at.of(r.text), inUTF16[i].at.of(r.text), advice.Offsets)
			}
		}
	}
	r.spans = spans
	return err
}

// spansIn returns the record's spans with their bytes, taking their offsets to count unit.
func (r *record) spansIn(unit Unit) ([]textSpan, error) {
	offsets, spans := byteOffsets(r.text, unit), slices.Clone(r.spans)
	mend := advice.Errorf("check %v, and that the text is as it was annotated", advice.Offsets)
	if r.unitKnown {
		mend = errors.New("correct it, or restore the text")
	}
	for i, s := range spans {
		at, ok := offsets.toBytes(s.start, s.end)
		if !ok {
			return nil, fmt.Errorf("span %d-%d does not fit a text of %d %v; %w", s.start, s.end, len(offsets)-1, unit, mend)
		}
		if s.text != "" && !matchesQuote(at.of(r.text), s.text) {
			return nil, fmt.Errorf("span %d-%d is %.40q in %v, not %.40q; %w", s.start, s.end, at.of(r.text), unit, s.text, mend)
		}
		spans[i].at = at
	}
	return spans, nil
}

// matchesQuote reports whether a span's text is what a tool quotes for it. Tools
// differ in what they make of line breaks, other invisible characters and accents.
func matchesQuote(text, quoted string) bool {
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
	}, norm.NFC.String(text))
}

func isInvisible(r rune) bool { return !unicode.IsGraphic(r) || unicode.IsSpace(r) }

// dropOverlaps returns the spans by layer and position. Of those that overlap, the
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
			p.reportDropped(r, s, "overlaps another, and is dropped; a word can have only one label")
		}
	}
	return kept
}

// reportDropped warns of a dropped span, or records a fault if nobody takes warnings.
func (p *recordParser) reportDropped(r *record, s textSpan, problem string) {
	report := p.warnf
	if p.opts.Warn == nil {
		report = p.faultf
	}
	report(cmp.Or(s.line, r.line), "span %d-%d %.40q %s", s.start, s.end, s.at.of(r.text), problem)
}
