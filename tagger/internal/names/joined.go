package names

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// mayBeJoined reports whether a form may be an acronym or a handle. "Williams" is not William Smith's.
func (f *form) mayBeJoined() bool {
	return len(f.words) == 1 && chars.Count(f.text, unicode.IsUpper) != 1
}

const mostJoined = 5

// appendJoined appends the single words that are made of a form's: handles, or acronyms.
func (f *form) appendJoined(dst []hash) []hash {
	if f.kind == person {
		for _, parts := range handleParts(f.words[0].text, f.words[len(f.words)-1].text) {
			if len(f.words) > 1 && len(parts[0])+len(parts[1]) >= shortestHandle {
				dst = append(dst, hashOf(parts[0], parts[1]))
			}
		}
		return dst
	}
	short, long := emptyHash, emptyHash // IMF, and DOJ
	for _, w := range f.words {
		long = long.with(initial(w.text))
		if !w.isIn(joiners) {
			short = short.with(initial(w.text))
		}
	}
	if len(f.words) > 1 {
		dst = append(dst, short, long)
	}
	if f.legal != nil && len(f.words) > 1 { // BBC
		dst = append(dst, short.with(initial(f.legal[0].text)))
	}
	return slices.Compact(dst)
}

// shortestHandle is in bytes. A shorter one is too often something else.
const shortestHandle = 6

func handleParts(first, last string) [mostJoined][2]string {
	return [...][2]string{{first, last}, {last, first}, {initial(first), last}, {last, initial(first)}, {first, initial(last)}}
}

// Handles returns the usual ways to make one word of a person's first and last, such as "smiller".
func Handles(first, last string) (handles []string) {
	for _, parts := range handleParts(first, last) {
		if handle := parts[0] + parts[1]; len(handle) >= shortestHandle {
			handles = append(handles, handle)
		}
	}
	return handles
}

// definedIn returns the acronym in brackets that a text starts with, if a name has its letters in order.
func definedIn(text, name string) string {
	const longest = 16
	text, ok := strings.CutPrefix(strings.TrimPrefix(text, " "), "(")
	if !ok {
		return ""
	}
	acronym, _, ok := strings.Cut(text[:min(len(text), longest)], ")")
	acronym = strings.Trim(acronym, `"“”'‘’`)
	if !ok || chars.Count(acronym, unicode.IsUpper) < 2 || len(acronym) >= len(name) {
		return ""
	}
	for i, letter := range acronym {
		// The first is the initial of a word.
		at := strings.IndexFunc(name, func(r rune) bool { return r == letter || i > 0 && unicode.ToLower(r) == unicode.ToLower(letter) })
		if at < 0 || !unicode.IsLetter(letter) {
			return ""
		}
		name = name[at+len(initial(name[at:])):]
	}
	return Fold(acronym)
}
