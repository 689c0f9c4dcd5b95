package csvrows

import (
	"slices"
	"strings"
)

// MaxTitleLines is how far down the headings of a table are looked for.
const MaxTitleLines = 10

// Find returns the column with a heading, in its own case if there is one, or -1.
func Find(headings []string, name string) int {
	if c := slices.IndexFunc(headings, func(h string) bool { return strings.TrimSpace(h) == name }); c >= 0 {
		return c
	}
	return slices.IndexFunc(headings, func(h string) bool { return strings.EqualFold(strings.TrimSpace(h), name) })
}

// IsTSV reports whether a file's name says that tabs separate its cells.
func IsTSV(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".tsv")
}

// SeparatorIn is [Separator] for a line of a named file, in which commas may be text.
func SeparatorIn(name, line string) byte {
	if IsTSV(name) && (strings.Contains(line, "\t") || !strings.ContainsAny(line, Separators)) {
		return '\t'
	}
	return Separator(line)
}

// SeparatorOfRow is like [SeparatorIn] for a row of data, whose text may hold any of
// them. It takes the first that splits the row, unless a space always follows it, as in prose.
func SeparatorOfRow(name, line string) byte {
	candidates := Separators
	if IsTSV(name) {
		return '\t'
	} else if strings.Contains(strings.ToLower(name), ".csv") {
		candidates = ",;|\t"
	}
	for _, separator := range []byte(candidates) {
		isProse := separator != '\t' && strings.Count(line, string(separator)) == strings.Count(line, string(separator)+" ")
		if !isProse && len(Split(line, separator, 0)) > 1 {
			return separator
		}
	}
	return Separator(line)
}
