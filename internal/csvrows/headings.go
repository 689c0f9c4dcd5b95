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
