package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

const documentMarker = "-DOCSTART-"

// A conllParser reads columns, those of CoNLL-U Plus among them.
type conllParser struct {
	block
	layout    *Layout
	separator byte
	width     int
	widthLine int      // the line that set the width
	names     []string // from a header, or declared
	declared  bool     // by "# global.columns"
	spans     bool     // the first row ends in a label of a span scheme
	numbered  bool     // rows start with a number, so none starts with "#"
	pending   []string // document markers waiting for their sentence
	ahead     []outcome
}

// An outcome is what came of reading a sentence ahead of its turn.
type outcome struct {
	sentence *Sentence
	faults   []error
	err      error
}

func (p *conllParser) parse() *Sentence {
	if p.layout == nil {
		p.settle()
	}
	var s *Sentence
	if len(p.ahead) > 0 {
		s, p.faults, p.err = p.ahead[0].sentence, p.ahead[0].faults, p.ahead[0].err
		p.ahead = p.ahead[1:]
	} else if p.layout != nil && p.err == nil {
		s = p.sentence()
	}
	if s != nil {
		s.Layout = p.layout
	}
	return s
}

// settle decides the layout by the first sentence. Only if that leaves the words
// in doubt does it read on, since a slow pipe may be waiting for its answer.
func (p *conllParser) settle() {
	var sample []*Sentence
	for p.err == nil && len(p.ahead) < maxSample {
		s := p.sentence()
		if len(sample) == 0 && len(p.faults) > 0 {
			return
		}
		if s == nil && len(p.faults) == 0 && p.err == nil {
			continue
		}
		p.ahead = append(p.ahead, outcome{s, p.faults, p.err})
		p.faults = nil
		if s == nil {
			continue
		}
		sample = append(sample, s)
		if p.names != nil || p.opts.WordColumn != "" || showsWords(sample) {
			break
		}
	}
	if len(sample) == 0 {
		return
	}
	p.err = nil
	first := sample[0]
	p.layout = p.newLayout(first, CoNLL, p.names, p.separator, sample[1:]...)
	if p.err != nil {
		p.ahead = nil
	} else if last := first.Columns[p.width-1]; marksSpans(last[1:]) && !fitsSpans(last[0]) && len(last[0]) > 1 {
		p.faultf(first.Line, "%.40q is unlike the labels below it; mend it, or if this is a header remove it or set Options.Format to csv", last[0])
		p.ahead[0].faults = p.faults
	}
	p.layout.header = p.names != nil && !p.declared
	if p.declared {
		p.layout.declare(p.opts.WordColumn == "")
	}
	if p.width == 1 {
		p.layout.separator = '\t' // for the columns that get added
	}
	p.numbered = p.numbered || p.layout.Word > 0 && p.layout.kinds[0] == numberKind
}

// sentence reads up to the next empty line or document marker.
func (p *conllParser) sentence() *Sentence {
	if len(p.rows) == 0 && !p.gather() {
		return nil
	}
	if p.width == 0 {
		p.measure()
	}
	p.prelude()
	if len(p.rows) == 0 {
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
	if s != nil && p.declared {
		s = p.setAsideNonWords(s)
	}
	if s != nil {
		s.Comments, s.markers, s.NewDocument = comments, markers, markers != nil
	}
	return s
}

func isMarker(row string) bool {
	rest, ok := strings.CutPrefix(row, documentMarker)
	return ok && (rest == "" || isSpace(rest[0]))
}

// measure finds the separator and the number of columns, if the block has words.
func (p *conllParser) measure() {
	if names := declaredColumns(p.rows); len(names) > 0 {
		p.names, p.declared = names, true
	}
	first := slices.IndexFunc(p.rows, func(row string) bool { return row[0] != '#' && !isMarker(row) })
	if first < 0 {
		first = slices.IndexFunc(p.rows, func(row string) bool {
			cells := appendFields(nil, row)
			hashtag := cells[0] != "#" && strings.Contains(trim(row), "\t")
			return !isMarker(row) && !isMetadata(row) && !p.declared && (hashtag || isWordTag(cells[len(cells)-1]))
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
		return
	}
	p.readHeadings(rows)
}

// readHeadings looks for the names of the columns, given the first rows.
func (p *conllParser) readHeadings(rows []string) {
	if p.declared {
		if p.width < len(p.names) {
			p.stopf(p.widthLine, "got %s, but global.columns names %d; make them agree", textio.Plural(p.width, "column"), len(p.names))
			p.rows = nil
			return
		}
		p.numbered = strings.EqualFold(p.names[0], "id")
		p.names = append(p.names, make([]string, p.width-len(p.names))...) // a tagger may have added columns
		return
	}
	var top [][]string
	for _, row := range rows[:min(len(rows), maxSample)] {
		top = append(top, slices.Clone(p.split(row)))
	}
	if len(top[0]) == p.width && (isHeader(top[0]) || headsRows(top[0], top[1:])) {
		p.names = top[0]
		p.spans = slices.ContainsFunc(top[1:], func(row []string) bool { return len(row) == p.width && isSpanLabel(row[p.width-1]) })
	}
	p.numbered = len(top) > 1 && len(top[0]) > 2 && len(top[1]) > 2 && top[0][0] == "1" && top[1][0] == "2"
}

// prelude takes the comments, document markers and headers that come before a sentence.
func (p *conllParser) prelude() {
	for len(p.rows) > 0 {
		switch row := p.rows[0]; {
		case isMarker(row):
			p.markers++
			p.pending = append(p.pending, row)
			if len(p.rows) == 1 {
				p.pending = append(p.pending, "")
			}
		case row[0] == '#' && p.isComment(row):
			p.comments = append(p.comments, row)
		case p.names != nil && slices.Equal(p.split(row), p.names): // again where files were joined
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
	if p.separator == '\t' && !strings.Contains(trim(row), "\t") {
		return true
	}
	cells := p.split(row)
	last := cells[len(cells)-1]
	unlabelled := p.spans && (!fitsSpans(last) || len(last) == 1 && !strings.Contains("Oo?_", last))
	if p.separator != '\t' {
		return len(cells) != p.width || unlabelled
	}
	// With tabs, a row that has a label anywhere is a word, if perhaps a faulty one.
	if slices.ContainsFunc(cells[1:], isWordTag) || last == "0" && len(cells) == p.width && !p.numbered {
		return false
	}
	return p.numbered || (cells[0] == "#" || strings.Contains(cells[0], " ")) && (len(cells) != p.width || unlabelled)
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
