package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

const (
	csvSeparators = "\t,;|"
	maxTitleRows  = 10 // above a header
)

// A csvParser reads a spreadsheet's export. It does not use encoding/csv,
// which drops the empty lines that end sentences, and cannot take the bare
// quotation marks that are common as tokens.
type csvParser struct {
	*Reader
	separator byte
	names     []string
	width     int
	widthLine int
	sentences int // the column that numbers them, or -1
	layout    *Layout
	unread    []csvRow
}

type csvRow struct {
	text string
	line int
}

func (p *csvParser) nextRow() (row csvRow, ok bool) {
	if len(p.unread) > 0 {
		row, p.unread = p.unread[0], p.unread[1:]
		return row, true
	}
	if !p.next() {
		return row, false
	}
	return csvRow{p.lines.Text(), p.lines.Number()}, true
}

func (p *csvParser) parse() *Sentence {
	if p.width == 0 && !p.readHeader() {
		return nil
	}
	var id string
	var cells []string
	var lines []int
	for size := 0; ; {
		row, ok := p.nextRow()
		if size += len(row.text); !ok || !p.fits(len(lines), size) {
			break
		}
		next := splitCSV(row.text, p.separator, p.width)
		if all(next, isEmpty) || slices.Equal(next, p.names) {
			if len(lines) > 0 && (p.sentences < 0 || next[0] != "") {
				break
			}
			continue
		}
		if len(next) != p.width {
			p.faultf(row.line, "got %s, want %d as on line %d; fill every cell, and put quotes around one that holds %q",
				textio.Plural(len(next), "column"), p.width, p.widthLine, p.separator)
			break
		}
		// Some exports give the number on a sentence's first row only.
		if p.sentences >= 0 && next[p.sentences] != "" && next[p.sentences] != id {
			if id = next[p.sentences]; len(lines) > 0 {
				p.unread = slices.Insert(p.unread, 0, row)
				break
			}
		}
		cells, lines = append(cells, next...), append(lines, row.line)
	}
	if len(lines) == 0 {
		return nil
	}
	return p.sentence(cells, lines)
}

func (p *csvParser) sentence(cells []string, lines []int) *Sentence {
	s := newTable(len(lines), p.width)
	for i, cell := range cells {
		s.Columns[i%p.width][i/p.width] = cell
	}
	s.Line = lines[0]
	if p.layout == nil {
		p.layout = p.newLayout(s, CSV, p.names, p.separator)
		if c := p.layout.Label; c >= 0 && all(s.Columns[c], isEmpty) {
			p.layout.Label = -1 // waiting to be filled in
		}
	}
	if s.Layout = p.layout; all(s.Words(), isEmpty) {
		p.faultf(s.Line, "the sentence has no words; remove its rows, or give --word-column")
	}
	if c := p.layout.Label; c >= 0 {
		for t, label := range s.Columns[c] {
			if label == "" {
				p.faultf(lines[t], "the label is empty; fill it in, with ? if it is unknown")
			}
		}
	}
	return s
}

// readHeader finds the separator and the headings, below any title.
func (p *csvParser) readHeader() bool {
	var rows []csvRow
	for filled := 0; filled < maxTitleRows && p.names == nil && p.lines.Next(); {
		row := csvRow{p.lines.Text(), p.lines.Number()}
		empty := strings.Trim(row.text, csvSeparators+" ") == ""
		if empty && (len(rows) == 0 || rows[len(rows)-1].text == "") || isSeparatorHint(row.text) {
			continue
		}
		if filled++; empty {
			row.text = ""
		}
		if rows = append(rows, row); headerSeparator(row.text) != 0 {
			rows, p.separator = rows[len(rows)-1:], headerSeparator(row.text)
			p.names = splitCSV(row.text, p.separator, 0)
		}
	}
	if len(rows) == 0 {
		p.next() // records why there are none
		return false
	}
	if p.names == nil {
		p.separator = commonestSeparator(rows)
	}
	first := splitCSV(rows[0].text, p.separator, 0)
	if p.names == nil && (!slices.ContainsFunc(first[1:], isWordTag) && startsWithHeadings(rows, p.separator) || len(first) == 1 && roleOf(first[0]) == wordRole) {
		p.names = first
	}
	p.width, p.widthLine, p.unread = len(first), rows[0].line, rows
	if p.sentences = findRole(p.names, sentenceRole); p.opts.SentenceColumn != "" {
		var err error
		if p.sentences, err = findColumn(p.opts.SentenceColumn, p.names, p.width); err != nil {
			p.stopf(p.widthLine, "%w", err)
			return false
		}
	}
	if p.width > maxColumns {
		p.stopf(p.widthLine, "more than %d columns; put one word on each row", maxColumns)
	}
	return p.width <= maxColumns
}

