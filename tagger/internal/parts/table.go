package parts

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/redact"
)

// table yields a part for each row of CSV or TSV. Headings stay, and are the names
// of the cells below them.
func table(r io.Reader, o *Options) Parts {
	return func(yield func(Part, error) bool) {
		g := &grid{Options: o}
		r, err := g.survey(r)
		if err != nil {
			yield(Part{}, &corpus.ParseError{File: o.File, Err: err})
			return
		}
		t := &tape{r: r}
		lines := textio.NewDecodedLines(t, o.File, o.Encoding)
		rows := csvrows.NewReader(lines, g.separator)
		for row, ok := rows.Next(); ok; row, ok = rows.Next() {
			p, spans, err := t.part(o, row.Line, row.Line+strings.Count(strings.Join(row.Cells, ""), "\n"))
			p.cut = func(c *cutter) error { return g.addRow(c, row, span{spans[0].start, spans[len(spans)-1].end}) }
			if !yield(p, err) || err != nil {
				return
			}
		}
		yield(t.rest(o), lines.Err())
	}
}

// A grid is what the first lines show of a table.
type grid struct {
	*Options
	separator   byte
	headings    []string
	headingLine int   // 0 if no row is surely one of headings
	mayBeRecord bool  // so that row is read like any other
	width       int   // of the first row, if there are none
	columns     []int // of the fields
}

