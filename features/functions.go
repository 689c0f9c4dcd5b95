package features

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordtable"
)

// A function maps a string to a string, where the empty one means "nothing to
// say", or to real numbers. It is bound once, at compile time.
type function struct {
	parameter string          // what a second argument is, if there is one
	limit     int             // its greatest value, if it is a number
	listed    bool            // looks phrases up in a gazetteer, so it reads the whole sentence
	named     bool            // a name in quotes may stand for that number
	marker    *extract.Marker // reads the whole window
	document  bool            // that marker looks beyond a sentence
	via       *function       // if set, is applied to the argument first, once for all functions that name it
	real      bool            // gives numbers
	bind      func(e *expr, env *Environment) (extract.Node, error)
}

var functions = map[string]*function{
	"lower":      appending(lower, appendLower),
	"capitalize": appending(capitalize, appendCapitalized),
	"unaccent":   plain(unaccent),
	"straight":   plain(straighten),
	"zero":       plain(zeroDigits),
	"shape":      plain(shape),
	"longshape":  plain(func(s string) string { return strings.Map(class, s) }),
	"script":     plain(script),
	"prefix":     sized(prefix),
	"suffix":     sized(suffix),
	"length":     {parameter: "a length", limit: maxLength, bind: length},

	"title": predicate(isTitle),
	"upper": predicate(func(s string) bool {
		return strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, unicode.IsLower)
	}),
	"alpha":     predicate(all(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) })),
	"digit":     predicate(all(unicode.IsDigit)),
	"punct":     predicate(all(unicode.IsPunct)),
	"hasdigit":  predicate(func(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }),
	"hashyphen": predicate(func(s string) bool { return strings.ContainsFunc(s, isDash) }),

	"match": matching(firstGroup),
	"test":  matching(func(re *regexp.Regexp) extract.Node { return truthOf(re.MatchString) }),

	"class":  {parameter: "a number of classes or the name of a level", limit: wordtable.MaxClasses, named: true, bind: wordClass, via: wordClasses},
	"vector": {real: true, bind: wordVector},
	"number": {real: true, bind: always(extract.Node{Reals: parseNumber})},
	"listed": {parameter: "the name of a gazetteer", listed: true},
	"casing": {marker: &casingMarker},

	"elsewhere": {marker: &elsewhereMarker, document: true},
	"leader":    {marker: neighbourMarker(before), document: true},
	"follower":  {marker: neighbourMarker(after), document: true},
}

// points reports whether the function gives another token's word.
func (f *function) points() bool { return f.marker != nil && f.marker.Points() }

func always(n extract.Node) func(*expr, *Environment) (extract.Node, error) {
	return func(*expr, *Environment) (extract.Node, error) { return n, nil }
}

func plain(f func(string) string) *function { return &function{bind: always(extract.Node{String: f})} }

// appending is plain for a function that often makes a new string. For a batch,
// one allocation holds all that appendASCII makes of the arguments in ASCII.
func appending(f func(string) string, appendASCII func(dst []byte, s string) []byte) *function {
	return &function{bind: always(extract.Node{String: f, Strings: func(values, arguments []string) {
		size := 0
		for _, s := range arguments {
			size += len(s)
		}
		text := make([]byte, 0, size)
		for i, s := range arguments {
			if s == "" || !isASCII(s) {
				values[i] = f(s)
				continue
			}
			text = appendASCII(text, s)
			values[i] = unsafe.String(&text[len(text)-len(s)], len(s)) // those bytes never change
		}
	}})}
}

func predicate(f func(string) bool) *function { return &function{bind: always(truthOf(f))} }

// truthOf returns a node whose value is 1 where f holds, and else empty.
func truthOf(f func(string) bool) extract.Node {
	number := func(s string) int {
		if f(s) {
			return 1
		}
		return 0
	}
	return extract.Range{Size: 2, Number: number, Value: func(number int) string { return "1"[:number] }}.Node()
}

func all(f func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && strings.TrimLeftFunc(s, f) == "" }
}

const maxLength = 100

func sized(f func(string, int) string) *function {
	return &function{parameter: "a length", limit: maxLength, bind: func(e *expr, _ *Environment) (extract.Node, error) {
		return extract.Node{String: func(s string) string { return f(s, e.number) }}, nil
	}}
}

func length(e *expr, _ *Environment) (extract.Node, error) {
	number := func(s string) int { return min(utf8.RuneCountInString(s), e.number) }
	return extract.Range{Size: e.number + 1, Number: number, Value: strconv.Itoa}.Node(), nil
}

func matching(node func(*regexp.Regexp) extract.Node) *function {
	return &function{parameter: "a regular expression", bind: func(e *expr, _ *Environment) (extract.Node, error) {
		re, err := regexp.Compile(e.text)
		return node(re), err
	}}
}

func firstGroup(re *regexp.Regexp) extract.Node {
	return extract.Node{String: func(s string) string {
		if groups := re.FindStringSubmatch(s); groups != nil {
			return groups[min(1, len(groups)-1)]
		}
		return ""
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
