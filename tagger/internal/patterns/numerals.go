package patterns

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A numeral is digits × 10^exponent, exactly.
type numeral struct {
	digits   string
	exponent int
	// isOpen says that the text does not settle it. mayBeThousands says that only its point is in doubt, as in 1.125.
	isOpen, mayBeThousands bool
}

// String writes it without an exponent or needless zeros.
func (n numeral) String() string {
	digits := strings.Repeat("0", max(0, -n.exponent)) + n.digits + strings.Repeat("0", max(0, n.exponent))
	point := len(digits) + min(0, n.exponent)
	whole, fraction := strings.TrimLeft(digits[:point], "0"), strings.TrimRight(digits[point:], "0")
	if whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

func (n numeral) float() float64 {
	f, _ := strconv.ParseFloat(n.String(), 64) // it has only digits
	return f
}

var (
	// scales are powers of ten. The others may be, or are another language's, and leave the number open.
	scales = newVocabulary(`other: CR|grand; 2: hundred; 3: thousand|k; 5: lakh|lakhs|lac|lacs; 6: million|millions|mn|mln|mio|m|mm|mil; 7: crore|crores|cr;
		9: billion|billions|bn|bln|bil|b; 12: trillion|trillions|tn|trn|tr|t;
		other: quadrillion|mill|millón|millones|millionen|milhão|milhões|milione|milioni|miljoen|mille|mila|tausend|tsd|
			milliard|milliards|milliarde|milliarden|miliardo|miliardi|miljard|mrd|md|mds|mld|billionen|billones|bilhão|bilhões|
			тыс|млн|млрд|трлн|тысяч|тысячи|миллион|миллиона|миллионов|миллиард|миллиарда|миллиардов|千|万|萬|百万|千万|億|亿|兆`)
	fractions = newVocabulary(`¼|½|¾|⅓|⅔|⅛|and a half|and a quarter`)
	// numberWords leave a number that follows them open.
	numberWords = newVocabulary(`half|half of|point|quarter of|quarters of|third of|tenth of|tenths of|minus|negative`)
)

// takeNumeral takes in the number that follows, in digits or in English words.
func (c *cursor) takeNumeral(isEnglish bool) (n numeral, ok bool) {
	at := afterGap(c.text, c.end)
	if !chars.IsDigit(chars.First(c.text[at:])) {
		return c.takeSpelt()
	}
	n, c.end = numeralAt(c.text, at, isEnglish)
	if size := shapeAt(c.rest(), " 9/99", " 9/9", "-9/9"); size > 0 {
		c.end += size
		n.isOpen = true
	}
	n.isOpen = c.takeNext(fractions) || n.isOpen
	return n, true
}

// takeScale takes in words such as "million", and reports whether there were any.
func (c *cursor) takeScale(n *numeral, isEnglish bool) (ok bool) {
	const most = 2 // as in "lakh crore"
	for range most {
		after := *c
		after.takeNext(hyphens)
		at := afterGap(c.text, after.end)
		scale, isScale := after.next(scales)
		// Apart from the number, a letter is more often something else: "$5 T-shirts".
		isLetter := after.end-at == 1 && at > c.end && (c.text[at] != 'm' && c.text[at] != 'k' || ok)
		exponent, err := strconv.Atoi(scale)
		if !isScale || isLetter || chars.First(after.rest()) == '&' || ok && err != nil { // "$2 million grand prize"
			break
		}
		n.exponent += exponent
		n.isOpen = n.isOpen || err != nil || !isEnglish
		*c, ok = after, true
	}
	return ok
}

var groupMarks = []string{",", ".", "'", "’", "\u00a0", "\u202f", "\u2009", " "}

// numeralAt reads digits with marks for thousands and decimals, in any country's style.
func numeralAt(text string, at int, isEnglish bool) (n numeral, end int) {
	const mostGroups = 8
	end = digitSet.skip(text, at)
	groups, marks := append(make([]string, 0, mostGroups), text[at:end]), make([]string, 0, mostGroups)
	for len(groups) < mostGroups {
		i := slices.IndexFunc(groupMarks, func(mark string) bool { return strings.HasPrefix(text[end:], mark) })
		if i < 0 {
			break
		}
		mark, start := groupMarks[i], end+len(groupMarks[i])
		group := text[start:digitSet.skip(text, start)]
		isThousands := len(group) == 3 && len(groups[0]) <= 3 && (len(marks) == 0 || marks[0] == mark)
		if group == "" || !isPoint(mark) && !isThousands {
			break
		}
		groups, marks, end = append(groups, group), append(marks, mark), start+len(group)
	}
	n.digits = strings.Join(groups, "")
	if len(marks) == 0 {
		return n, end
	}
	mark, last := marks[len(marks)-1], groups[len(groups)-1]
	mayBeEither := len(marks) == 1 && isPoint(mark) && areThousands(groups)
	if isPoint(mark) && (mark != marks[0] || len(marks) == 1) && (!mayBeEither || mark == ".") {
		n.exponent = -len(last)
		groups, marks = groups[:len(groups)-1], marks[:len(marks)-1]
	}
	n.mayBeThousands = mayBeEither && mark == "."
	isTwoNumbers := len(marks) == 1 && marks[0] == " " && n.exponent == 0 && last[0] != '0' // or may be: "on May 3 250 euros"
	n.isOpen = mayBeEither && (!isEnglish || mark == "." && last == "000") || isTwoNumbers ||
		len(marks) > 0 && (!areThousands(groups) || len(slices.Compact(marks)) > 1)
	return n, end
}

func isPoint(mark string) bool { return mark == "." || mark == "," }

// areThousands holds for the groups of 1,234,567, and of India's 12,34,567.
func areThousands(groups []string) bool {
	inner, last := groups[1:len(groups)-1], groups[len(groups)-1]
	isUneven := slices.ContainsFunc(inner, func(group string) bool { return len(group) != len(inner[0]) || len(group) < 2 || len(group) > 3 })
	return len(groups[0]) <= 3 && groups[0][0] != '0' && len(last) == 3 && !isUneven
}

var speltNumbers = newVocabulary(`0: zero; 1: one; 2: two; 3: three; 4: four; 5: five; 6: six; 7: seven; 8: eight; 9: nine; 10: ten; 11: eleven; 12: twelve;
	13: thirteen; 14: fourteen; 15: fifteen; 16: sixteen; 17: seventeen; 18: eighteen; 19: nineteen; 20: twenty; 30: thirty; 40: forty; 50: fifty;
	60: sixty; 70: seventy; 80: eighty; 90: ninety; 100: hundred|a hundred; 1000: thousand|a thousand; 1000000: million|a million;
	1000000000: billion|a billion; 1000000000000: trillion|a trillion`)

var speltJoiners = newVocabulary(`-|and`)

// takeSpelt takes in a number such as "two hundred and fifty thousand".
func (c *cursor) takeSpelt() (n numeral, ok bool) {
	before := *c
	before.takePrevious(speltJoiners)
	n.isOpen = c.start == c.end && (before.isAfter(speltNumbers) || before.isAfter(numberWords) || chars.IsDigit(chars.Last(c.text[:beforeGap(c.text, c.start)])))
	var total, current, last, lastScale int64 // current is what no scale has multiplied yet
	for after := *c; ; after.takeNext(speltJoiners) {
		start := afterGap(c.text, after.end)
		meaning, isNumber := after.next(speltNumbers)
		word, _ := strconv.ParseInt(meaning, 10, 64)
		switch {
		case !isNumber:
			return numeral{digits: strconv.FormatInt(total+current, 10), isOpen: n.isOpen}, ok
		case word < 100:
			n.isOpen = n.isOpen || ok && last < 100 && (last < 20 || word > 9) // "two five dollar bills"
			current += word
		case word == 100:
			n.isOpen = n.isOpen || current >= 100
			current = max(current%100, 1) * word
		default:
			n.isOpen = n.isOpen || lastScale > 0 && word >= lastScale
			total, current, lastScale = total+max(current%10000, 1)*word, 0, word
		}
		n.isOpen = n.isOpen || !ok && word >= 100 && !strings.EqualFold(ahead(c.text, start, 2), "a ") // "multi-million dollar"
		*c, last, ok = after, word, true
	}
}
