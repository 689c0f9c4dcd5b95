// Package patterns finds what has an exact form, or follows a word that says what
// it is. It reads any language, in time that is linear in the text.
package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A Finder yields the ranges of bytes at which a text has one kind of thing.
// They may overlap.
type Finder func(text string) iter.Seq2[int, int]

// A pattern is a finder of a type. It finds nothing in a text without one of the characters that it needs.
type pattern struct {
	typ, needs string
	find       Finder
}

// all is in the order of [Types].
var all = []pattern{
	{"EMAIL", "@", emails}, {"EMAIL", " [(", spelledEmails}, {"URL", ".:", urls}, {"IP", digits, ipv4s}, {"IP", ":", ipv6s}, {"MAC", ":-.", macs},
	{"IBAN", digits, ibans}, {"CARD", digits, cards}, {"PHONE", digits, phones}, {"PHONE", "8", letteredPhones}, {"PHONE", " ,-", spokenPhones},
	{"DATE", digits, dates}, {"DATE", digits, foreignDates},
	{"SECRET", "-", privateKeys}, {"SECRET", "@", urlPasswords}, {"SECRET", "-", commandPasswords}, {"SECRET", tokenHints, tokens}, {"SECRET", digits, passwords},
	{"SECRET", ";", cookies}, {"SECRET", valueHints, namedSecrets}, {"SECRET", digits, announcedSecrets},
	{"USER", "@/", handles}, {"USER", valueHints, namedUsers}, {"USER", `\`, domainUsers}, {"USER", `/\-@:<`, placedUsers},
	{"ADDRESS", digits, postcodes}, {"ADDRESS", " ./", streets}, {"ADDRESS", digits, towns}, {"ADDRESS", digits, boxes}, {"ADDRESS", hanLeads, blocks},
	{"ID", digits, identifiers}, {"ID", "/-", caseNumbers}, {"ID", "-", germanPlates}, {"ID", " ,-", spokenIdentifiers},
	{"PER", " .\t\n:", uncasedNames}, {"PER", " ", titledNames},
}

// Types are those of the patterns, which stored models name. Where two find the same range, the earlier is the better name for it.
var Types = []string{"EMAIL", "URL", "IP", "MAC", "IBAN", "CARD", "PHONE", "DATE", "SECRET", "USER", "ADDRESS", "ID", "PER"}

// PhraseTypes are further ones that a model may name. Their words are English, so only a model brings them to redaction.
var PhraseTypes = []string{"TIME", "MONEY", "PERCENT"}

// A Match is a range of bytes that holds something of a type.
type Match struct {
	Start, End int
	Type       string
}

// Find returns what redaction hides of the wanted types, which is no part of a timestamp. The matches may overlap.
func Find(text string, wants map[string]bool) (matches []Match) {
	var present byteSet
	for i := range len(text) {
		present[text[i]] = true
	}
	var typ string
	add := func(start, end int) bool {
		matches = append(matches, Match{start, end, typ})
		return true
	}
	for _, p := range all {
		if typ = p.typ; present.next(p.needs, 0) < len(p.needs) && wants[typ] {
			p.find(text)(add)
		}
	}
	for _, typ = range [...]string{"DATE", "TIME", "MONEY", "PERCENT"} {
		if present.next(digits, 0) < len(digits) && wants[typ] {
			accepted(readerOf(typ).phrases(text), func(start, end int) bool { return !touchesTimestamp(text, start, end) })(add)
		}
	}
	return matches
}

// OfType returns what tagging finds of one of [Types] or [PhraseTypes].
func OfType(typ string) Finder {
	if read := readerOf(typ); read != nil {
		return read.phrases
	}
	var finders []Finder
	for _, p := range all {
		if p.typ == typ {
			finders = append(finders, p.find)
		}
	}
	return anyOf(finders...)
}

func anyOf(finders ...Finder) Finder {
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			for _, find := range finders {
				for start, end := range find(text) {
					if !yield(start, end) {
						return
					}
				}
			}
		}
	}
}

// refined yields what refine makes of each candidate, unless that is empty.
func refined(candidates iter.Seq2[int, int], refine func(start, end int) (int, int)) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, to := range candidates {
			if start, end := refine(from, to); start < end && !yield(start, end) {
				return
			}
		}
	}
}

// accepted yields the candidates that pass a test.
func accepted(candidates iter.Seq2[int, int], accept func(start, end int) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := range candidates {
			if accept(start, end) && !yield(start, end) {
				return
			}
		}
	}
}

// literal finds some strings, one after the other.
func literal(all ...string) Finder {
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			for _, wanted := range all {
				for done, i := 0, strings.Index(text, wanted); i >= 0; i = strings.Index(text[done:], wanted) {
					if done += i + len(wanted); !yield(done-len(wanted), done) {
						return
					}
				}
			}
		}
	}
}

// hinted finds the last group that takes part in a match of an expression. That is
// tried only where the text has one of the hints, from the start of the word there.
func hinted(expression string, hints ...string) Finder {
	const longestWord, longest = 48, 256
	re := lazy.Regexp(`^(?:` + expression + `)`)
	return func(text string) iter.Seq2[int, int] {
		if !slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) }) {
			return nothing
		}
		previous := 0
		return refined(literal(hints...)(text), func(at, after int) (start, end int) {
			from := max(0, at-longestWord)
			if previous <= at { // one word may have several
				from = max(from, previous)
			}
			previous = after
			from += strings.LastIndexAny(text[from:at], " \t\n") + 1
			for group := range slices.Chunk(re().FindStringSubmatchIndex(ahead(text, from, longest)), 2) {
				if group[0] >= 0 {
					start, end = from+group[0], from+group[1]
				}
			}
			return start, end
		})
	}
}

func nothing(func(start, end int) bool) {}

// runs yields each longest range of characters that belong and that holds one
// of the triggers. Looking for those spares most of the text a closer look.
func runs(text string, triggers *byteSet, belongs func(rune) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for done, at := 0, triggers.next(text, 0); at < len(text); at = triggers.next(text, done) {
			start, end := done+runStart(text[done:], at-done, belongs), runEnd(text, at, belongs)
			if !yield(start, end) {
				return
			}
			done = max(end, at+1)
		}
	}
}

func runStart(text string, at int, belongs func(rune) bool) int {
	for at > 0 && text[at-1] < utf8.RuneSelf {
		if !belongs(rune(text[at-1])) {
			return at
		}
		at--
	}
	return len(strings.TrimRightFunc(text[:at], belongs))
}

func runEnd(text string, at int, belongs func(rune) bool) int {
	for i, r := range text[at:] {
		if !belongs(r) {
			return at + i
		}
	}
	return len(text)
}

// A byteSet is a set of bytes, and so of ASCII characters.
type byteSet [256]bool

func bytesOf(members string) *byteSet {
	var s byteSet
	for i := range len(members) {
		s[members[i]] = true
	}
	return &s
}

func (s *byteSet) has(r rune) bool { return r < utf8.RuneSelf && s[r] }

// next returns the offset of the first member from an offset on, or the length of the text.
func (s *byteSet) next(text string, at int) int {
	for at < len(text) && !s[text[at]] {
		at++
	}
	return at
}

// skip is like next, for the first byte that is no member.
func (s *byteSet) skip(text string, at int) int {
	for at < len(text) && s[text[at]] {
		at++
	}
	return at
}

const (
	digits        = "0123456789"
	hanLeads      = "\xe4\xe5\xe6\xe7\xe8\xe9" // the first bytes of the usual Chinese characters
	capitals      = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumerics = digits + capitals + "abcdefghijklmnopqrstuvwxyz"
)

var digitSet, alphanumericSet = bytesOf(digits), bytesOf(alphanumerics)

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' }
func isSmall(r rune) bool   { return 'a' <= r && r <= 'z' }
func isLetter(r rune) bool  { return isCapital(r) || isSmall(r) }

// isAlphanumeric holds for a character that would make a word or number beside it longer.
func isAlphanumeric(r rune) bool {
	if r < utf8.RuneSelf {
		return alphanumericSet[r]
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !chars.IsUnspaced(r)
}

// standsAlone reports whether a range is no part of a longer word or number,
// which goes on through one of the joiners, as in "0.1234".
func standsAlone(text string, start, end int, joiners string) bool {
	before, size := utf8.DecodeLastRuneInString(text[:start])
	beforeThat := chars.Last(text[:start-size])
	after, size := utf8.DecodeRuneInString(text[end:])
	afterThat := chars.First(text[end+size:])
	continues := func(next, further rune) bool {
		return isAlphanumeric(next) || chars.IsDigit(further) && strings.ContainsRune(joiners, next)
	}
	return !continues(before, beforeThat) && !continues(after, afterThat)
}

// shapeAt returns the length of the first shape that a text starts with, or 0.
// In a shape, 9 is a digit, A a capital, a a small letter and F a hexadecimal digit.
func shapeAt(text string, shapes ...string) int {
	for _, shape := range shapes {
		i := 0
		for i < min(len(shape), len(text)) && fits(rune(text[i]), rune(shape[i])) {
			i++
		}
		if i == len(shape) {
			return i
		}
	}
	return 0
}

func fits(r, shape rune) bool {
	switch shape {
	case '9':
		return chars.IsDigit(r)
	case 'A':
		return isCapital(r)
	case 'a':
		return isSmall(r)
	case 'F':
		return hexSet.has(r)
	}
	return r == shape
}

var hexSet = bytesOf(digits + "abcdefABCDEF")

func hasShape(text string, shapes ...string) bool {
	return slices.ContainsFunc(shapes, func(shape string) bool { return len(shape) == len(text) && shapeAt(text, shape) > 0 })
}

// ahead returns at most n bytes from an offset on.
func ahead(text string, at, n int) string { return text[at:min(len(text), at+n)] }
