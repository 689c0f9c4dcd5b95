package patterns

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

var codeSet = bytesOf(alphanumerics + "-./_")

// codes yields the words that have a digit, with any parts that a dash or the like joins on.
func codes(text string) iter.Seq2[int, int] {
	isMark := func(r rune) bool { return !alphanumericSet.has(r) }
	return refined(runs(text, digitSet, codeSet.has), func(from, to int) (start, end int) {
		return runEnd(text, from, isMark), runStart(text, to, isMark)
	})
}

// identifiers finds the codes that a word names, and those whose shape is enough.
func identifiers(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		done := 0
		for start, end := range codes(text) {
			if start < done {
				continue
			}
			isListed := done > 0 && slices.Contains(listGaps, text[done:start]) && strings.Count(text[start:end], "/") == 1 // as in "nos. 4412/03 and 38/04"
			if !isListed {
				start, end = identifierAt(text, start, end)
			}
			if start < end {
				if !yield(start, end) {
					return
				}
				done = end
			}
		}
	}
}

// caseNumbers finds those that start with the mark of a register, as in "no. II K 45/01".
var caseNumbers = hinted(`\S*\b(?i:nos?|ref)\. ((?:[A-Z\d][\w/.]{0,5} ){1,3}\d+[/-]\d+\w?)`, "no. ", "No. ", "nos. ", "ef. ")

var germanPlates = hinted(`\S*:? (?:lautet |ist )?([A-ZÄÖÜ]{1,3}-[A-Z]{1,2} ?\d{1,4}[EH]?)`, "ennzeichen")

var listGaps = []string{", ", " and ", ", and "}

func identifierAt(text string, start, end int) (int, int) {
	const shortest, longest = 4, 48
	from, to := withPrefix(text, start), withGroups(text, end)
	if to-from < shortest || end-start > longest || IsYear(text[from:to]) {
		return 0, 0
	}
	c := cueBefore(text, start)
	if c != noCue {
		from = start
	} else if from < start {
		c = cueBefore(text, from)
	}
	code := text[from:to]
	digits, letters := chars.Count(code, chars.IsDigit), chars.Count(code, isLetter)
	switch {
	case isAmount(text, start, to) || dateAt(text, start) > 0 || isDecimal(text, start, end):
	case c == publicCue || c == phoneCue && letters == 0 && shortestPhone <= digits && digits <= longestPhone:
	case (c == idCue || c == cardCue || c == ibanCue) && digits >= 2 && digits+letters >= shortest && !IsYear(code) && !isOrdinary(code),
		c == numberCue && (digits >= 5 || digits >= 3 && strings.Contains(code, "/")):
		return from, to
	default:
		return unnamedIdentifier(text, start, end)
	}
	return 0, 0
}

// withPrefix takes in a few capitals before a number, as in "ABC 1234".
func withPrefix(text string, start int) int {
	const longest = 3
	before, isSpaced := strings.CutSuffix(text[max(0, start-longest-2):start], " ")
	prefix := before[runStart(before, len(before), isAlphanumeric):]
	if !isSpaced || prefix == "" || len(prefix) > longest || chars.Count(prefix, isCapital) < len(prefix) {
		return start
	}
	return start - len(prefix) - 1
}

// withGroups takes in the groups of digits and capitals after a code, as in "12 34 56 C".
func withGroups(text string, end int) int {
	const mostGroups, longestGroup, mostLetters = 15, 12, 3
	for range mostGroups {
		rest, isSpaced := strings.CutPrefix(ahead(text, end, longestGroup+2), " ")
		part := strings.TrimRight(rest[:runEnd(rest, 0, codeSet.has)], "-./_")
		isWord := !strings.ContainsFunc(part, chars.IsDigit) && (len(part) > mostLetters || part == "I" || strings.HasPrefix(rest[len(part):], ":"))
		if !isSpaced || part == "" || len(part) > longestGroup || strings.ContainsFunc(part, isSmall) || isWord || dateAt(text, end+1) > 0 {
			break
		}
		end += 1 + len(part)
	}
	return end
}

func isDecimal(text string, start, end int) bool {
	whole, fraction, _ := strings.Cut(text[start:end], ".")
	isPlain := chars.Count(whole, chars.IsDigit) == len(whole) && chars.Count(fraction, chars.IsDigit) == len(fraction)
	return isPlain && (fraction != "" || shapeAt(text[end:], ",999") > 0 && len(whole) <= 3)
}

// isOrdinary holds for the likes of "65-year-old" and "21st", which may well follow a cue.
func isOrdinary(code string) bool {
	rest := strings.TrimLeft(code, digits)
	return len(code)-len(rest) <= 3 && rest != "" && !strings.ContainsFunc(rest, chars.IsDigit) && strings.ContainsFunc(rest, isSmall) &&
		switches(rest) == 0 && !strings.ContainsFunc(rest, passwordSigns.has)
}

// identifierShapes are those of national numbers, a UUID, and a card that fails its check.
var identifierShapes = []string{
	"999-99-9999", "999 99 9999", "AA 99 99 99 A", "9999 9999 9999 9999", "9999 9999 9999", "FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF",
	"99 999 999 999", "99 999999 A 999", "999.9999.9999.99", // Germany and Switzerland
	"9 99 99 99 999 999 99", "9 99 99 9A 999 999 99", "9 99 99 99 999 999", "AA-999-AA", "99.99.99-999.99", "9999.99.999", // France, Belgium and the Netherlands
	"99.999.999-A", "99.999.999A", "99999999 A", "99 99999999 99", "99.999.999-9", "9.999.999-9", "9.999.999-A", // Spain and Chile
	"999.999.999-99", "99.999.999/9999-99", "99999999 9 AA9", "999-999-999 99", // Brazil, Portugal and Russia
}