// survey finds the separator and the headings, and returns all of r.
func (g *grid) survey(r io.Reader) (io.Reader, error) {
	var head []string
	found := false
	r = textio.Peek(r, func(line string) bool {
		head = append(head, line)
		found = g.findHeadings(head)
		return !found && len(head) <= csvrows.MaxTitleLines
	})
	first := slices.IndexFunc(head, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 {
		g.separator, g.columns = ',', nil
	} else if !found {
		g.separator = csvrows.SeparatorOfRow(g.File, head[first])
		g.headings = csvrows.Split(head[first], g.separator, 0)
	}
	for _, field := range g.Fields {
		column := csvrows.Find(g.headings, field)
		if g.NoHeader {
			number, err := strconv.Atoi(field)
			if err != nil || number < 0 {
				return nil, advice.Errorf("with %v, set %v to the number of a column, counted from 0", advice.NoHeader, advice.Field)
			}
			column = number
		}
		if column < 0 && (first >= 0 || len(head) > csvrows.MaxTitleLines) {
			return nil, advice.Errorf("no column is headed %q; name one of %.40q with %v", field, g.headings[:min(len(g.headings), maxChoices)], advice.Field)
		}
		g.columns = append(g.columns, column)
	}
	g.width = len(g.headings)
	if g.NoHeader || !found && g.width > 1 || len(g.Fields) == 0 && g.mayBeData(head) {
		g.headings, g.headingLine = nil, 0
	}
	if len(g.Fields) == 0 && g.headingLine > 0 {
		g.mayBeRecord = !redact.AreHeadings(g.headings, csvrows.Split(head[len(head)-1], g.separator, 0), g.Tagger.WordTable())
	}
	return r, nil
}

// mayBeData reports whether the row that was taken for headings must be covered all
// the same: it holds data, or follows another row of cells and names nothing personal.
func (g *grid) mayBeData(head []string) bool {
	followsRow := slices.ContainsFunc(head[:max(g.headingLine-1, 0)], func(line string) bool {
		return filled(csvrows.Split(line, g.separator, 0)) > 1
	})
	return slices.ContainsFunc(g.headings, g.isData) || followsRow && !slices.ContainsFunc(g.headings, redact.IsEvidence)
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// findHeadings tries the last of some lines, and reports whether the search is over.
func (g *grid) findHeadings(head []string) bool {
	last := len(head) - 1
	switch {
	case g.NoHeader:
		g.separator = csvrows.SeparatorOfRow(g.File, head[last])
		g.headings = csvrows.Split(head[last], g.separator, 0)
		return strings.TrimSpace(head[last]) != ""
	case len(g.Fields) > 0:
		return g.tryHeadings(head, last, func(cells []string) bool { return csvrows.Find(cells, g.Fields[0]) >= 0 })
	}
	// Unlike a title, headings fill several cells, and have as many as the row below.
	return last > 0 && g.tryHeadings(head, last-1, func(cells []string) bool {
		goesOn := strings.Count(head[last], `"`)%2 == 1
		return (filled(cells) > 1 || filled(cells) == 1 && cells[0] == "") && (goesOn || len(csvrows.Split(head[last], g.separator, 0)) == len(cells))
	})
}

func (g *grid) tryHeadings(head []string, i int, fits func(cells []string) bool) bool {
	g.separator = csvrows.SeparatorIn(g.File, head[i])
	cells := csvrows.Split(head[i], g.separator, 0)
	if !fits(cells) {
		return false
	}
	g.headings, g.headingLine = cells, i+1
	return true
}

func (g *grid) addRow(c *cutter, row csvrows.Row, s span) error {
	isNarrowed := len(g.Fields) > 0
	switch {
	case row.Err != nil:
		return row.Err
	case row.Line == g.headingLine && !g.mayBeRecord, isNarrowed && row.Line < g.headingLine, strings.TrimSpace(c.text(s)) == "":
		return nil
	}
	cells := cellsOf(c.source, s, g.separator, row.Cells)
	if isNarrowed {
		if err := g.checkWidth(row.Cells, len(cells)); err != nil {
			return err
		}
	}
	for i, cell := range cells {
		name := ""
		if i < len(g.headings) && row.Line > max(g.headingLine, 1) {
			name = g.headings[i]
		}
		if !isNarrowed || slices.Contains(g.columns, i) {
			c.addValue(name, cell.span, cell.syntax)
		}
	}
	return nil
}

// checkWidth refuses a row in which the cells may have slipped out of their columns.
func (g *grid) checkWidth(cells []string, located int) error {
	last := slices.Max(g.columns)
	hasExtra := len(cells) > g.width && strings.TrimSpace(strings.Join(cells[g.width:], "")) != ""
	lacksSome := len(cells) < len(g.headings) && strings.TrimSpace(strings.Join(g.headings[len(cells):], "")) != ""
	if last >= len(cells) || located != len(cells) || hasExtra || lacksSome {
		return fmt.Errorf("got %s, want %d; put quotation marks around a cell that holds %q or a line break",
			textio.Plural(len(cells), "cell"), max(g.width, last+1), g.separator)
	}
	return nil
}

type cell struct {
	span
	syntax tagger.Syntax
}

// cellsOf finds where the values of a row stand. Whatever they are, the cells
// cover all of the row but its separators, and spaces around quotation marks.
func cellsOf(source string, row span, separator byte, values []string) (cells []cell) {
	source = source[:row.end]
	for at := row.start; at <= row.end; at++ {
		start := len(source) - len(strings.TrimLeft(source[at:], " "))
		if len(cells) < len(values) {
			end := start + quotedLength(source[start:], values[len(cells)])
			next := len(source) - len(strings.TrimLeft(source[end:], " "))
			if end > start && (next == row.end || source[next] == separator) {
				cells, at = append(cells, cell{span{start, end}, tagger.CSVCell}), next
				continue
			}
		}
		length := strings.IndexByte(source[at:], separator)
		if length < 0 {
			length = row.end - at
		}
		cells = append(cells, cell{span: span{at, at + length}})
		at += length
	}
	return cells
}

// quotedLength returns how much of source is a value in quotation marks, or 0.
func quotedLength(source, value string) int {
	rest, ok := strings.CutPrefix(source, `"`)
	for i := 0; ok && i < len(value); i++ {
		switch b := value[i]; {
		case b == '"' && strings.HasPrefix(rest, `""`):
			rest = rest[2:]
		case b == '\n' && strings.HasPrefix(rest, "\r"):
			rest = rest[1+restOfLineEnd([]byte(rest[1:min(len(rest), 3)])):]
		default:
			rest, ok = strings.CutPrefix(rest, value[i:i+1])
		}
	}
	if !ok || !strings.HasPrefix(rest, `"`) {
		return 0
	}
	return len(source) - len(rest) + 1
}
