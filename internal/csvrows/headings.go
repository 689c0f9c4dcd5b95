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
// them. It takes the first that splits the row, and so a tab before a comma.
func SeparatorOfRow(name, line string) byte {
	for _, separator := range []byte(Separators) {
		isText := separator == ',' && strings.Count(line, ",") == strings.Count(line, ", ") && strings.Count(line, ";") > strings.Count(line, "; ")
		if IsTSV(name) || !isText && len(Split(line, separator, 0)) > 1 {
			return separator
		}
	}
	return ','
}
