package records

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/textio"
)

// A Table is a CSV or TSV file with a row of headings, which may stand below a
// title. Commas, semicolons, tabs or bars separate its cells, and a cell in
// quotation marks may hold those and line breaks.
type Table struct {
	options   *Options
	lines     *textio.Lines
	rows      *csvrows.Reader
	separator byte
	headings  []string
	members   []string // by column, a name that no other has
	column    int      // of the field
}

// NewTable reads UTF-8 as far as the headings. One of them must be the field,
// in either case.
func NewTable(r io.Reader, o Options) (*Table, error) {
	t := &Table{options: o.withDefaults(), lines: o.lines(r)}
	if o.NoHeader {
		return t, t.numberColumns()
	}
	var likeliest []string
	for t.lines.Number() < csvrows.MaxTitleLines && t.lines.Next() {
		if t.readHeadings(t.lines.Text()) {
			t.nameMembers()
			return t, nil
		}
		if len(t.headings) > len(likeliest) && len(likeliest) < 2 && !strings.HasPrefix(t.lines.Text(), "sep=") {
			likeliest = t.headings
		}
	}
	if err := t.lines.Err(); err != nil {
		return nil, err
	}
	if likeliest == nil && t.lines.Number() < csvrows.MaxTitleLines { // an empty file has no rows
		t.headings = nil
		return t, nil
	}
	missing := advice.Errorf("no column is headed %q; name one of %.40q with %v", t.options.Field, likeliest[:min(len(likeliest), maxChoices)], advice.Field)
	return nil, &corpus.ParseError{File: o.File, Err: missing}
}

// readHeadings takes a line for the headings, and reports whether it has the field.
func (t *Table) readHeadings(line string) bool {
	t.separator, t.headings = csvrows.SeparatorIn(t.options.File, line), nil
	if cells := csvrows.Split(line, t.separator, 0); !allBlank(cells) {
		for _, cell := range cells {
			t.headings = append(t.headings, strings.TrimSpace(cell))
		}
	}
	t.column = csvrows.Find(t.headings, t.options.Field)
	return t.column >= 0
}

func (t *Table) nameMembers() {
	taken := make(map[string]bool, len(t.headings))
	for c, heading := range t.headings {
		name := heading
		if heading == "" || taken[heading] {
			name = strings.TrimPrefix(heading+"_"+strconv.Itoa(c), "_")
		}
		taken[heading] = true
		t.members = append(t.members, name)
	}
}

// numberColumns heads them 0, 1 and so on, as many as the first row has.
func (t *Table) numberColumns() error {
	column, err := strconv.Atoi(t.options.Field)
	if err != nil || column < 0 {
		return advice.Errorf("with %v, set %v to the number of a column, counted from 0", advice.NoHeader, advice.Field)
	}
	for t.lines.Next() {
		if line := t.lines.Text(); strings.TrimSpace(line) != "" {
			t.column, t.separator = column, csvrows.SeparatorOfRow(t.options.File, line)
			t.rows = csvrows.NewReader(t.lines, t.separator)
			t.rows.Unread(csvrows.Line{Text: line, Number: t.lines.Number()})
			break
		}
	}
	return t.lines.Err()
}

func allBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// Rows yields a record for each row as soon as it has arrived. An empty line is no row.
func (t *Table) Rows() iter.Seq2[Record, error] {
	rows := cmp.Or(t.rows, csvrows.NewReader(t.lines, t.separator))
	return readRecords(t.options, t.lines, func() (Record, bool) {
		for r, ok := rows.Next(); ok; r, ok = rows.Next() {
			if r.Err != nil {
				return Record{Line: r.Line, content: unreadable{r.Err}}, true
			}
			if t.options.NoHeader && t.headings == nil {
				for c := range r.Cells {
					t.headings = append(t.headings, strconv.Itoa(c))
				}
				t.members = t.headings
			}
			if len(r.Cells) > 1 || len(r.Cells) == 1 && (len(t.headings) == 1 || !allBlank(r.Cells)) {
				return Record{Line: r.Line, content: row{t, r.Cells}}, true
			}
		}
		return Record{}, false
	})
}

// A row is a record in a table.
type row struct {
	*Table
	cells []string
}

func (r row) size() (bytes int) {
	for _, cell := range r.cells {
		bytes += len(cell) + 1
	}
	return bytes
}

func (r row) split(string) (text string, others []byte, err error) {
	width := len(r.headings)
	if r.column >= width {
		return "", nil, advice.Errorf("there is no column %d, as the first row has %s; %v counts from 0", r.column, textio.Plural(width, "cell"), advice.Field)
	}
	if len(r.cells) < width && !allBlank(r.headings[len(r.cells):]) || len(r.cells) > width && !allBlank(r.cells[width:]) {
		return "", nil, fmt.Errorf("got %s, want %d as in the headings; put quotation marks around a cell that holds %q or a line break",
			textio.Plural(len(r.cells), "cell"), width, r.separator)
	}
	var w docjson.Writer
	w.Raw("{")
	for c, cell := range r.cells[:min(width, len(r.cells))] {
		if c != r.column && (r.headings[c] != "" || cell != "") {
			w.Member(r.members[c])
			w.String(cell)
		}
	}
	w.Raw("}")
	return r.cells[r.column], w.Bytes, nil
}