func unnamedIdentifier(text string, start, end int) (int, int) {
	for _, from := range []int{withPrefix(text, start), start} {
		to := from + shapeAt(text[from:], identifierShapes...)
		isYears := to > from && IsYear(text[from:from+4]) && IsYear(text[from+5:from+9])
		if to > from && standsAlone(text, from, to, ".-") && !isYears && !hasBetterName(text[from:to]) {
			return from, to
		}
	}
	if to := withGroups(text, end); isFrenchSocialNumber(text[start:to]) && !hasBetterName(text[start:to]) {
		return start, to
	}
	hasCents := shapeAt(text[end:], ",99") > 0 && !chars.IsDigit(chars.First(text[end+len(",99"):])) && strings.ContainsFunc(text[start:end], isLetter)
	if looksLikeIdentifier(text[start:end]) && !hasCents && !hasBetterName(text[phoneStart(number{text, []group{{start, end}}}):end]) {
		return start, end
	}
	return 0, 0
}

// isFrenchSocialNumber holds for 13 digits that start with a sex, in any groups that are not a row of small numbers.
func isFrenchSocialNumber(code string) bool {
	groups := strings.Fields(code)
	return len(groups) > 1 && hasShape(strings.Join(groups, ""), "9999999999999") && (code[0] == '1' || code[0] == '2') &&
		slices.ContainsFunc(groups, func(group string) bool { return len(group) >= 5 })
}

// looksLikeIdentifier holds for a code with too many digits to be a word, a quantity or a range.
func looksLikeIdentifier(code string) bool {
	digits, letters := chars.Count(code, chars.IsDigit), chars.Count(code, isLetter)
	firstDigit := strings.IndexFunc(code, chars.IsDigit)
	if strings.HasPrefix(code, "0x") && len(code) <= len("0x80070057") || isTimestamp(code[firstDigit:]) || dateAt(code, firstDigit) > 0 || strings.Count(code, ".") > 0 && letters > 0 {
		return false
	}
	if letters > 0 {
		isMixed := digits >= 3 && letters >= 3 && switches(code) >= 3 && !strings.ContainsFunc(code, isSmall)
		isMeasure := cues().units[strings.ToLower(code[digitSet.skip(code, 0):])]
		return (digits >= 5 && 2*digits > letters || isMixed) && !isMeasure && cues().before[strings.ToLower(code[:runEnd(code, 0, isLetter)])] != publicCue
	}
	switch marks := len(code) - digits; marks {
	case 0:
		return digits >= 8 && !strings.HasSuffix(code, "000") || digits >= 10
	case 1:
		first, second, _ := strings.Cut(strings.Replace(code, "/", "-", 1), "-")
		isRange := len(second)-len(first) <= 1 && len(first) <= 5 && (IsYear(first) || strings.HasSuffix(second, "0"))
		isCase := hasShape(code, "99999/99", "9999/99", "9999/999") && !isSeason(code) || hasShape(code, "999/9999") && IsYear(second)
		return digits >= 8 && !isRange || isCase
	default:
		isISBN := digits == 13 && strings.HasPrefix(code, "97")
		return digits >= 8 && !strings.Contains(code, ".") && !isISBN
	}
}

// isSeason holds for the likes of 2004/05.
func isSeason(code string) bool {
	year, next, _ := strings.Cut(code, "/")
	first, _ := strconv.Atoi(year)
	return IsYear(year) && strconv.Itoa(first + 1)[2:] == next
}

// hasBetterName reports whether a more exact pattern takes all of a code.
func hasBetterName(code string) bool {
	for start, end := range anyOf(phones, cards, ibans, macs)(code) {
		if end-start == len(code) {
			return true
		}
	}
	return false
}

// postcodeShapes are those of Britain and Canada, which nothing else has.
var postcodeShapes = []string{"A9 9AA", "A99 9AA", "AA9 9AA", "AA99 9AA", "A9A 9AA", "AA9A 9AA", "A9A 9A9"}

const states = "AK AL AR AZ CA CO CT DC DE FL GA HI IA IL IN KS KY LA MA MD ME MI MN MO MS MT NC ND NE NH NJ NM NV NY OH OK OR PA PR RI SC SD TN TX UT VA VT WA WI WV WY"

func postcodes(text string) iter.Seq2[int, int] {
	return refined(codes(text), func(start, end int) (int, int) {
		if to := start + shapeAt(text[start:], postcodeShapes...); to > start && standsAlone(text, start, to, "") {
			return start, to
		}
		if !hasShape(text[start:end], "9999", "99999", "999999", "99999-9999", "99999-999", "9999-999", "999-9999", "99-999") {
			return 0, 0
		}
		isRussian := end-start == 6 && strings.HasPrefix(text[end:], ", ") && unicode.Is(unicode.Cyrillic, chars.First(text[end+len(", "):])) && !strings.HasSuffix(text[:end], "000")
		if isRussian || isZIPCode(text, start, end) || chars.Last(text[:start]) == '〒' || cueBefore(text, start) == postcodeCue {
			return start, end
		}
		return 0, 0
	})
}

// isZIPCode reports whether a range has the shape of one, and follows a state.
func isZIPCode(text string, start, end int) bool {
	before := text[max(0, start-len(" OH ")):start]
	return hasShape(before, " AA ") && strings.Contains(states, before[1:3]) && hasShape(text[start:end], "99999", "99999-9999")
}
