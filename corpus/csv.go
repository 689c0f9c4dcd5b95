package corpus

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/table"
	"github.com/chaintag/chaintag/internal/textio"
)

const maxTitleRows = 10 // above a header

// A csvParser reads a spreadsheet's export that has a word on each row.
type csvParser struct {
	*Reader
	rows      *table.Reader
	names     []string
	widthLine int
	layout    *Layout
	ahead     *table.Row // the first of the next sentence
	above     table.Row  // the last that had every column

	// The columns that number documents, sentences and words, or -1.
	documents, sentences, positions int
	document                        string
	warnedOfGap, warnedOfNumber     bool
}

// nextRow returns a row with its cells as they are meant.
func (p *csvParser) nextRow() (row table.Row, ok bool) {
	if p.ahead != nil {
		row, p.ahead = *p.ahead, nil
		return row, true
	}
	row, ok = p.rows.Next()
	if !ok {
		p.next() // records why there is none
		return row, false
	}
	if row.Err != nil {
		p.faultf(row.Line, "%w", row.Err)
	}
	row.Cells = cleanCells(row.Cells, p.rows.Width)
	return row, true
}

func cleanCells(cells []string, width int) []string {
	for i, cell := range cells {
		cells[i] = unguardFormula(trim(cell))
	}
	return trimCells(cells, max(1, width))
}

func splitCSV(line string, separator byte) []string {
	return cleanCells(table.Split(line, separator, 0), 0)
}

