package patterns

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/chaintag/chaintag/tagger/internal/chars"
)

var (
	monthNames = newVocabulary(`1: january|jan|jan.; 2: february|feb|feb.; 3: march|mar|mar.; 4: april|apr|apr.; 5: may; 6: june|jun|jun.; 7: july|jul|jul.;
		8: august|aug|aug.; 9: september|sep|sep.|sept|sept.; 10: october|oct|oct.; 11: november|nov|nov.; 12: december|dec|dec.`)
	weekdays = newVocabulary(`Monday: monday|Mon|Mon.; Tuesday: tuesday|Tue|Tue.|Tues|Tues.; Wednesday: wednesday|Wed|Wed.;
		Thursday: thursday|Thu|Thu.|Thur|Thurs|Thurs.; Friday: friday|Fri|Fri.; Saturday: saturday|Sat|Sat.; Sunday: sunday|Sun|Sun.`)
	ordinals   = newVocabulary(`st|nd|rd|th`)
	tensOfDays = newVocabulary(`20: twenty|twenty-; 30: thirty|thirty-`)
	speltDays  = newVocabulary(`1: first; 2: second; 3: third; 4: fourth; 5: fifth; 6: sixth; 7: seventh; 8: eighth; 9: ninth; 10: tenth; 11: eleventh; 12: twelfth;
		13: thirteenth; 14: fourteenth; 15: fifteenth; 16: sixteenth; 17: seventeenth; 18: eighteenth; 19: nineteenth; 20: twentieth; 30: thirtieth`)
	dateJoiners = newVocabulary(`,|of|day of|-|/`)
	the, comma  = newVocabulary(`the`), newVocabulary(`,`)
	eras        = newVocabulary(`BC|BCE|B.C.|AH|BP`)
	beforeDays  = newVocabulary(`on|by|until|till|due|dated|since`)
)

// A date has 0 for each part that is missing.
type date struct {
	cursor
	year, month, day int
	isOpen, isSure   bool
}

func readDate(text string, at int, _ bool) phrase {
	d, ok := numericDateAt(text, at)
	if !ok {
		d, ok = namedDateAt(text, at)
	}
	if !ok {
		d, ok = partialDateAt(text, at)
	}
	if !ok {
		return phrase{}
	}
	moment := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	weekday := d.takeWeekday()
	p := phrase{cursor: d.cursor, isSure: d.isSure}
	switch {
	case d.isOpen || d.year == 0 || d.isBefore(eras):
	case d.month == 0:
		p.value = strconv.Itoa(d.year)
	case d.day == 0:
		p.value = fmt.Sprintf("%d-%02d", d.year, d.month)
	case moment.Day() == d.day && (weekday == "" || weekday == moment.Weekday().String()):
		p.value = moment.Format(time.DateOnly)
	}
	return p
}

func (d *date) takeWeekday() string {
	before := d.cursor
	before.takePrevious(comma)
	weekday, ok := before.previous(weekdays)
	if !ok || d.day == 0 {
		return ""
	}
	d.cursor = before
	return weekday
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 stands for none
	return n
}

// numericDateAt reads 2024-05-03, 23.06.1987 and the like. The text does not settle
// a year of two digits, nor which of two small numbers is the month.
func numericDateAt(text string, at int) (d date, ok bool) {
	parts, length := datePartsAt(text, at)
	if length == 0 {
		return d, false
	}
	d = date{cursor: cursor{text, at, at + length}, year: atoi(parts[0]), month: atoi(parts[1]), day: atoi(parts[2]), isSure: true}
	if len(parts[0]) < 4 {
		isNamed := strings.ContainsFunc(text[at:d.end], isLetter)
		d.year, d.day = d.day, d.year
		d.isOpen = len(parts[2]) < 4 || d.day <= 12 && d.month <= 12 && d.day != d.month && !isNamed
	}
	if d.month > 12 {
		d.month, d.day = d.day, d.month
	}
	if !strings.HasPrefix(d.rest(), " ") {
		d.end += clockAt(text, d.end)
	}
	isVersion := text[digitSet.skip(text, at)] == '.' && cueBefore(text, at) == publicCue
	return d, !isVersion && standsAlone(text, d.start, d.end, ".")
}

// namedDateAt reads one that has a day and the name of a month, in any order. It is sure if it has a year.
func namedDateAt(text string, at int) (d date, ok bool) {
	d.cursor = cursor{text, at, at}
	if d.takeYear() {
		return d, d.takeMonth() && d.takeDays() && !d.isBefore(monthNames) && !d.takeYear() && d.settle()
	}
	if !d.takeDays() {
		return d, false
	}
	isOrdinal := !chars.IsDigit(chars.Last(text[:d.end]))
	if isOrdinal {
		d.takePrevious(the)
	}
	if !d.takeMonth() {
		month, ok := d.previous(monthNames)
		if !ok {
			return d, false
		}
		d.month = atoi(month)
	}
	d.takeYear()
	return d, d.settle()
}

