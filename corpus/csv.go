package corpus

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
)

// A csvParser reads a spreadsheet's export that has a word on each row.
type csvParser struct {
	*Reader
	rows      *csvrows.Reader
	names     []string
	widthLine int
	layout    *Layout
	lastFull  csvrows.Row // the last row that had every column

	// The columns that number documents, sentences and words, or -1.
	documentColumn, sentenceColumn, positionColumn int
	document                                       string // the number of the current one

	pending pendingRows
}

// pendingRows are those of a sentence whose end has not been read yet.
type pendingRows struct {
	rows     []csvrows.Row
	bytes    int
	faulty   bool
	afterGap bool // an empty row has come, and not ended it
}

// cleanCells trims them, and removes the guards against formulas.
func cleanCells(cells []string, width int) []string {
	for i, cell := range cells {
		cells[i] = csvrows.UnguardFormula(trim(cell))
	}
	return trimCells(cells, max(1, width))
}

// parse reads one row.
func (p *csvParser) parse() {
	if p.rows == nil && !p.readHeader() {
		return
	}
	row, ok := p.rows.Next()
	row.Cells = cleanCells(row.Cells, p.rows.Width)
	switch isGap := all(row.Cells, isEmpty); {
	case !ok:
		p.next() // records why there is none
		p.endSentence()
		return
	case isGap && p.sentenceColumn >= 0: // the numbers say where sentences end
		p.pending.afterGap = len(p.pending.rows) > 0
	case isGap, slices.Equal(row.Cells, p.names):
		p.endSentence()
	case len(row.Cells) == p.rows.Width:
		p.addRow(row)
	case row.Err == nil:
		p.reportWidth(row)
		p.pending.faulty = true
	}
	if row.Err != nil {
		p.faultf(row.Line, "%w", row.Err)
		p.pending.faulty = true
	}
}

func (p *csvParser) addRow(row csvrows.Row) {
	p.lastFull = row
	if rows := p.pending.rows; len(rows) > 0 && p.opensSentence(row.Cells, rows[0].Cells) {
		p.compareNumbers(rows[0], row)
		p.endSentence()
	}
	if p.pending.afterGap {
		p.warnOncef("gap", row.Line, "the sentence goes on after an empty row, as its number does; if a new one starts here, number it anew or add a column \"document\"")
	}
	p.pending.rows = append(p.pending.rows, row)
	for _, cell := range row.Cells {
		p.pending.bytes += len(cell) + 1
	}
	p.checkSize(len(p.pending.rows), p.pending.bytes)
}

func (p *csvParser) endSentence() {
	if len(p.pending.rows) > 0 {
		p.faulty = p.pending.faulty
		p.emit(p.sentence(p.pending.rows))
	}
	p.pending = pendingRows{}
}

// reportWidth reports a row that has too few or too many cells.
func (p *csvParser) reportWidth(row csvrows.Row) {
	// A word holds no line break, so a quoted text that does is read as several rows.
	// A word that starts with a quotation mark looks the same, so both causes are given.
	opensText := func(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] != '"' }
	got := textio.Plural(len(row.Cells), "column")
	for _, r := range []csvrows.Row{p.lastFull, row} {
		if slices.ContainsFunc(r.Cells, opensText) {
			p.faultf(r.Line, "a quoted cell goes on past its line, or else line %d has %s in place of %d; mend that or, if the rows hold texts and not words, name their column with %v",
				row.Line, got, p.rows.Width, advice.Field)
			return
		}
	}
	p.faultf(row.Line, "got %s, want %d as on line %d; fill every cell, and put quotes around one that holds %q",
		got, p.rows.Width, p.widthLine, p.rows.Separator)
}

// opensSentence reports whether row belongs to another sentence than the row first.
func (p *csvParser) opensSentence(row, first []string) bool {
	// Some exports give a number on its first row only.
	changes := func(c int) bool { return c >= 0 && row[c] != "" && !sameNumber(row[c], first[c]) }
	newDocument := changes(p.documentColumn) && !sameNumber(row[p.documentColumn], p.document)
	return changes(p.sentenceColumn) || newDocument || p.positionRestarts(row, first)
}

// positionRestarts reports whether the words are counted from 0 or 1 again, which
// separates two sentences that have the same number.
func (p *csvParser) positionRestarts(row, first []string) bool {
	c := p.positionColumn
	return p.sentenceColumn >= 0 && c >= 0 && row[c] == first[c] && (first[c] == "0" || first[c] == "1")
}

// compareNumbers warns where a spreadsheet's error value, such as #N/A, may have split a sentence.
func (p *csvParser) compareNumbers(first, next csvrows.Row) {
	if c := p.sentenceColumn; c >= 0 && next.Cells[c] != "" && isNumeral(first.Cells[c]) != isNumeral(next.Cells[c]) {
		p.warnOncef("number", next.Line, "a sentence starts here, as %.20q follows %.20q; if it does not, mend the number", next.Cells[c], first.Cells[c])
	}
}

// sameNumber compares numbers that spreadsheets and data frames may have
// reformatted: 7, 7.0, 07 and "Sentence: 7" are the same.
func sameNumber(a, b string) bool {
	bare := func(id string) string {
		id = strings.TrimLeft(strings.TrimPrefix(strings.ToLower(norm.NFKC.String(id)), "sentence"), ": #0")
		if point := strings.LastIndexAny(id, ".,"); point >= 0 && strings.Trim(id[point+1:], "0") == "" {
			return id[:point]
		}
		return id
	}
	return a == b || a != "" && b != "" && bare(a) == bare(b)
}

func (p *csvParser) sentence(rows []csvrows.Row) *Sentence {
	s := newTable(len(rows), p.rows.Width)
	s.Line = rows[0].Line
	line := s.Line
	for t, row := range rows {
		s.setRow(t, row.Cells)
		for ; line < row.Line; line++ {
			s.extraLines = append(s.extraLines, t)
		}
		line++
	}
	if c := p.documentColumn; c >= 0 && s.Columns[c][0] != "" && !sameNumber(s.Columns[c][0], p.document) {
		s.NewDocument, p.document = true, s.Columns[c][0]
	}
	if p.layout == nil {
		var err error
		p.layout, err = p.opts.newLayout([]*Sentence{s}, CSV, p.names, p.rows.Separator)
		if err != nil {
			p.stopf(s.Line, "%w", err)
		}
		p.refuseProse(s, p.layout)
		if c := p.layout.Label; c >= 0 && all(s.Columns[c], isEmpty) {
			p.layout.Label = -1 // waiting to be filled in
		}
	}
	s.Layout = p.layout
	p.checkCells(s)
	return s
}

func (p *csvParser) checkCells(s *Sentence) {
	if all(s.Words(), isEmpty) {
		p.faultf(s.Line, "the sentence has no words; remove its rows, or set %v", advice.WordColumn)
	}
	if c := p.layout.Label; c >= 0 && !p.failed() {
		for t, label := range s.Columns[c] {
			if label == "" {
				p.faultf(s.LineOf(t), "the label is empty; fill it in, with ? if it is unknown")
			}
		}
	}
}
