package redact

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// An Edit is what package tagger calls so.
type Edit struct {
	Start, End int
	Text       string
}

// A find is one thing to hide. It may lie in several pieces of the source.
type find struct {
	typ, text string
	label     string // its stand-in without brackets, once that has been chosen
	fullest   string // what that stands for
}

// A piece is a range of a source that gets the stand-in of a find.
type piece struct {
	start, end int
	*find
	brackets
}

// brackets go around a label to make a stand-in.
type brackets struct{ open, close string }

var square = brackets{"[", "]"}

func (p piece) standIn() string { return p.open + p.label + p.close }

// pieces returns all that is to be hidden in a part's source, margins too, in order.
func (d *document) pieces(part *part) (all []piece) {
	for _, p := range part.passages {
		d.addRepeats(p)
		for _, s := range p.spans {
			f := &find{typ: s.Type, text: p.text[s.Start:s.End]}
			if s.Type == secret || s.Type == url { // in which "%41" may be just that
				f.text = p.undecoded(s)
			}
			all = append(all, p.piecesOf(piece{s.Start, s.End, f, square}, part.source)...)
		}
	}
	for i, p := range all {
		if at := overlapping(part.bracketed, Span{Start: p.start, End: p.end}); at >= 0 {
			pair := part.bracketed[at].Type
			all[i].brackets = brackets{pair[:len(pair)/2], pair[len(pair)/2:]}
		}
	}
	slices.SortStableFunc(all, func(a, b piece) int { return a.start - b.start })
	return all
}

// piecesOf takes a range of the text to the source. What gives a file its shape
// is left between the pieces: line ends, separators, tags and colour codes.
func (p *passage) piecesOf(whole piece, source string) []piece {
	pieces := appendSplit(nil, p.text, whole, isSeparator)
	for _, runs := range slices.Backward(p.layers) {
		var next []piece
		for _, piece := range pieces {
			for piece.start, piece.end = range runs.Sources(piece.start, piece.end) {
				next = append(next, piece)
			}
		}
		pieces = next
	}
	var joined []piece
	for _, piece := range pieces {
		piece.start, piece.end = p.start+piece.start, p.start+piece.end
		if last := len(joined) - 1; last >= 0 && (piece.start <= joined[last].end || strings.TrimFunc(source[joined[last].end:piece.start], isInvisible) == "") {
			joined[last].end = piece.end
		} else {
			joined = append(joined, piece)
		}
	}
	pieces = pieces[:0]
	for _, piece := range joined { // markup may show a line end as a space
		pieces = appendSplit(pieces, source, piece, func(text string, at int) bool { return text[at] < ' ' })
	}
	if len(pieces) > 1 {
		pieces = slices.DeleteFunc(pieces, func(p piece) bool { return strings.Trim(source[p.start:p.end], ".,>") == "" })
	}
	return pieces
}

// appendSplit appends the parts of a piece that lie between separators, without spaces at their ends.
func appendSplit(dst []piece, text string, whole piece, separates func(text string, at int) bool) []piece {
	for start, at := whole.start, whole.start; at <= whole.end; at++ {
		if at < whole.end && !separates(text, at) {
			continue
		}
		if from, to := trimRange(text, start, at, " "); from < to {
			dst = append(dst, piece{from, to, whole.find, whole.brackets})
		}
		start = at + 1
	}
	return dst
}

// isSeparator reports whether a byte ends a line or a field. A comma does not
// in prose, where a space follows it, nor in "1,000".
func isSeparator(text string, at int) bool {
	switch c, after := text[at], text[at+1:]; c {
	case ',', ';':
		inNumber := c == ',' && chars.IsDigit(chars.Last(text[:at])) && len(prefixOf(after, chars.IsDigit)) == 3
		return !inNumber && !strings.HasPrefix(after, " ")
	default:
		return c < ' ' || c == '|' || c == '"'
	}
}

// claim gives stand-ins to the pieces that start before an offset, and returns
// them without what lies before done, or in the piece before.
func (d *document) claim(pieces []piece, done, before int) (own []piece) {
	for _, p := range pieces {
		if p.start = max(p.start, done); p.start >= min(p.end, before) {
			continue
		}
		if p.label == "" {
			d.chooseLabel(p.find, &d.names)
		}
		own, done = append(own, p), p.end
	}
	return own
}
