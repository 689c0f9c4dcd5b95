package records

import (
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
	separator byte
	headings  []string
	column    int // of the field
}

// NewTable reads UTF-8 as far as the headings. One of them must be the field,
// in either case.
func NewTable(r io.Reader, o Options) (*Table, error) {
	t := &Table{options: o.withDefaults(), lines: o.lines(r)}
	var likeliest []string
	for t.lines.Number() < csvrows.MaxTitleLines && t.lines.Next() {
		if t.readHeadings(t.lines.Text()) {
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
	t.separator, t.headings = csvrows.Separator(line), nil
	if strings.HasSuffix(strings.TrimSuffix(strings.ToLower(t.options.File), ".gz"), ".tsv") && !strings.ContainsRune(line, rune(t.separator)) {
		t.separator = '\t' // a single column, whose commas are text
	}
	if cells := csvrows.Split(line, t.separator, 0); !isBlank(cells) {
		for _, cell := range cells {
			t.headings = append(t.headings, strings.TrimSpace(cell))
		}
	}
	t.column = csvrows.Find(t.headings, t.options.Field)
	return t.column >= 0
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// AppendHeader appends the row of headings, to go above [Record.AppendWith].
func (t *Table) AppendHeader(dst []byte) []byte {
	if t.headings == nil {
		return dst
	}
	return csvrows.AppendRow(dst, t.headings, t.separator)
}

// Rows yields a record for each row as soon as it has arrived. An empty line is no row.
func (t *Table) Rows() iter.Seq2[Record, error] {
	rows := csvrows.NewReader(t.lines, t.separator)
	return readRecords(t.options, t.lines, func() (Record, bool) {
		for r, ok := rows.Next(); ok; r, ok = rows.Next() {
			if r.Err != nil {
				return Record{Line: r.Line, content: unreadable{r.Err}}, true
			}
			if len(r.Cells) > 1 || len(r.Cells) == 1 && (len(t.headings) == 1 || !isBlank(r.Cells)) {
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
	if len(r.cells) < width && !isBlank(r.headings[len(r.cells):]) || len(r.cells) > width && !isBlank(r.cells[width:]) {
		return "", nil, fmt.Errorf("got %s, want %d as in the headings; put quotation marks around a cell that holds %q or a line break",
			textio.Plural(len(r.cells), "cell"), width, r.separator)
	}
	var w docjson.Writer
	w.Raw("{")
	for c, cell := range r.cells[:min(width, len(r.cells))] {
		name := r.headings[c]
		if c == r.column || name == "" && cell == "" {
			continue
		}
		if name == "" || slices.Index(r.headings, name) < c {
			name = strings.TrimPrefix(name+"_"+strconv.Itoa(c), "_")
		}
		w.Member(name)
		w.String(cell)
	}
	w.Raw("}")
	return r.cells[r.column], w.Bytes, nil
}

func (r row) appendWith(dst []byte, _, text string) []byte {
	cells := slices.Clone(r.cells)
	cells[r.column] = text
	return csvrows.AppendRow(dst, cells, r.separator)
}
