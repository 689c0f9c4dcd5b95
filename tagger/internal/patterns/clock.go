package patterns

import (
	"fmt"
	"strings"
)

var (
	halvesOfDay = newVocabulary(`am: am|a.m.|a.m; pm: pm|p.m.|p.m`)
	partsOfDay  = newVocabulary(`am: in the morning; pm: in the afternoon|in the evening|noon`)
	namedTimes  = newVocabulary(`12: noon|midday; 0: midnight`)
	oClock      = newVocabulary(`o'clock|o’clock`)
	// The clocks of "world" zones have 24 hours.
	zones = newVocabulary(`world: UTC|GMT|Z|hrs; local: local time|CET|CEST|EET|EEST|WET|BST|IST|MSK|JST|KST|SGT|HKT|AEST|AEDT|AWST|NZST|NZDT|SAST|
		ET|CT|MT|PT|EST|EDT|CST|CDT|MST|MDT|PST|PDT|AST|ADT|HST|Eastern Time|Central Time|Pacific Time|Central European Time`)
	beforeTimes = newVocabulary(`at|around|until|till|before|after|since|by`)
	timeHedges  = newVocabulary(`within: about|approximately|roughly; before: around|~`)
	// offsets make another time of the one that follows.
	offsets = newVocabulary(`past|half|quarter to|quarter of|quarter before|quarter after|minutes to|minutes before|minutes after|five to|ten to|twenty to`)
)

// A clock is a time of day as it is written.
type clock struct {
	cursor
	hour, minute, second string
	mark                 byte // between the hour and the minute
}

// readTime gives no value unless the text shows which half of the day is meant.
func readTime(text string, at int, isEnglish bool) phrase {
	c := clock{cursor: cursor{text, at, at}}
	if hour, ok := c.next(namedTimes); ok {
		c.takeNext(zones)
		if c.isAfter(timeHedges) || c.isAfter(offsets) {
			return phrase{}
		}
		return phrase{cursor: c.cursor, value: fmt.Sprintf("%02s:00", hour)}
	}
	if !c.takeFigures() {
		return phrase{}
	}
	isRange := c.takeRange()
	hasOClock := c.takeNext(oClock)
	half, hasHalf := c.next(halvesOfDay)
	if !hasHalf {
		half, _ = c.next(partsOfDay)
	}
	hour, isPadded := atoi(c.hour), len(c.hour) == 2
	zone := ""
	if half != "" || c.mark == ':' || isPadded && c.minute != "" {
		zone, _ = c.next(zones)
	}
	isClock := half != "" && 1 <= hour && hour <= 12 || hasOClock || c.mark == ':' || zone != ""
	if !isClock || hour > 23 || c.minute > "59" || c.second > "59" || !c.standsAlone() {
		return phrase{}
	}
	isDuration := strings.HasSuffix(text[:c.end], "hrs") && c.hour[0] != '0'
	isSure := hasHalf || hasOClock || zone != "" && !isDuration || c.mark == ':' && (c.isAfter(beforeTimes) || isPadded && c.second != "")
	isOpen := c.takeHedge(timeHedges) || c.isAfter(offsets) || isRange || isDuration
	switch {
	case half == "":
		isOpen = isOpen || 1 <= hour && hour <= 12 && c.hour[0] != '0' && (zone != "world" || !isPadded)
	case !isEnglish, hour == 0 && half == "pm", hour > 12 && half == "am", hour == 12 && !hasHalf && half == "am":
		isOpen = true
	case half == "pm":
		hour = hour%12 + 12
	default:
		hour %= 12
	}
	p := phrase{cursor: c.cursor, isSure: isSure}
	if !isOpen {
		p.value = strings.TrimSuffix(fmt.Sprintf("%02d:%02s:%s", hour, c.minute, c.second), ":")
	}
	return p
}

// takeFigures takes in the likes of 5, five, 5:30, 5.30, 17:30:15 and 1730.
func (c *clock) takeFigures() bool {
	switch c.hour = c.takeDigits(); {
	case c.hour == "":
		isFirst := !c.isAfter(speltNumbers) // of "five ten pm"
		c.hour, _ = c.next(speltNumbers)
		return isFirst && isUpTo(c.hour, 12)
	case len(c.hour) == 4:
		c.hour, c.minute = c.hour[:2], c.hour[2:]
		return true
	}
	if size := shapeAt(c.rest(), ":99:99", ":99", ".99"); size > 0 {
		c.mark = c.text[c.end]
		c.minute, c.second, _ = strings.Cut(c.rest()[1:size], ":")
		c.end += size
	}
	return len(c.hour) <= 2
}

// takeRange takes in a second time whose "pm" may be meant for both, as in "3 to 5 pm".
func (c *clock) takeRange() bool {
	high := *c
	mark := high.takeRangeMark()
	if mark == "" || c.isAfter(monthNames) || !isUpTo(c.hour, 12) || !high.takeFigures() || !high.isBefore(halvesOfDay) {
		return false
	}
	c.end = high.end
	if mark == "and" {
		c.takePrevious(between)
	}
	return true
}
