package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

const documentMarker = "-DOCSTART-"

// A conllParser reads columns. The first sentence settles their layout.
type conllParser struct {
	block
	layout    *Layout
	separator byte
	width     int
	widthLine int      // the line that set the width
	names     []string // from a header
	spans     bool     // the first row ends in a label of a span scheme
	pending   []string // document markers waiting for their sentence
}

func (p *conllParser) parse() *Sentence {
	if len(p.rows) == 0 && !p.gather() {
		return nil
	}
	if p.width == 0 {
		p.measure()
	}
	if p.prelude(); len(p.rows) == 0 {
		return nil
	}
	rows, line := p.rows, p.line
	if n := slices.IndexFunc(rows, isMarker); n >= 0 {
		rows = rows[:n]
	}
	p.skip(len(rows))
	s := p.table(rows, line)
	comments, markers := p.comments, p.pending
	p.comments, p.pending = nil, nil
	if s == nil {
		return nil
	}
	if p.layout == nil {
		if last := s.Columns[p.width-1]; marksSpans(last[1:]) && !isSpanLabel(last[0]) && !IsPartial(last[0]) {
			p.faultf(line, "%.40q is unlike the labels below it; mend it, or if this is a header remove it or give --from csv", last[0])
		}
		p.layout = p.newLayout(s, CoNLL, p.names, p.separator)
		if p.width == 1 {
			p.layout.separator = '\t' // for the columns that get added
		}
	}
	s.Layout, s.Comments, s.markers, s.NewDocument = p.layout, comments, markers, markers != nil
	return s
}

func isMarker(row string) bool {
	rest, ok := strings.CutPrefix(row, documentMarker)
	return ok && (rest == "" || isSpace(rest[0]))
}

// measure finds the separator and the number of columns, if the block has words.
func (p *conllParser) measure() {
	first := slices.IndexFunc(p.rows, func(row string) bool { return row[0] != '#' && !isMarker(row) })
	if first < 0 {
		first = slices.IndexFunc(p.rows, func(row string) bool {
			cells := appendFields(nil, row)
			return !isMarker(row) && !isMetadata(row) && (strings.Contains(trim(row), "\t") || isSpanLabel(cells[len(cells)-1]))
		})
	}
	if first < 0 {
		return
	}
	rows := p.rows[first:]
	cells := appendFields(nil, rows[0])
	p.separator, p.width, p.widthLine = ' ', len(cells), p.line+first
	p.spans = isSpanLabel(cells[len(cells)-1])
	if strings.Contains(strings.TrimRight(rows[0], " \t"), "\t") {
		// Spaces are part of tokens, unless every row has as many, as when a
		// tagger has added a tab and a label to columns with spaces between.
		tabbed := splitTabs(nil, rows[0], 0)
		differs := func(row string) bool { return len(appendFields(nil, row)) != p.width }
		if len(tabbed) == p.width || len(rows) == 1 || slices.ContainsFunc(rows, differs) {
			p.separator, p.width = '\t', len(tabbed)
		}
		// An empty cell counts if the next row has a full one there.
		if len(rows) > 1 {
			if n := len(splitTabs(nil, rows[1], 0)); n > p.width && len(splitTabs(nil, rows[0], n)) == n {
				p.separator, p.width = '\t', n
			}
		}
	}
	if p.width > maxColumns {
		p.stopf(p.widthLine, "more than %d columns; put one word on each line", maxColumns)
		p.rows = nil
	} else if cells = p.split(rows[0]); first == 0 && isHeader(cells) {
		p.names = slices.Clone(cells)
		p.skip(1)
	}
}

// prelude takes the comments and document markers that come before a sentence.
func (p *conllParser) prelude() {
	for len(p.rows) > 0 {
		switch row := p.rows[0]; {
		case isMarker(row):
			p.markers++
			if p.pending = append(p.pending, row); len(p.rows) == 1 {
				p.pending = append(p.pending, "")
			}
		case row[0] == '#' && p.isComment(row):
			p.comments = append(p.comments, row)
		default:
			return
		}
		p.skip(1)
	}
}

// isComment tells a comment from a row whose word starts with "#".
func (p *conllParser) isComment(row string) bool {
	if p.width == 0 || isMetadata(row) {
		return true
	}
	if p.separator == '\t' {
		return !strings.Contains(trim(row), "\t")
	}
	cells := p.split(row)
	last := cells[len(cells)-1]
	return len(cells) != p.width || p.spans && !isSpanLabel(last) && !IsPartial(last)
}

func (p *conllParser) split(row string) []string {
	if p.separator == '\t' {
		p.cells = splitTabs(p.cells[:0], row, p.width)
	} else {
		p.cells = appendFields(p.cells[:0], row)
	}
	return p.cells
}

// table turns rows into a sentence, or returns nil if any is faulty.
func (p *conllParser) table(rows []string, line int) *Sentence {
	var s *Sentence
	if len(rows)*p.width <= len(p.buf) { // or else some rows are too short
		s = newTable(len(rows), p.width)
		s.Line = line
	}
	for t, row := range rows {
		if s != nil && fillPlain(s.Columns, t, row, p.separator) {
			continue
		}
		cells := p.split(row)
		switch {
		case row[0] == '#' && isMetadata(row):
			p.faultf(line+t, "comment inside a sentence; put an empty line before it")
		case len(cells) != p.width:
			p.faultf(line+t, "got %s, want %d as on line %d; %s", textio.Plural(len(cells), "column"), p.width, p.widthLine, p.advice(len(cells)))
		case s != nil:
			for c, cell := range cells {
				s.Columns[c][t] = cell
			}
			if p.separator == '\t' && (row[0] == ' ' || strings.HasPrefix(row[len(cells[0]):], " ")) {
				word, _, _ := strings.Cut(row, "\t")
				s.padded = append(s.padded, aside{t, word})
			}
		}
	}
	if len(p.faults) > 0 {
		return nil
	}
	return s
}

// fillPlain is the fast path for a row with one separator between cells and no
// other white space. It reports whether the row was such, and filled the columns.
func fillPlain(columns [][]string, t int, row string, separator byte) bool {
	c, start := 0, 0
	for i := range len(row) {
		if row[i] > ' ' {
			continue
		}
		if row[i] != separator || i == start || c == len(columns)-1 {
			return false
		}
		columns[c][t], c, start = row[start:i], c+1, i+1
	}
	columns[c][t] = row[start:]
	return c == len(columns)-1 && start < len(row) && row[0] != '#'
}

func (p *conllParser) advice(got int) string {
	switch {
	case p.format == Text && !p.spans && (p.width > 4 || got > 4):
		return "this looks like raw text, but a corpus has one word on each line"
	case got < p.width:
		return "add what is missing"
	}
	return "remove what is extra, or separate columns with tabs if a token holds spaces"
}
