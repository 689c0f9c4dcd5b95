package corpus

import (
	"slices"
	"strings"
	"unicode"
)

func isEmpty(s string) bool { return s == "" }

// mostly reports whether a test holds for at least four cells in five.
func mostly(cells []string, test func(string) bool) bool {
	return len(cells) > 0 && 5*count(cells, test) >= 4*len(cells)
}

func count(cells []string, test func(string) bool) int {
	n := 0
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func distinct(cells []string) int { return len(slices.Compact(slices.Sorted(slices.Values(cells)))) }

func hasLower(s string) bool { return strings.ContainsFunc(s, unicode.IsLower) }

func lastField(line string) string {
	line = trim(line)
	return line[strings.LastIndexAny(line, " \t")+1:]
}

// splitTabs splits a row that should have width cells. It forgives spaces
// around cells, tabs at the end, runs of tabs, and spaces instead of all tabs.
func splitTabs(cells []string, row string, width int) []string {
	start := 0
	for i := range len(row) {
		if row[i] == '\t' {
			cells = append(cells, trim(row[start:i]))
			start = i + 1
		}
	}
	if start == 0 && width > 1 {
		return appendFields(cells, row)
	}
	cells = trimCells(append(cells, trim(row[start:])), 0)
	if len(cells) != width {
		cells = slices.DeleteFunc(cells, isEmpty)
	}
	return cells
}

// trimCells drops empty cells from the end, down to width.
func trimCells(cells []string, width int) []string {
	for len(cells) > width && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// appendFields splits at runs of spaces and tabs. Other white space, such as
// the no-break space, is part of a token.
func appendFields(cells []string, row string) []string {
	start := 0
	for i := range len(row) {
		if isSpace(row[i]) {
			if start < i {
				cells = append(cells, row[start:i])
			}
			start = i + 1
		}
	}
	if start < len(row) {
		cells = append(cells, row[start:])
	}
	return cells
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isBlank[T string | []byte](line T) bool {
	for i := range len(line) {
		if !isSpace(line[i]) && line[i] != '\f' {
			return false
		}
	}
	return true
}

func trim(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func all(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}