func (p *csvParser) parse() *Sentence {
	if p.rows == nil && !p.readHeader() {
		return nil
	}
	var rows []table.Row
	afterGap := false
	for size := 0; p.fits(len(rows), size); {
		row, ok := p.nextRow()
		if !ok {
			break
		}
		if isGap := all(row.Cells, isEmpty); isGap || slices.Equal(row.Cells, p.names) {
			if len(rows) > 0 && (p.sentences < 0 || !isGap) {
				break
			}
			afterGap = len(rows) > 0
			continue
		}
		if len(row.Cells) != p.rows.Width {
			p.refuseWidth(row)
			continue
		}
		p.above = row
		if len(rows) > 0 && p.opensSentence(row.Cells, rows[0].Cells) {
			p.ahead = &row
			p.compareNumbers(rows[0], row)
			break
		}
		if afterGap && !p.warnedOfGap {
			p.warnedOfGap = true
			p.notef(row.Line, "the sentence goes on after an empty row, as its number does; if a new one starts here, number it anew or add a column \"document\"")
		}
		rows = append(rows, row)
		for _, cell := range row.Cells {
			size += len(cell) + 1
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return p.sentence(rows)
}

// refuseWidth reports a row that has too few or too many cells.
func (p *csvParser) refuseWidth(row table.Row) {
	if row.Err != nil {
		return // it has been reported
	}
	// A word holds no line break, so a quoted text that does is read as several rows.
	// A word that starts with a quotation mark looks the same, so both causes are given.
	opensText := func(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] != '"' }
	got := textio.Plural(len(row.Cells), "column")
	for _, r := range []table.Row{p.above, row} {
		if slices.ContainsFunc(r.Cells, opensText) {
			p.faultf(r.Line, "a quoted cell goes on past its line, or else line %d has %s in place of %d; mend that or, if the rows hold texts and not words, name their column with records.Options.Field",
				row.Line, got, p.rows.Width)
			return
		}
	}
	p.faultf(row.Line, "got %s, want %d as on line %d; fill every cell, and put quotes around one that holds %q",
		got, p.rows.Width, p.widthLine, p.rows.Separator)
}

// opensSentence reports whether a row starts another sentence than the one that first did.
func (p *csvParser) opensSentence(row, first []string) bool {
	// Some exports give a number on its first row only.
	changes := func(c int) bool { return c >= 0 && row[c] != "" && !sameNumber(row[c], first[c]) }
	restarts := p.sentences >= 0 && p.positions >= 0 && row[p.positions] == first[p.positions] && p.hasPositions(first)
	return changes(p.sentences) || changes(p.documents) && !sameNumber(row[p.documents], p.document) || restarts
}

// compareNumbers warns where a spreadsheet's fault, such as #N/A, may have split a sentence.
func (p *csvParser) compareNumbers(first, next table.Row) {
	if c := p.sentences; c >= 0 && !p.warnedOfNumber && isNumeral(first.Cells[c]) != isNumeral(next.Cells[c]) && next.Cells[c] != "" {
		p.warnedOfNumber = true
		p.notef(next.Line, "a sentence starts here, as %.20q follows %.20q; if it does not, mend the number", next.Cells[c], first.Cells[c])
	}
}

func (p *csvParser) hasPositions(first []string) bool {
	return first[p.positions] == "0" || first[p.positions] == "1"
}

// sameNumber sees through what spreadsheets and data frames do to some of a
// column's numbers: 7, 7.0, 07 and "Sentence: 7" are one.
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

func (p *csvParser) sentence(rows []table.Row) *Sentence {
	s := newTable(len(rows), p.rows.Width)
	s.Line = rows[0].Line
	line := s.Line
	for t, row := range rows {
		for c, cell := range row.Cells {
			s.Columns[c][t] = cell
		}
		for ; line < row.Line; line++ {
			s.skipped = append(s.skipped, t)
		}
		line++
	}
	if c := p.documents; c >= 0 && s.Columns[c][0] != "" && !sameNumber(s.Columns[c][0], p.document) {
		s.NewDocument, p.document = true, s.Columns[c][0]
	}
	if p.layout == nil {
		p.layout = p.newLayout(s, CSV, p.names, p.rows.Separator)
		if c := p.layout.Label; c >= 0 && all(s.Columns[c], isEmpty) {
			p.layout.Label = -1 // waiting to be filled in
		}
	}
	s.Layout = p.layout
	p.checkCells(s)
	return s
}

// proseWords is how many words in a cell make it a sentence, and not a name.
const proseWords = 5

func (p *csvParser) checkCells(s *Sentence) {
	isProse := func(cell string) bool { return strings.Count(cell, " ") >= proseWords-1 }
	if all(s.Words(), isEmpty) {
		p.faultf(s.Line, "the sentence has no words; remove its rows, or set Options.WordColumn")
	}
	for c, column := range s.Columns {
		isText := c == p.layout.Word || p.layout.guessed && c == p.layout.Label
		if p.count == 0 && isText && 2*count(column, isProse) > len(column) {
			heading := cmp.Or(p.layout.name(c), column[0])
			if isProse(heading) {
				heading = "NAME, below a row of headings"
			}
			p.stopf(s.Line, "%v holds whole sentences, not a word on each row; tag it as text with records.Options.Field %s", p.layout.columnID(c), textio.Printable(heading))
		}
	}
	if c := p.layout.Label; c >= 0 && (p.err == nil || errors.Is(p.err, io.EOF)) {
		for t, label := range s.Columns[c] {
			if label == "" {
				p.faultf(s.LineOf(t), "the label is empty; fill it in, with ? if it is unknown")
			}
		}
	}
}

// readHeader finds the separator and the headings, below any title.
func (p *csvParser) readHeader() bool {
	lines, separator := p.readTop()
	if len(lines) == 0 {
		p.next() // records why there are none
		return false
	}
	first := splitCSV(lines[0].Text, separator)
	if p.names == nil && (!slices.ContainsFunc(first[1:], isWordTag) && startsWithHeadings(lines, separator) || len(first) == 1 && roleOf(first[0]) == wordRole) {
		p.names = first
	}
	p.rows, p.widthLine = table.NewReader(p.lines, separator), lines[0].Number
	p.rows.Width = len(first)
	p.rows.Unread(lines...)
	p.documents, p.sentences = findRole(p.names, documentRole), findRole(p.names, sentenceRole)
	p.positions = slices.IndexFunc(p.names, namesPositions)
	if p.opts.SentenceColumn != "" {
		var err error
		p.sentences, err = findColumn(p.opts.SentenceColumn, p.names, len(first))
		if err != nil {
			p.stopf(p.widthLine, "%w", err)
		}
	}
	if len(first) > maxColumns {
		p.stopf(p.widthLine, "more than %d columns; put one word on each row", maxColumns)
	}
	return p.err == nil
}

// readTop returns the line of headings, if one of the first is clearly that, and else all those lines.
func (p *csvParser) readTop() (lines []table.Line, separator byte) {
	for len(lines) < maxTitleRows && p.lines.Next() {
		line := table.Line{Text: p.lines.Text(), Number: p.lines.Number()}
		if strings.Trim(line.Text, table.Separators+" ") == "" {
			line.Text = ""
		}
		if line.Text == "" && (len(lines) == 0 || lines[len(lines)-1].Text == "") || isSeparatorHint(line.Text) {
			continue
		}
		if separator := headerSeparator(line.Text); separator != 0 {
			p.names = splitCSV(line.Text, separator)
			return []table.Line{line}, separator
		}
		lines = append(lines, line)
	}
	return lines, commonestSeparator(lines)
}

// startsWithHeadings reports whether the first row ends in a word where the
// second has a well-known tag.
func startsWithHeadings(lines []table.Line, separator byte) bool {
	return len(lines) > 1 && slices.ContainsFunc(splitCSV(lines[1].Text, separator)[1:], isWordTag)
}

// isSeparatorHint recognises the line "sep=;" that Excel understands.
func isSeparatorHint(line string) bool { return len(line) == 5 && strings.HasPrefix(line, "sep=") }

// headerSeparator returns the separator that makes a line a header, or 0.
func headerSeparator(line string) byte {
	for _, separator := range []byte(table.Separators) {
		if strings.IndexByte(line, separator) >= 0 && isHeader(splitCSV(line, separator)) {
			return separator
		}
	}
	return 0
}

func commonestSeparator(lines []table.Line) byte {
	best, most := byte(','), 0
	for _, separator := range []byte(table.Separators) {
		n := 0
		for _, line := range lines {
			n += min(1, strings.Count(line.Text, string(separator)))
		}
		if n > most {
			best, most = separator, n
		}
	}
	return best
}
