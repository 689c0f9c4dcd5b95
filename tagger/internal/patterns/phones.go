package patterns

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

//go:generate go run -C gen .

// The lengths of a telephone number, in digits. The longest has 00 before it and a trunk prefix within.
const shortestPhone, longestPhone = 7, 16

func phones(text string) iter.Seq2[int, int] {
	onOneLine := func(n number, isWhole bool) bool {
		return !strings.Contains(n.String(), "\n") && followsPlan(n, isWhole)
	}
	overLines := func(n number, _ bool) bool { return strings.Count(n.String(), "\n") == 1 && followsPlan(n, false) }
	return func(yield func(start, end int) bool) {
		for n := range numbersThat(text, shortestPhone, longestPhone, onOneLine, overLines, isCalledPhone) {
			if !yield(phoneStart(n), phoneEnd(n)) {
				return
			}
		}
	}
}

// letteredPhones finds the likes of 1-800-FLOWERS.
var letteredPhones = hinted(`\S*?(1-8\d\d-(?:[A-Z\d]-?){6,10}[A-Z])\b`, "1-8")

const longestExtension = len(", extension 123456 ")

var (
	extension         = lazy.Regexp(`^(?i),? ?(?:x|ext\.?|extension) ?\d{1,6}\b`)
	mayStartExtension = bytesOf("xXeE")
)

// phoneStart takes in a plus sign, and a bracket that closes within the number.
func phoneStart(n number) int {
	before := n.text[:n.start()]
	for _, plus := range []string{"+", "+ ", "+("} {
		if rest, ok := strings.CutSuffix(before, plus); ok && !isAlphanumeric(chars.Last(rest)) {
			before = rest
			break
		}
	}
	if bracket := strings.IndexAny(n.String(), "()"); bracket >= 0 && n.String()[bracket] == ')' {
		before = strings.TrimSuffix(before, "(")
	}
	return len(before)
}

// phoneEnd takes in an extension.
func phoneEnd(n number) int {
	rest := ahead(n.text, n.end(), longestExtension)
	if !mayStartExtension.has(chars.First(strings.TrimLeft(rest, ", "))) {
		return n.end()
	}
	return n.end() + len(extension().FindString(rest))
}

func mayBePhone(n number) bool {
	start := phoneStart(n)
	return standsAlone(n.text, start, phoneEnd(n), "") && dateAt(n.text, start) == 0 && !isYears(n) &&
		!isAmount(n.text, start, n.end()) && !isZIPCode(n.text, start, n.end())
}

// followsPlan reports whether a number is a telephone's by its form.
func followsPlan(n number, isWhole bool) bool {
	const shortestDotted = len("15550104477") // as in +1.5550104477
	written := n.text[phoneStart(n):n.end()]
	if strings.Contains(written, "+") {
		country, _ := strconv.Atoi(n.text[n.start():n.groups[0].end])
		isDecimal := n.isDecimal() && (n.digits() < shortestDotted || country >= len(planLengths) || planLengths[country] == 0)
		return !isDecimal && fitsPlan(onlyAlphanumerics(written)) && mayBePhone(n)
	}
	if layout := n.layout(); layout == "ccd" || layout == "accd" && n.String()[0] == '1' { // North America
		return mayBePhone(n)
	}
	if !isWhole && written[0] != '0' && written[0] != '(' || n.isDecimal() || !isNational(n, written) || !mayBePhone(n) {
		return false
	}
	c := cueBefore(n.text, n.start())
	return c == phoneCue || c <= numberCue || c == titleCue || written[0] == '('
}

// isCalledPhone holds for a number after a plus sign or a word such as "Tel". If it
// fits no plan, it is more likely mistyped or invented than anything else.
func isCalledPhone(n number, isWhole bool) bool {
	start := phoneStart(n)
	hasPlus := isWhole && n.digits() > shortestPhone && !n.isDecimal() && strings.Contains(n.text[start:n.start()], "+")
	return !strings.Contains(n.String(), "\n") && (hasPlus || cueBefore(n.text, start) == phoneCue) && mayBePhone(n)
}

// fitsPlan reports whether digits are a country code, perhaps a trunk prefix, and as many more as its plan allows.
func fitsPlan(digits string) bool {
	country, national := cutCountry(digits)
	return allowsLength(country, national) || allowsLength(country, strings.TrimPrefix(national, "0"))
}

// cutCountry returns the country code that some digits start with, or 0, and the rest.
func cutCountry(digits string) (country int, national string) {
	for size := 1; size <= min(3, len(digits)) && digits[0] != '0'; size++ {
		if country, _ = strconv.Atoi(digits[:size]); planLengths[country] != 0 {
			return country, digits[size:]
		}
	}
	return 0, digits
}

func allowsLength(country int, national string) bool {
	return planLengths[country]>>len(national)&1 == 1
}

// zeroIsDialled lists the countries, such as Italy, whose numbers keep a first 0 from abroad too.
var zeroIsDialled = []int{39, 225, 229, 241, 242, 378}

// phoneValue returns a number in E.164, without its extension, if it says which country it is in.
func phoneValue(written string) string {
	if i := strings.IndexFunc(written, unicode.IsLetter); i >= 0 {
		if !extension().MatchString(written[i:]) {
			return ""
		}
		written = written[:i]
	}
	digits, isAbroad := strings.CutPrefix(onlyAlphanumerics(written), "00")
	isAmerican := shapeAt(written, "1-999-999-9999", "1 999 999 9999", "1.999.999.9999", "1 (999) 999-9999", "1 999-999-9999", "1-(999) 999-9999") > 0
	country, national := cutCountry(digits)
	if !slices.Contains(zeroIsDialled, country) {
		national = strings.TrimPrefix(national, "0")
	}
	if !isAbroad && !isAmerican && !strings.HasPrefix(strings.TrimPrefix(written, "("), "+") || !allowsLength(country, national) {
		return ""
	}
	return "+" + strconv.Itoa(country) + national
}

// isNational reports whether a number is written as some country writes its own.
// The less there is to tell it from other numbers, the longer it must be.
func isNational(n number, written string) bool {
	layout, digits := n.layout(), onlyAlphanumerics(written)
	if abroad, ok := strings.CutPrefix(digits, "00"); ok {
		return len(n.groups) > 1 && len(abroad) > shortestPhone+1 && fitsPlan(abroad)
	}
	if strings.Count(written, "(") > strings.Count(written, ")") {
		return false
	}
	if digits[0] == '0' {
		return isPlanned("0"+layout) && len(digits) > shortestPhone && len(n.groups) > 1 || len(digits) == 10 || len(digits) == 11
	}
	if strings.Contains(written, ")") {
		return len(digits) > shortestPhone && len(n.groups) > 2 || isPlanned(layout)
	}
	if hasShape(written, "999-9999") { // a local number in North America, unless it is a range
		return written[2] != '0' || written[len(written)-1] != '0'
	}
	isOther := layout == "cbd" || layout == "ed" || layout == "ddd" || isIPv4(written) // social security, ZIP+4, Aadhaar
	isThousands := layout[0] <= 'c' && strings.Trim(layout[1:], "c") == "" && (layout != "ccc" || strings.HasSuffix(digits, "000") || strings.Contains(written, "."))
	return isPlanned(layout) && len(n.groups) > 1 && len(digits) >= 9 && !isOther && !isThousands
}

func isPlanned(layout string) bool {
	_, found := slices.BinarySearch(planLayouts[:], layout)
	return found
}

func isYears(n number) bool {
	return !slices.ContainsFunc(n.groups, func(g group) bool { return !IsYear(n.text[g.start:g.end]) })
}
