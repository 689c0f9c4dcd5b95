package redact

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/patterns"
)

// A table is one in plain text, whose headings are evidence for the cells below.
// The zero value is none.
type table struct {
	separator string
	heading   string // the line
	columns   []evidence
}

// separators are those of cells. Two spaces stand for any more than one.
var separators = []string{"\t", "|", ";", ",", "  "}

// readTables finds the cells under telling headings, in the lines that reach a
// range of a passage. It takes the table that is open at its start, and
// returns the one at its end.
func (e *Engine) readTables(p *passage, from, to int, open table) table {
	if open.separator == "" && !strings.Contains(p.text, "\n") {
		return open
	}
	var cells []Span
	for start := strings.LastIndexByte(p.text[:from], '\n') + 1; start < to; {
		line := p.text[start:][:indexAny(p.text[start:], "\n")]
		if cells = open.appendCells(cells[:0], line); len(cells) < max(2, len(open.columns)-1) {
			open = tableUnder(line)
		} else if line != open.heading {
			for i, cell := range cells[:min(len(cells), len(open.columns))] {
				e.addValue(p, open.columns[i], start+cell.Start, start+cell.End)
			}
		}
		start += len(line) + 1
	}
	return open
}

// tableUnder returns the table that a line is the heading of, if it is one that tells anything.
func tableUnder(line string) table {
	const maxHeadingBytes = 2 << 10
	i := slices.IndexFunc(separators, func(s string) bool { return strings.Contains(strings.TrimSpace(line), s) })
	if i < 0 || len(line) > maxHeadingBytes || strings.ContainsAny(line, ":=") {
		return table{}
	}
	t := table{separator: separators[i]}
	maxHeadingWords := 4
	if strings.Contains(",;", t.separator) && strings.Contains(line, t.separator+" ") { // it may be prose
		maxHeadingWords = 2
		if strings.ContainsRune(".,?!", chars.Last(strings.TrimSpace(line))) {
			return table{}
		}
	}
	var headings []string
	for _, cell := range t.appendCells(nil, line) {
		heading := line[cell.Start:cell.End]
		if strings.Count(heading, " ") >= maxHeadingWords || countDigits(heading) > 2 {
			return table{}
		}
		headings = append(headings, strings.ToLower(heading))
		t.columns = append(t.columns, evidenceOf(heading))
	}
	if first, last := slices.Index(headings, "first"), slices.Index(headings, "last"); first >= 0 && last >= 0 {
		t.columns[first], t.columns[last] = evidence{typ: person}, evidence{typ: person}
	}
	if len(t.columns) < 2 || !slices.ContainsFunc(t.columns, func(says evidence) bool { return says.typ != "" }) {
		return table{}
	}
	t.heading = strings.Clone(line)
	return t
}

// appendCells appends the ranges of a line's cells, without their quotes.
func (t table) appendCells(cells []Span, line string) []Span {
	for at := 0; t.separator != "" && at <= len(line); {
		at = len(line) - len(strings.TrimLeft(line[at:], " "))
		end := at
		if t.separator != "|" && strings.HasPrefix(line[at:], `"`) {
			end += strings.Index(line[at+1:]+t.separator, `"`+t.separator) + 1
		}
		if size := strings.Index(line[end:], t.separator); size >= 0 {
			end += size
		} else {
			end = len(line)
		}
		var cell Span
		cell.Start, cell.End = trimRange(line, at, end, " \r\"")
		cells = append(cells, cell)
		at = end + len(t.separator)
	}
	return cells
}

// AreHeadings reports whether a row is surely one of headings. It has no number but years,
// and the words that tell of the row below outweigh the rare ones, which may be names.
func AreHeadings(row, below []string, words *features.WordTable) bool {
	const enough = 2
	e := Engine{Config: Config{IsCommon: CommonWords(words)}}
	isRare := func(word string) bool { return len(word) > 2 && (words == nil || !e.IsCommon(word)) }
	isNumber := func(cell string) bool { return countDigits(cell) > 0 && !strings.ContainsFunc(cell, isLetter) }
	telling, rare := 0, 0
	for i, cell := range row {
		cell, value := strings.TrimSpace(cell), ""
		if i < len(below) {
			value = strings.TrimSpace(below[i])
		}
		switch small, says := strings.ToLower(cell), evidenceOf(cell); {
		case isNumber(cell) && !patterns.IsYear(cell):
			return false
		case roles[small] || blanks[small]: // are values too
		case says.typ != "" && !says.weak && value != "" && !e.fits(says, value): // as "email" above "post" is
		case says.typ != "" || isNumber(value) && strings.ContainsFunc(cell, isLetter):
			telling++
		case slices.ContainsFunc(keyWords(cell), isRare):
			rare++
		}
	}
	return telling >= min(rare, enough)
}
