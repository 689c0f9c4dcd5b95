package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// cardLayouts are the usual ones, which are believed even among other numbers.
var cardLayouts = []string{"ddda", "dddb", "dddc", "dddd", "ddddc", "dfd", "dfe"}

func cards(text string) iter.Seq2[int, int] {
	const shortest, longest = 12, 19
	isUsual := func(n number) bool { return len(n.groups) == 1 || slices.Contains(cardLayouts, n.layout()) }
	usual := func(n number, _ bool) bool { return isUsual(n) && isCard(n) }
	unusual := func(n number, isWhole bool) bool {
		return isWhole && !n.isDecimal() && isCard(n) || (isWhole || isUsual(n)) && cueBefore(text, n.start()) == cardCue
	}
	return func(yield func(start, end int) bool) {
		for n := range numbersThat(text, shortest, longest, usual, unusual) {
			if !yield(n.start(), n.end()) {
				return
			}
		}
	}
}

func isCard(n number) bool {
	const shortest = 13
	digits := onlyAlphanumerics(n.String())
	isIssued := len(digits) >= shortest && "22" <= digits && digits < "7" // so no timestamp is one
	return isIssued && passesLuhn(digits) && standsAlone(n.text, n.start(), n.end(), "") && chars.Last(n.text[:n.start()]) != '+'
}

func ibans(text string) iter.Seq2[int, int] {
	return refined(runs(text, digitSet, chars.IsDigit), func(first, last int) (start, end int) {
		const countryCode = 2
		start = len(strings.TrimSuffix(text[:first], " ")) - countryCode
		if start < 0 || last-first < 2 || shapeAt(text[start:], "AA 99") == 0 && chars.Count(text[first-countryCode:first], isLetter) < countryCode {
			return 0, 0
		}
		if isAlphanumeric(chars.Last(text[:start])) {
			return 0, 0
		}
		return start, ibanEnd(text, start)
	})
}

// ibanEnd returns the last end of a group at which the checksum holds. Failing
// that, after the word IBAN, it returns the last that has a digit.
func ibanEnd(text string, start int) int {
	const shortest, longest, longestGap = 15, 34, 2
	var size, digits, checked, mistyped int
	for at := start; ; {
		end := at + runEnd(ahead(text, at, longest+1), 0, alphanumericSet.has)
		part := text[at:end]
		size, digits = size+len(part), digits+chars.Count(part, chars.IsDigit)
		isWord := (isCapital(rune(text[start+1])) || size > shortest) && strings.ContainsFunc(part, isSmall) && !strings.ContainsFunc(part, chars.IsDigit)
		if part == "" || isWord || size > longest || size > shortest && 3*digits < size {
			break
		}
		if size >= shortest && 2*digits >= size {
			if passesMod97(onlyAlphanumerics(text[start:end])) {
				checked = end
			}
			if strings.ContainsFunc(part, chars.IsDigit) {
				mistyped = end
			}
		}
		at = end
		for range longestGap {
			if r, size := utf8.DecodeRuneInString(text[at:]); isGap(r) {
				at += size
			}
		}
	}
	if checked == 0 && mistyped > 0 && cueBefore(text, start) == ibanCue {
		return mistyped
	}
	return checked
}

// passesLuhn doubles every second digit from the right, and wants a digit sum that is a multiple of 10.
func passesLuhn(number string) bool {
	sum := 0
	for i, digit := range number {
		value := int(digit-'0') * (1 + (len(number)-1-i)%2)
		sum += value/10 + value%10
	}
	return sum%10 == 0
}

// passesMod97 is the check of ISO 13616: with its first four characters moved to
// the end, and A as 10 to Z as 35, the number leaves 1 when divided by 97.
func passesMod97(number string) bool {
	remainder := 0
	for _, r := range number[4:] + number[:4] {
		if chars.IsDigit(r) {
			remainder = (10*remainder + int(r-'0')) % 97
		} else {
			remainder = (100*remainder + 10 + int(unicode.ToUpper(r)-'A')) % 97
		}
	}
	return remainder == 1
}
