package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// annotations follow an @ in programs, and name nobody.
var annotations = strings.Fields("param return returns throws override deprecated test media import property staticmethod classmethod dataclass type here everyone channel")

func isInHandle(r rune) bool { return isAlphanumeric(r) || r == '_' || r == '.' || r == '-' }

// handles finds @name and Reddit's u/name.
func handles(text string) iter.Seq2[int, int] {
	return refined(anyOf(literal("@"), literal("u/"))(text), func(start, at int) (_, end int) {
		if before := lastRune(text[:start]); isInHandle(before) && before != '.' && before != '-' {
			return 0, 0
		}
		name := strings.TrimRight(text[at:runEnd(text, at, isInHandle)], ".-")
		isTime := isOrdinary(name) && isDigit(firstRune(name)) && len(name) <= len("10pm")
		if len(name) < 2 || !strings.ContainsFunc(name, unicode.IsLetter) || isTime || slices.Contains(annotations, strings.ToLower(name)) {
			return 0, 0
		}
		return start, at + len(name)
	})
}

func namedUsers(text string) iter.Seq2[int, int] {
	return namedValues(text, func(v value) bool {
		isName := len(v.text) > 2 && unicode.IsLetter(firstRune(v.text)) && !strings.ContainsFunc(v.text, func(r rune) bool { return !isInHandle(r) })
		return v.cue == userCue && isName && (v.isAssigned || isOdd(v.text))
	})
}

func isUncased(r rune) bool {
	return r >= 'א' && (unicode.In(r, unicode.Lo, unicode.Lm, unicode.M) || r == '・')
}

// uncasedNames finds a name in a script without capitals after a title in one with
// them. A model that has learnt the latter cannot tell it from any other foreign word.
func uncasedNames(text string) iter.Seq2[int, int] {
	const longest = 32 // characters; more is a sentence
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); at++ {
			if text[at] < utf8.RuneSelf || !isUncased(firstRune(text[at:])) {
				continue
			}
			start := at
			at = runEnd(text, at, func(r rune) bool { return isUncased(r) || r == ' ' })
			name := strings.TrimRight(text[start:at], " ")
			if utf8.RuneCountInString(name) <= longest && cueBefore(text, start) == titleCue && !yield(start, start+len(name)) {
				return
			}
			at--
		}
	}
}