// startsWithHeadings reports whether the first row ends in a word where the
// second has a well-known tag.
func startsWithHeadings(rows []csvRow, separator byte) bool {
	return len(rows) > 1 && slices.ContainsFunc(splitCSV(rows[1].text, separator, 0)[1:], isWordTag)
}

// isSeparatorHint recognises the line "sep=;" that Excel understands.
func isSeparatorHint(line string) bool { return len(line) == 5 && strings.HasPrefix(line, "sep=") }

// headerSeparator returns the separator that makes a line a header, or 0.
func headerSeparator(line string) byte {
	for _, separator := range []byte(csvSeparators) {
		if strings.IndexByte(line, separator) >= 0 && isHeader(splitCSV(line, separator, 0)) {
			return separator
		}
	}
	return 0
}

func commonestSeparator(rows []csvRow) byte {
	best, most := byte(','), 0
	for _, separator := range []byte(csvSeparators) {
		n := 0
		for _, row := range rows {
			n += min(1, strings.Count(row.text, string(separator)))
		}
		if n > most {
			best, most = separator, n
		}
	}
	return best
}

// splitCSV splits a row that should have width cells, or any number if width
// is 0. Quotation marks that do not enclose a cell are text. There is always
// at least one cell.
func splitCSV(row string, separator byte, width int) []string {
	var cells []string
	for rest, more := row, true; more; {
		var cell string
		cell, rest, more = cutCell(rest, separator)
		cells = append(cells, cell)
	}
	if len(cells) < width { // two bare quotation marks were taken for a pair
		if bare := strings.Split(row, string(separator)); len(bare) == width && separator == '\t' {
			return bare
		}
	}
	return trimCells(cells, max(1, width))
}

func cutCell(row string, separator byte) (cell, rest string, more bool) {
	if quoted, ok := strings.CutPrefix(strings.TrimLeft(row, " "), `"`); ok {
		for i := 0; i < len(quoted); i++ {
			if quoted[i] != '"' {
				continue
			}
			if strings.HasPrefix(quoted[i+1:], `"`) {
				i++
				continue
			}
			if after, rest, more := strings.Cut(quoted[i+1:], string(separator)); isBlank(after) {
				return trim(strings.ReplaceAll(quoted[:i], `""`, `"`)), rest, more
			}
			break
		}
	}
	cell, rest, more = strings.Cut(row, string(separator))
	return trim(cell), rest, more
}

// appendCSV writes a sentence as rows, below a header if it is a file's first.
func appendCSV(dst []byte, s *Sentence, added []Layer) []byte {
	l := s.layout()
	names, columns, separator := slices.Clip(l.Names), slices.Clip(s.Columns), l.separator
	if l.Format != CSV {
		numbers := slices.Repeat([]string{strconv.Itoa(s.number)}, s.Len())
		names, columns, separator = []string{"sentence", "word"}, [][]string{numbers, s.Words()}, ','
		for _, layer := range s.layers() {
			names, columns = append(names, layer.Name), append(columns, layer.Labels)
		}
	}
	hasHeader := names != nil
	for _, layer := range added {
		names, columns = append(names, strings.TrimSuffix("predicted_"+layer.Name, "_")), append(columns, layer.Labels)
	}
	if hasHeader && s.number == 1 {
		for _, name := range names {
			dst = append(appendQuoted(dst, name, separator), separator)
		}
		dst[len(dst)-1] = '\n'
	}
	for t := range s.Len() {
		for _, column := range columns {
			dst = append(appendQuoted(dst, column[t], separator), separator)
		}
		dst[len(dst)-1] = '\n'
	}
	if !hasHeader || findRole(names, sentenceRole) < 0 || s.number == 0 {
		dst = append(dst, '\n')
	}
	return dst
}

func appendQuoted(dst []byte, cell string, separator byte) []byte {
	if strings.IndexByte(cell, separator) >= 0 || strings.Contains(cell, `"`) {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	if cell == "" {
		return dst
	}
	return appendCell(dst, cell, '\n')
}
