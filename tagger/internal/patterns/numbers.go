package patterns

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A group is a run of digits.
type group struct{ start, end int }

// A number is a stretch of groups that a space, a dash or the like parts.
type number struct {
	text   string // all of it, not only the number's
	groups []group
}

// numbers yields the longest numbers that have at least so many digits. Each is
// valid until the next.
func numbers(text string, least int) iter.Seq[number] {
	return func(yield func(number) bool) {
		n := number{text, make([]group, 0, 8)}
		for at := digitSet.next(text, 0); at < len(text); at = digitSet.next(text, n.end()) {
			n.groups = n.groups[:0]
			for ; at >= 0; at = nextGroup(text, n.end()) {
				n.groups = append(n.groups, group{at, digitSet.skip(text, at)})
			}
			if n.digits() >= least && !yield(n) {
				return
			}
		}
	}
}

// nextGroup returns where a number goes on after a gap, or -1.
func nextGroup(text string, at int) int {
	const longestGap, deepestIndent = len(" - "), 16
	for range longestGap {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isGap(r) {
			break
		}
		at += size
		if r == '\n' {
			at += runEnd(ahead(text, at, deepestIndent), 0, isSpaceOrTab)
		}
		if chars.IsDigit(chars.First(text[at:])) {
			return at
		}
	}
	return -1
}

var gapSet = bytesOf(" -./()\r\n")

// isGap holds for the spaces and dashes of print too.
func isGap(r rune) bool {
	return gapSet.has(r) || r > unicode.MaxASCII && (r == '·' || unicode.In(r, unicode.Zs, unicode.Pd))
}

func (n number) start() int     { return n.groups[0].start }
func (n number) end() int       { return n.groups[len(n.groups)-1].end }
func (n number) String() string { return n.text[n.start():n.end()] }

func (n number) digits() (total int) {
	for _, g := range n.groups {
		total += g.end - g.start
	}
	return total
}

// layout describes the groups with a letter each: a for one digit, b for two.
func (n number) layout() string {
	letters := make([]byte, len(n.groups))
	for i, g := range n.groups {
		letters[i] = 'a' + byte(min(g.end-g.start, 26)) - 1
	}
	return string(letters)
}

func (n number) isDecimal() bool { return len(n.groups) == 2 && n.text[n.groups[0].end] == '.' }

// gapBefore returns what stands before group i. Outside the number that counts as a line end.
func (n number) gapBefore(i int) string {
	if i == 0 || i == len(n.groups) {
		return "\n"
	}
	return n.text[n.groups[i-1].end:n.groups[i].start]
}

// mayPart reports whether one number may end at a gap and another start, and mustPart whether that is likely.
func mayPart(gap string) bool { return gap == "/" || strings.ContainsFunc(gap, unicode.IsSpace) }
func mustPart(gap string) bool {
	return strings.Contains(gap, "\n") || gap == ". " || gap == " / " || gap == " - " || gap == " (" || gap == "  "
}

// A numberTest reports whether a stretch of a number is of some kind. It is whole
// if no further group seems to belong to it.
type numberTest func(n number, isWhole bool) bool

// numbersThat yields stretches of from least to most digits that pass a test. What
// stands beside a number may look like a further group of it, so from each place it
// takes the longest stretch that passes the first test that any passes.
func numbersThat(text string, least, most int, tests ...numberTest) iter.Seq[number] {
	longestFrom := func(n number, first int) []group {
		for _, passes := range tests {
			for last := min(len(n.groups), first+most); last > first; last-- {
				part, after := number{text, n.groups[first:last]}, n.gapBefore(last)
				if size := part.digits(); least <= size && size <= most && mayPart(after) && passes(part, mustPart(n.gapBefore(first)) && mustPart(after)) {
					return part.groups
				}
			}
		}
		return nil
	}
	return func(yield func(number) bool) {
		for n := range numbers(text, least) {
			for first := 0; first < len(n.groups); {
				var found []group
				if mayPart(n.gapBefore(first)) {
					found = longestFrom(n, first)
				}
				if found != nil && !yield(number{text, found}) {
					return
				}
				first += max(1, len(found))
			}
		}
	}
}

func onlyAlphanumerics(text string) string {
	return strings.Map(func(r rune) rune {
		if alphanumericSet.has(r) {
			return r
		}
		return -1
	}, text)
}
