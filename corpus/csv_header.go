package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/csvrows"
)

// readHeader finds the separator and the headings, below any title.
func (p *csvParser) readHeader() bool {
	lines, separator := p.readTop()
	if len(lines) == 0 {
		p.next() // records why there are none
		return false
	}
	first := splitCSV(lines[0].Text, separator)
	if p.names == nil && startsWithHeadings(lines, separator) {
		p.names = first
	}
	p.rows, p.widthLine = csvrows.NewReader(p.lines, separator), lines[0].Number
	p.rows.Width = len(first)
	p.rows.Unread(lines...)
	p.documentColumn, p.sentenceColumn = findRole(p.names, documentRole), findRole(p.names, sentenceRole)
	p.positionColumn = slices.IndexFunc(p.names, namesPositions)
	if p.opts.SentenceColumn != "" {
		p.sentenceColumn = indexOfColumn(p.opts.SentenceColumn, p.names, len(first))
		if p.sentenceColumn < 0 {
			p.stopf(p.widthLine, "no column %q; %s", p.opts.SentenceColumn, offerColumns(p.names, len(first)))
		}
	}
	if len(first) > maxColumns {
		p.stopf(p.widthLine, "more than %d columns; put one word on each row", maxColumns)
	}
	return p.err == nil
}

// readTop returns the line of headings, if one of the first is clearly that, and else all those lines.
func (p *csvParser) readTop() (lines []csvrows.Line, separator byte) {
	for len(lines) < csvrows.MaxTitleLines && p.lines.Next() {
		line := csvrows.Line{Text: p.lines.Text(), Number: p.lines.Number()}
		if strings.Trim(line.Text, csvrows.Separators+" ") == "" {
			line.Text = ""
		}
		if line.Text == "" && (len(lines) == 0 || lines[len(lines)-1].Text == "") || isSeparatorHint(line.Text) {
			continue
		}
		if separator := headerSeparator(line.Text); separator != 0 {
			p.names = splitCSV(line.Text, separator)
			return []csvrows.Line{line}, separator
		}
		lines = append(lines, line)
	}
	return lines, commonestSeparator(lines)
}

// startsWithHeadings recognises a header that [isHeader] does not: a lone heading
// of words, a gap above a data frame's index, or a row without known labels above
// a row that has one.
func startsWithHeadings(lines []csvrows.Line, separator byte) bool {
	first := splitCSV(lines[0].Text, separator)
	if len(first) == 1 && roleOf(first[0]) == wordRole {
		return true
	}
	if len(lines) == 1 {
		return false
	}
	second := splitCSV(lines[1].Text, separator)
	hasLabel := func(cells []string) bool { return slices.ContainsFunc(cells[1:], isKnownLabel) }
	return first[0] == "" && isDigits(second[0]) || !hasLabel(first) && hasLabel(second)
}

// isSeparatorHint recognises the line "sep=;" that Excel understands.
func isSeparatorHint(line string) bool { return len(line) == 5 && strings.HasPrefix(line, "sep=") }

// headerSeparator returns the separator that makes a line a header, or 0.
func headerSeparator(line string) byte {
	for _, separator := range []byte(csvrows.Separators) {
		if strings.IndexByte(line, separator) >= 0 && isHeader(splitCSV(line, separator)) {
			return separator
		}
	}
	return 0
}

func commonestSeparator(lines []csvrows.Line) byte {
	best, most := byte(','), 0
	for _, separator := range []byte(csvrows.Separators) {
		n := 0
		for _, line := range lines {
			if strings.IndexByte(line.Text, separator) >= 0 {
				n++
			}
		}
		if n > most {
			best, most = separator, n
		}
	}
	return best
}

func splitCSV(line string, separator byte) []string {
	return cleanCells(csvrows.Split(line, separator, 0), 0)
}
