package tagger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/align"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A Source is a document that is yet to be tagged: a file, a page, or a field
// of a record.
type Source struct {
	// Text is the document in UTF-8, unless Reader is set.
	Text   string
	Reader io.Reader
	// Markup says how it is written, such as markup.HTML. Nil means plain text.
	Markup Markup
	// Input becomes [Document.Input].
	Input json.RawMessage
}

// A Markup finds what a reader sees in a marked-up document; package markup has
// HTML and Markdown. The sources of its runs together are the input, byte for byte.
type Markup func(io.Reader) iter.Seq2[Run, error]

// A Run is a stretch of a marked-up document, and the text that it shows. If
// the two are equally long they match byte for byte. Otherwise the text stands
// for the source as a whole: "&" for "&amp;", nothing for a tag, or a blank
// line for no source at all where a block ends.
type Run struct {
	Source, Text string
	// Hidden marks text that a reader does not see, such as an attribute's value,
	// a comment or code. Tagging passes over it. Redaction reads it apart from
	// the text around it, with the hidden runs next to it.
	Hidden bool
	// Name is the attribute or key of a hidden run, which is evidence of what it holds.
	Name string
	// Brackets, if set, go around a stand-in for any of the run, where square ones
	// would be syntax: the first half before it, as in "()" or `\[\]`.
	Brackets string
}

// Windows cuts the document into the parts that are tagged at once, which will
// count offsets in the given unit. Their edges depend on the text alone. A
// read error comes last, after all that was read before it.
func (s Source) Windows(unit corpus.Unit) iter.Seq2[Window, error] {
	switch {
	case s.Markup != nil && s.Reader == nil:
		return withOffsets(markedWindows(s.Markup(strings.NewReader(s.Text))), unit)
	case s.Markup != nil:
		return withOffsets(markedWindows(s.Markup(s.Reader)), unit)
	case s.Reader != nil:
		return withOffsets(readWindows(s.Reader), unit)
	}
	return withOffsets(textWindows(s.Text), unit)
}

// EagerWindows is like [Source.Windows] for plain text, but yields what has arrived
// when a pipe falls idle, as [Tagger.Stream] does. So the edges may depend on timing.
func EagerWindows(r io.Reader, unit corpus.Unit) iter.Seq2[Window, error] {
	return withOffsets(func(yield func(Window, error) bool) {
		for piece, err := range tokenize.Pieces(r) {
			w := windowOf(piece)
			w.isEager = true
			if !yield(w, err) {
				return
			}
		}
	}, unit)
}

// withOffsets tells each window where in the document it starts.
func withOffsets(windows iter.Seq2[Window, error], unit corpus.Unit) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		start, previous, isFirst := 0, "", true
		for w, err := range windows {
			start += unit.Count(previous)
			previous = w.source()
			w.Start, w.Offsets, w.isFirst = start, unit, isFirst
			isFirst = isFirst && !strings.ContainsFunc(w.Text, isVisible)
			if !yield(w, err) {
				return
			}
		}
	}
}

func isVisible(r rune) bool { return !unicode.IsSpace(r) && r != '\ufeff' }

func windowOf(p tokenize.Piece) Window { return Window{Text: p.Text, NewParagraph: p.NewParagraph} }

func textWindows(text string) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		var cutter tokenize.Cutter
		for rest := text; rest != ""; {
			piece := cutter.Cut(rest)
			rest = rest[len(piece.Text):]
			if !yield(windowOf(piece), nil) {
				return
			}
		}
	}
}

func readWindows(r io.Reader) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		var cutter tokenize.Cutter
		var pending bytes.Buffer
		var err error
		for err == nil {
			_, err = io.CopyN(&pending, r, int64(tokenize.MaxPieceBytes+1-pending.Len()))
			piece := cutter.Cut(pending.String())
			pending.Next(len(piece.Text))
			if piece.Text != "" && !yield(windowOf(piece), nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(Window{}, err)
		}
	}
}

func markedWindows(runs iter.Seq2[Run, error]) iter.Seq2[Window, error] {
	return func(yield func(Window, error) bool) {
		var pending markedText
		var failure error
		for run, err := range runs {
			if err != nil {
				failure = err
				break
			}
			pending.add(run)
			for len(pending.text) > tokenize.MaxPieceBytes {
				if !yield(pending.cut(), nil) {
					return
				}
			}
		}
		if len(pending.ends) > 0 && !yield(pending.cut(), nil) {
			return
		}
		if failure != nil {
			yield(Window{}, failure)
		}
	}
}

// A markedText holds the runs that have been read but not given out.
type markedText struct {
	cutter       tokenize.Cutter
	text, source []byte
	ends         align.Runs
}

func (m *markedText) add(run Run) {
	if !run.Hidden {
		m.text = append(m.text, run.Text...)
	}
	m.source = append(m.source, run.Source...)
	m.ends = append(m.ends, align.Point{Text: len(m.text), Source: len(m.source)})
}

// cut gives out the next window.
func (m *markedText) cut() Window {
	w := windowOf(m.cutter.Cut(string(m.text[:min(len(m.text), tokenize.MaxPieceBytes+1)])))
	edge := align.Point{Text: len(w.Text), Source: len(m.source)}
	if edge.Text < len(m.text) {
		edge.Source = m.ends.SourceEnd(edge.Text)
	}
	var rest align.Runs
	for _, end := range m.ends {
		if end.Text <= edge.Text && end.Source <= edge.Source {
			w.runs = append(w.runs, end)
		} else {
			rest = append(rest, align.Point{Text: end.Text - edge.Text, Source: end.Source - edge.Source})
		}
	}
	w.runs = append(w.runs, edge)
	w.markedSource = string(m.source[:edge.Source])
	m.text, m.source, m.ends = m.text[edge.Text:], m.source[edge.Source:], rest
	return w
}
