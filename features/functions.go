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
)

// A function maps a string to a string, where the empty one means that it has no
// value, or to real numbers. It is bound once, at compile time.
type function struct {
	parameter string          // what a second argument is, if there is one
	limit     int             // its greatest value, if it is a number
	named     bool            // a name in quotes may stand for that number
	listed    bool            // looks phrases up in a gazetteer, so it reads the whole sentence
	marker    *extract.Marker // reads the whole window
	document  bool            // that marker looks beyond a sentence
	via       *function       // if set, is applied to the argument first, once for all functions that name it
	real      bool            // gives numbers
	bind      func(e *expr, env *Environment) (extract.Node, error)
}

var functions = map[string]*function{
	"lower":      batchedFunction(lower, appendLower),
	"capitalize": batchedFunction(capitalize, appendCapitalized),
	"unaccent":   stringFunction(unaccent),
	"straight":   stringFunction(straighten),
	"zero":       stringFunction(zeroDigits),
	"shape":      stringFunction(shape),
	"longshape":  stringFunction(func(s string) string { return strings.Map(charClass, s) }),
	"script":     stringFunction(script),
	"prefix":     affixFunction(prefix),
	"suffix":     affixFunction(suffix),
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

	"match": regexpFunction(firstGroup),
	"test":  regexpFunction(func(re *regexp.Regexp) extract.Node { return predicateNode(re.MatchString) }),

	"class":  {parameter: "a number of classes or the name of a level", limit: maxClasses, named: true, bind: wordClass, via: wordClasses},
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

// always returns a bind that needs nothing of the environment.
func always(n extract.Node) func(*expr, *Environment) (extract.Node, error) {
	return func(*expr, *Environment) (extract.Node, error) { return n, nil }
}

func stringFunction(f func(string) string) *function {
	return &function{bind: always(extract.Node{String: f})}
}

// batchedFunction is stringFunction for a function that often allocates. In a batch,
// the values of all ASCII arguments share one buffer. appendASCII must append
// f(s), and that must be as long as s.
func batchedFunction(f func(string) string, appendASCII func(dst []byte, s string) []byte) *function {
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

func predicate(f func(string) bool) *function { return &function{bind: always(predicateNode(f))} }

// predicateNode returns a node whose value is 1 where f holds, and else empty.
func predicateNode(f func(string) bool) extract.Node {
	number := func(s string) int {
		if f(s) {
			return 1
		}
		return 0
	}
	values := [...]string{"", "1"}
	value := func(number int) string { return values[number] }
	return extract.Range{Size: len(values), Number: number, Value: value}.Node()
}

func all(f func(rune) bool) func(string) bool {
	return func(s string) bool { return s != "" && strings.TrimLeftFunc(s, f) == "" }
}

const maxLength = 100

func affixFunction(f func(string, int) string) *function {
	return &function{parameter: "a length", limit: maxLength, bind: func(e *expr, _ *Environment) (extract.Node, error) {
		return extract.Node{String: func(s string) string { return f(s, e.number) }}, nil
	}}
}

func length(e *expr, _ *Environment) (extract.Node, error) {
	number := func(s string) int { return min(utf8.RuneCountInString(s), e.number) }
	return extract.Range{Size: e.number + 1, Number: number, Value: strconv.Itoa}.Node(), nil
}

func regexpFunction(node func(*regexp.Regexp) extract.Node) *function {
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
