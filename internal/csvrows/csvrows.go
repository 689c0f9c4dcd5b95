// Package csvrows reads and writes the rows of CSV and TSV files with
// encoding/csv. It adds what corpora need: empty lines, which end sentences,
// and quotation marks that are plain text.
package csvrows

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// Separators lists the bytes that may stand between cells.
const Separators = "\t,;|"

// Separator returns the one of [Separators] that splits a row of headings into the most cells.
func Separator(line string) byte {
	best, most := byte(','), 1
	for _, separator := range []byte(Separators) {
		if n := len(Split(line, separator, 0)); n > most {
			best, most = separator, n
		}
	}
	return best
}

// Split returns the cells of a single line, as a [Reader] of that width would.
func Split(line string, separator byte, width int) []string {
	if !strings.Contains(line, `"`) {
		return strings.Split(line, string(separator))
	}
	cells, err := parse(line, separator, false)
	if errors.Is(err, csv.ErrBareQuote) {
		cells, err = parse(line, separator, true)
	}
	if err == nil && len(cells) >= width {
		return cells
	}
	// The line is not valid CSV, or has too few cells, as when two quotation marks
	// that are words look like a pair. Split it at every separator instead.
	plain := strings.Split(line, string(separator))
	if err == nil && (len(plain) != width || separator != '\t') {
		return cells
	}
	for i, cell := range plain {
		if quoted, err := parse(strings.Trim(cell, " "), separator, false); err == nil {
			plain[i] = quoted[0]
		}
	}
	return plain
}

// parse returns the cells of the first row in a text.
func parse(text string, separator byte, lazy bool) ([]string, error) {
	r := csv.NewReader(bufio.NewReaderSize(strings.NewReader(text), len(text)))
	r.Comma, r.TrimLeadingSpace, r.LazyQuotes = rune(separator), separator != '\t', lazy
	return r.Read()
}

// A Row is the cells that start on a line. An empty line has none.
type Row struct {
	Line  int
	Cells []string
	Err   error // if it cannot be read, though later rows may be
}

// A Line is a line of a file, and any fault in its encoding.
type Line struct {
	Text   string
	Number int
	Err    error
}

// A Reader returns each row as soon as its last line has arrived.
type Reader struct {
	Separator byte
	// Width, if set, is the number of cells in a table of words. A line that has
	// as many is a whole row, whatever quotation marks it holds.
	Width int

	lines  *textio.Lines
	unread []Line // a stack: the last comes next
}

// NewReader returns a reader of the rows in lines.
func NewReader(lines *textio.Lines, separator byte) *Reader {
	return &Reader{Separator: separator, lines: lines}
}

// Unread makes these lines come before the rest.
func (r *Reader) Unread(lines ...Line) {
	r.unread = append(r.unread, lines...)
	slices.Reverse(r.unread[len(r.unread)-len(lines):])
}

func (r *Reader) nextLine() (line Line, ok bool) {
	if last := len(r.unread) - 1; last >= 0 {
		line, r.unread = r.unread[last], r.unread[:last]
		return line, true
	}
	if !r.lines.Next() {
		fault, isBadLine := errors.AsType[*textio.Error](r.lines.Recover())
		if !isBadLine {
			return line, false
		}
		line.Err = fault.Err
	}
	line.Text, line.Number = r.lines.Text(), r.lines.Number()
	return line, true
}

// Next returns the next row. At the end, the lines' Err says why there is none.
func (r *Reader) Next() (row Row, ok bool) {
	first, ok := r.nextLine()
	row = Row{Line: first.Number, Err: first.Err}
	if first.Text == "" {
		return row, ok
	}
	row.Cells = Split(first.Text, r.Separator, r.Width)
	isWhole := r.Width > 0 && len(row.Cells) >= r.Width
	if !isWhole && strings.Contains(first.Text, `"`) {
		r.readMultiline(&row, first)
	}
	return row, true
}

// maxCellLines bounds, with [textio.MaxLine], the search for the end of a quoted cell.
const maxCellLines = 500_000

var (
	errUnclosed = errors.New("a quotation mark opens a cell and none closes it; double those that are text, and put the cell in quotation marks")
	errTooLong  = fmt.Errorf("a quoted cell is longer than %d MiB or %d lines; break it up, or add its closing quotation mark", textio.MaxLine>>20, maxCellLines)
)

// readMultiline replaces the cells of a row if one of them holds line breaks.
func (r *Reader) readMultiline(row *Row, first Line) {
	if _, err := parse(first.Text+`"`, r.Separator, false); err != nil {
		return // the line leaves no cell open
	}
	var later []Line
	text, fault := []byte(first.Text), first.Err
	for open := true; open; {
		if len(text) > textio.MaxLine || len(later) == maxCellLines {
			r.leaveOpen(row, later, errTooLong)
			return
		}
		line, ok := r.nextLine()
		if !ok {
			break
		}
		later, fault = append(later, line), cmp.Or(fault, line.Err)
		text = append(append(text, '\n'), line.Text...)
		open = strings.Count(line.Text, `"`)%2 == 0
	}
	cells, err := parse(string(text), r.Separator, false)
	if err == nil && (r.Separator != '\t' || !joinsRows(cells, first, later)) {
		row.Cells, row.Err = cells, fault
		return
	}
	r.leaveOpen(row, later, errUnclosed)
}

// leaveOpen makes the lines after a row with an open cell rows of their own again.
func (r *Reader) leaveOpen(row *Row, later []Line, fault error) {
	r.Unread(later...)
	if r.Separator != '\t' { // TSV need not quote at all
		row.Err = fault
	}
}

// joinsRows reports whether two stray quotation marks in TSV only look like a pair: they
// enclose a tab or there is just one column, and a later line has as many cells as the first.
func joinsRows(cells []string, first Line, later []Line) bool {
	tabs := strings.Count(first.Text, "\t")
	enclosesTab := slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\t") })
	return (enclosesTab || len(cells) == 1) &&
		slices.ContainsFunc(later, func(line Line) bool { return strings.Count(line.Text, "\t") == tabs })
}

// AppendRows appends rows, each with its line end.
func AppendRows(dst []byte, rows [][]string, separator byte) []byte {
	out := bytes.NewBuffer(dst)
	w := csv.NewWriter(out)
	w.Comma = rune(separator)
	_ = w.WriteAll(rows) // a buffer takes everything
	return out.Bytes()
}