func (d *date) settle() bool {
	d.isSure = d.year > 0
	return d.standsAlone()
}

// takeDays takes in a day of the month, or a range of two.
func (d *date) takeDays() bool {
	takeDay := func(c *cursor) int {
		digits := c.takeDigits()
		if digits == "" {
			return c.takeSpeltDay()
		}
		if !isUpTo(digits, 31) || shapeAt(c.rest(), ":9", ".9", ",999 ") > 0 {
			return 0
		}
		c.takeNext(ordinals)
		return atoi(digits)
	}
	d.day = takeDay(&d.cursor)
	if after := d.cursor; d.day > 0 && after.takeRangeMark() != "" && takeDay(&after) > d.day && (!after.isBefore(monthNames) || !d.isAfter(monthNames)) {
		d.cursor, d.isOpen = after, true
	}
	return d.day > 0
}

// takeSpeltDay takes in the likes of "twenty-first", or returns 0.
func (c *cursor) takeSpeltDay() int {
	after := *c
	tens, _ := after.next(tensOfDays)
	day, ok := after.next(speltDays)
	if !ok || c.isAfter(tensOfDays) && c.start == c.end {
		return 0
	}
	*c = after
	return atoi(tens) + atoi(day)
}

func (d *date) takeMonth() bool {
	after := d.cursor
	if !d.isBefore(comma) || d.year > 0 {
		after.takeNext(dateJoiners)
	}
	month, ok := after.next(monthNames)
	if ok {
		d.cursor, d.month = after, atoi(month)
	}
	return ok
}

// takeYear takes in four digits, unless they are more likely a count or a time: "1500 people", "1400 UTC".
func (d *date) takeYear() bool {
	after := d.cursor
	if d.start < d.end {
		after.takeNext(dateJoiners)
	}
	digits := after.takeDigits()
	if len(digits) != 4 || digits < "1000" || digits >= "2200" || shapeAt(after.rest(), ".9", ",9", "%") > 0 || after.isBefore(zones) {
		return false
	}
	next := after.text[afterGap(after.text, after.end):]
	next = next[:runEnd(next, 0, isSmall)]
	isPlural := len(next) > len("this") && strings.HasSuffix(next, "s") || next == "people" || strings.HasSuffix(next, "men")
	if isPlural && strings.HasSuffix(digits, "00") {
		return false
	}
	d.cursor, d.year = after, atoi(digits)
	return true
}

// partialDateAt reads a year, with its month if it has one, or a day and a month in numbers.
func partialDateAt(text string, at int) (d date, ok bool) {
	d.cursor = cursor{text, at, at}
	if size := shapeAt(text[at:], "99/9999", "9/9999"); size > 0 {
		d.end = at + size
		month, year, _ := strings.Cut(text[at:d.end], "/")
		d.year, d.month = atoi(year), atoi(month)
		return d, IsYear(year) && isUpTo(month, 12) && standsAlone(text, at, d.end, "./")
	}
	if size := shapeAt(text[at:], "99/99", "99/9", "9/99", "9/9"); size > 0 {
		d.end = at + size
		a, b, _ := strings.Cut(text[at:d.end], "/")
		d.day, d.isSure = atoi(a), (d.isAfter(beforeDays) || d.isAfter(weekdays)) && !isFraction(d.cursor, a, b)
		return d, (isUpTo(a, 12) && isUpTo(b, 31) || isUpTo(a, 31) && isUpTo(b, 12)) && standsAlone(text, at, d.end, "./")
	}
	if !d.takeYear() {
		return d, false
	}
	if size := shapeAt(d.rest(), "-99"); size > 0 {
		d.month = atoi(d.rest()[1:size])
		d.end += size
		yearsOn := (d.month + 100 - d.year%100) % 100 // 2005-09 may be four years
		d.isOpen = d.month < 1 || d.month > 12 || 1 <= yearsOn && yearsOn <= 12
	}
	before := d.cursor
	before.takePrevious(dateJoiners)
	if month, ok := before.previous(monthNames); ok && d.month == 0 {
		d.cursor, d.month = before, atoi(month)
	}
	return d, d.standsAlone()
}

// isFraction holds for the likes of "by 1/2 inch" and "on 24/7 duty", where a word goes on from a usual fraction.
func isFraction(c cursor, a, b string) bool {
	return shapeAt(c.rest(), " a") > 0 && (len(a+b) == 2 && a < b && strings.Contains("2348", b) || a == "24")
}
