package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/align"
)

// A Run is what package tagger calls so.
type Run struct {
	Source, Text string
	Hidden       bool
	Name         string
	Brackets     string
}

// A chunk answers for ownBytes of a document's source. It sees marginBytes
// more on each side, so nothing shorter than that is cut by its edges.
const ownBytes, marginBytes = 56 << 10, 4 << 10

// A chunk is a part of a document, with margins.
type chunk struct {
	Runs             []Run
	Start            int // in the document's source
	OwnStart, OwnEnd int // in its own
}

// A chunker cuts a document into chunks whose edges depend on its runs alone.
type chunker struct {
	chunk // the left margin, and all that has not been given out
	size  int
}

// add takes a run, and returns the chunks that are then complete.
func (c *chunker) add(run Run) (complete []chunk) {
	c.Runs = append(c.Runs, run)
	c.size += len(run.Source)
	for c.size-c.OwnStart > ownBytes+marginBytes {
		complete = append(complete, c.cut(c.OwnStart+ownBytes))
	}
	return complete
}

// last returns the chunk that ends the document.
func (c *chunker) last() chunk { return chunk{c.Runs, c.Start, c.OwnStart, c.size} }

// cut gives out a chunk whose own source ends at about an offset.
func (c *chunker) cut(edge int) chunk {
	out := c.chunk
	_, _, out.OwnEnd = splitRuns(c.Runs, edge)
	out.Runs, _, _ = splitRuns(c.Runs, out.OwnEnd+marginBytes)
	_, kept, dropped := splitRuns(c.Runs, out.OwnEnd-marginBytes)
	c.chunk = chunk{Runs: kept, Start: c.Start + dropped, OwnStart: out.OwnEnd - dropped}
	c.size -= dropped
	return out
}

// splitRuns cuts runs at the first place from an offset of their source on that
// allows it, and returns that too. A line end is preferred, if one is near.
func splitRuns(runs []Run, offset int) (before, after []Run, at int) {
	const near = marginBytes / 8
	for i, run := range runs {
		n := offset - at
		if n <= 0 {
			return runs[:i:i], slices.Clone(runs[i:]), at
		}
		if n < len(run.Source) && len(run.Text) == len(run.Source) {
			n += strings.IndexByte(run.Source[n:min(n+near, len(run.Source))], '\n') + 1
			for limit := n + utf8.UTFMax; n < min(limit, len(run.Source)) && !utf8.RuneStart(run.Source[n]); {
				n++
			}
			head, tail := run, run
			head.Source, head.Text, tail.Source, tail.Text = run.Source[:n], run.Text[:n], run.Source[n:], run.Text[n:]
			return append(runs[:i:i], head), append([]Run{tail}, runs[i+1:]...), at + n
		}
		at += len(run.Source)
	}
	return runs, nil, at
}

// A passage is a text that is read on its own: all that a reader sees of a
// chunk, or one of its hidden pieces.
type passage struct {
	name   string // the key or attribute whose value it is
	hidden bool
	shown  string       // the text of its runs
	text   string       // that, decoded
	start  int          // in the chunk's source
	layers []align.Runs // from the source to shown, and then on to text
	spans  []Span       // of text
}

// A part is a chunk that has been decoded.
type part struct {
	chunk
	source   string
	passages []*passage // the first is what a reader sees
	// bracketed has the runs that have their own brackets, with those as their type.
	bracketed []Span
}

// open decodes a chunk of the field that has a name.
func (c chunk) open(name string) *part {
	sources := make([]string, len(c.Runs))
	p := &part{chunk: c, passages: []*passage{newPassage(name, c.Runs, false, 0)}}
	for i, at := 0, 0; i < len(c.Runs); i++ {
		if run := c.Runs[i]; run.Hidden && (i == 0 || !inOnePiece(c.Runs[i-1], run)) {
			end := i + 1
			for end < len(c.Runs) && inOnePiece(run, c.Runs[end]) {
				end++
			}
			p.passages = append(p.passages, newPassage(run.Name, c.Runs[i:end], true, at))
		}
		sources[i] = c.Runs[i].Source
		if brackets := c.Runs[i].Brackets; brackets != "" {
			p.bracketed = append(p.bracketed, Span{Start: at, End: at + len(sources[i]), Type: brackets})
		}
		at += len(sources[i])
	}
	p.source = strings.Join(sources, "")
	return p
}

func inOnePiece(a, b Run) bool { return a.Hidden && b.Hidden && a.Name == b.Name }

func newPassage(name string, runs []Run, hidden bool, start int) *passage {
	var texts []string
	var ends align.Runs
	for _, run := range runs {
		if run.Hidden != hidden || strings.TrimLeft(run.Text, " ") == "" && strings.HasPrefix(run.Source, "<") {
			// A tag that shows as a space must not go with a name around it.
			ends.Add(0, len(run.Source))
			run.Source = ""
		}
		if run.Hidden == hidden {
			texts = append(texts, run.Text)
			ends.Add(len(run.Text), len(run.Source))
		}
	}
	p := &passage{name: name, hidden: hidden, shown: strings.Join(texts, ""), start: start}
	text, rounds := decode(p.shown)
	p.text, p.layers = text, append([]align.Runs{ends}, rounds...)
	return p
}

// textOffset returns the place in the text of one in the chunk's source.
func (p *passage) textOffset(source int) int {
	if source <= p.start || p.text == "" {
		return 0
	}
	offset := source - p.start
	for _, runs := range p.layers {
		offset = runs.TextEnd(offset)
	}
	return offset
}

// undecoded returns a span as a reader sees it, with its escapes.
func (p *passage) undecoded(s Span) string {
	for _, runs := range slices.Backward(p.layers[1:]) {
		s.Start, s.End = runs.SourceStart(s.Start), runs.SourceEnd(s.End)
	}
	return p.shown[s.Start:s.End]
}
