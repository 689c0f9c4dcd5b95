package wording

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/textio"
)

// predicates has what each value means, for the functions that have few. PARAMETER is their second argument.
var predicates = map[string]map[string]string{
	"title":     {"1": "starts with a capital", "": "does not start with a capital"},
	"upper":     {"1": "is in capitals", "": "is not in capitals"},
	"alpha":     {"1": "has only letters", "": "has more than letters"},
	"digit":     {"1": "is a number", "": "is not a number"},
	"punct":     {"1": "is punctuation", "": "is not punctuation"},
	"hasdigit":  {"1": "has a digit", "": "has no digit"},
	"hashyphen": {"1": "has a hyphen", "": "has no hyphen"},
	"test":      {"1": "matches PARAMETER", "": "does not match PARAMETER"},
	"match":     {"": "does not match PARAMETER"},
	"prefix":    {"": "is short"},
	"suffix":    {"": "is short"},
	"script":    {"": "has no letters"},
	"shape":     {"x": "is in small letters", "Xx": "starts with a capital", "X": "is in capitals", "d": "is a number"},
	"listed": {
		"B": "starts a name on the list PARAMETER", "I": "is inside a name on the list PARAMETER",
		"E": "ends a name on the list PARAMETER", "S": "is on the list PARAMETER", "": "is not on the list PARAMETER",
	},
	"casing": {
		"lower": "is in small letters", "title": "has a capital in mid-sentence", "upper": "is in capitals",
		"letter": "is a single capital", "opening": "has the capital that opens a sentence", "": "has neither case",
		"all lower": "is in a sentence without capitals", "all upper": "is in a sentence of capitals", "headline": "is in a headline",
	},
	"elsewhere": {
		"lower": "is in small letters elsewhere in the text", "capital": "has a capital elsewhere in the text",
		"both": "comes with and without a capital in the text", "": "has no telling capital elsewhere in the text",
	},
}

// predicate says what the reading finds, in words that follow its subject.
func (r reading) predicate() (predicate, detail string) {
	if r.node().Reals != nil {
		return "has its values of " + r.node().Name, ""
	}
	function, value := r.function(), r.value()
	if r.isWord() {
		if word := r.root().value(); strings.ContainsFunc(word, unicode.IsDigit) && !strings.EqualFold(word, value) {
			return "is written like " + quote(word), ""
		}
		return "is " + quote(r.root().value()), ""
	}
	if operand := r.operand().unspelt(); !operand.isWord() && operand.value() == "" {
		return operand.predicate()
	} else if !operand.isWord() && function != "class" {
		return r.inCode(), ""
	}
	if known, ok := predicates[function][value]; ok {
		return strings.Replace(known, "PARAMETER", quote(r.parameter()), 1), ""
	}
	switch function {
	case "prefix":
		return "starts with " + quote(value), ""
	case "suffix":
		return "ends in " + quote(value), ""
	case "match":
		return "contains " + quote(value), ""
	case "script":
		return "is in the " + value + " script", ""
	case "shape", "longshape":
		return "has the shape of " + quote(r.root().value()), ""
	case "length":
		if value == r.parameter() {
			return "has " + value + " or more characters", ""
		}
		return "has " + textio.Plural(utf8.RuneCountInString(r.operand().value()), "character"), ""
	case "class":
		return r.class()
	}
	return r.inCode(), ""
}

// isWord reports whether the reading is a whole word or cell, in some spelling.
func (r reading) isWord() bool {
	r = r.unspelt()
	return r.Node == 0 && (r.source().Marker == nil || r.source().Marker.Points())
}

// inCode serves what there are no words for.
func (r reading) inCode() string {
	return fmt.Sprintf("gives %s for %s", quote(r.value()), r.node().Name)
}
