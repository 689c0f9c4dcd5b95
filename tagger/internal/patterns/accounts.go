package patterns

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
)

// gap parts the groups of a long number, which a line may end among.
const gap = `(?:\p{Zs}|\r?\n|` + hyphen + `)`

var (
	cardPattern = lazyRegexp(`^[2-6]\d{3}(?:\d{9,15}|` + gap + `\d{6}` + gap + `\d{4,5}|(?:` + gap + `\d{4}){2}` + gap + `\d{1,4}(?:` + gap + `\d{1,3})?)`)
	ibanPattern = lazyRegexp(`^(?:[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:` + gap + `[A-Z\d]{4}){2,7}(?:` + gap + `[A-Z\d]{1,3})?)|[a-z]{2}\d\d[a-z\d]{11,30})`)
)

func cards(text string) iter.Seq2[int, int] {
	const shortest = 13
	return checkedNumbers(text, 0, cardPattern, func(number string) bool { return len(number) >= shortest && passesLuhn(number) })
}

func ibans(text string) iter.Seq2[int, int] {
	const shortest, countryCode = 15, 2
	return checkedNumbers(text, countryCode, ibanPattern, func(number string) bool { return len(number) >= shortest && passesMod97(number) })
}

// checkedNumbers yields the numbers that match a pattern and pass a checksum.
// They start so many letters before their first digit. What follows one may look
// like a further group, so the checksum is also tried without the last groups.
func checkedNumbers(text string, letters int, pattern func() *regexp.Regexp, passes func(number string) bool) iter.Seq2[int, int] {
	const (
		longest      = 80 // bytes, with the widest gaps
		fewestDigits = 6  // in the first half of those bytes
	)
	return func(yield func(start, end int) bool) {
		for first, last := range runs(text, digits, isDigit) {
			start := first - letters
			if start < 0 || last-first < 2 || countDigits(text[first:min(len(text), first+longest/2)]) < fewestDigits {
				continue
			}
			number := pattern().FindString(text[start:min(len(text), start+longest)])
			isWhole := func() bool { return passes(withoutGaps(number)) && standsAlone(text, start, start+len(number), ".-") }
			for number != "" && !isWhole() {
				number = withoutLastGroup(number)
			}
			if number != "" && !yield(start, start+len(number)) {
				return
			}
		}
	}
}

func isGap(r rune) bool { return !isAlphanumeric(r) }

func withoutLastGroup(number string) string {
	return strings.TrimRightFunc(strings.TrimRightFunc(number, isAlphanumeric), isGap)
}

func withoutGaps(number string) string { return strings.Join(strings.FieldsFunc(number, isGap), "") }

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
		if isDigit(r) {
			remainder = (10*remainder + int(r-'0')) % 97
		} else {
			remainder = (100*remainder + 10 + int(unicode.ToUpper(r)-'A')) % 97
		}
	}
	return remainder == 1
}
