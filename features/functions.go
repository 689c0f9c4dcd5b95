package features

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordtable"
)

// A function maps a string to a string, where the empty one means "nothing to
// say", or to real numbers. Its makers are called once, at compile time.
type function struct {
	parameter string          // what a second argument is, if there is one
	limit     int             // its greatest value, if it is a number
	listed    bool            // looks phrases up in a gazetteer, so it reads the whole sentence
	named     bool            // a name in quotes may stand for that number
	marker    *extract.Marker // reads the whole window
	via       *function       // if set, is applied to the argument first, once for all functions that name it
	strings   func(e *expr, env *Environment) (func(string) string, error)
	numbers   func(env *Environment) (func(string) ([]float32, error), error)
}

var functions = map[string]*function{
	"lower":      plain(lower),
	"capitalize": plain(capitalize),
	"unaccent":   plain(unaccent),
	"straight":   plain(straighten),
	"zero":       plain(zeroDigits),
	"shape":      plain(shape),
	"longshape":  plain(func(s string) string { return strings.Map(class, s) }),
	"script":     plain(script),
	"prefix":     sized(prefix),
	"suffix":     sized(suffix),
	"length":     sized(func(s string, limit int) string { return strconv.Itoa(min(utf8.RuneCountInString(s), limit)) }),

	"title": predicate(isTitle),
	"upper": predicate(func(s string) bool {
		return strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, unicode.IsLower)
	}),
	"alpha":     predicate(all(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) })),
	"digit":     predicate(all(unicode.IsDigit)),
	"punct":     predicate(all(unicode.IsPunct)),
	"hasdigit":  predicate(func(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }),
	"hashyphen": predicate(func(s string) bool { return strings.ContainsFunc(s, isDash) }),

	"match": matching(func(re *regexp.Regexp, s string) string {
		if groups := re.FindStringSubmatch(s); groups != nil {
			return groups[min(1, len(groups)-1)]
		}
		return ""
	}),
	"test": matching(func(re *regexp.Regexp, s string) string { return truth(re.MatchString(s)) }),

	"class":  {parameter: "a number of classes or the name of a level", limit: wordtable.MaxClasses, named: true, strings: wordClass, via: wordClasses},
	"vector": {numbers: wordVector},
	"number": {numbers: func(*Environment) (func(string) ([]float32, error), error) { return parseNumber, nil }},
	"listed": {parameter: "the name of a gazetteer", listed: true},
	"casing": {marker: &casingMarker},
}

func plain(f func(string) string) *function {
	return &function{strings: func(*expr, *Environment) (func(string) string, error) { return f, nil }}
}

func predicate(f func(string) bool) *function {
	return plain(func(s string) string { return truth(f(s)) })
}

func truth(b bool) string {
	if b {
		return "1"
	}
	return ""
}

func all(f func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && strings.TrimLeftFunc(s, f) == "" }
}

func sized(f func(string, int) string) *function {
	return &function{parameter: "a length", limit: 100, strings: func(e *expr, _ *Environment) (func(string) string, error) {
		return func(s string) string { return f(s, e.number) }, nil
	}}
}

func matching(f func(*regexp.Regexp, string) string) *function {
	return &function{parameter: "a regular expression", strings: func(e *expr, _ *Environment) (func(string) string, error) {
		re, err := regexp.Compile(e.text)
		return func(s string) string { return f(re, s) }, err
	}}
}

func parseNumber(s string) ([]float32, error) {
	if s == "" || s == "_" {
		return nil, nil
	}
	x, err := strconv.ParseFloat(s, 32)
	if err != nil || !(math.Abs(x) <= 1e9) {
		return nil, fmt.Errorf("number(…) got %q; write a number within ±1e9 with a decimal point, or _ for none", s)
	}
	return []float32{float32(x)}, nil
}
