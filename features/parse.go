package features

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// chaintagLine parses a line of our own language:
//
//	line    = [ "optional:" ] "set" name "=" value | { "optional:" | "pair:" } ( "bias" | term { "&" term } )
//	term    = expr [ "[" range "]" ]
//	expr    = "word" | "column" "(" ( integer | text ) ")" | name "(" expr [ "," ( range | text ) ] ")"
//	range   = integer [ ".." integer ]
//
// A line with ranges stands for one template for each combination.
func (s *scanner) chaintagLine() {
	switch {
	case s.atEnd():
		return
	case s.acceptSet():
		s.setting()
	default:
		s.templateLine()
	}
	if !s.atEnd() {
		s.want(`"&" or the end of the line`)
	}
}

func (s *scanner) acceptSet() bool { return s.accept("set ") || s.accept("set\t") }

func (s *scanner) atEnd() bool {
	s.skipSpace()
	return s.rest() == "" || s.rest()[0] == '#'
}

var (
	namePattern  = regexp.MustCompile(`^[\pL_][\pL\pN_]*`)
	valuePattern = regexp.MustCompile(`^[^\s#]+`)
)

// templateLine reads a line of templates, or an optional setting.
func (s *scanner) templateLine() {
	t := s.modifiers()
	switch {
	case t.optional && !t.pair && s.acceptSet():
		s.optionalSetting()
	case s.accept("bias"):
		if !t.pair { // the transitions are the bias of pairs
			t.literals = []string{"bias"}
			s.add(t)
		}
	default:
		for _, terms := range s.conjunction() {
			t.terms = terms
			s.addNamed(t)
		}
	}
}

// modifiers reads "pair:" and "optional:" in any order, into a template without terms.
func (s *scanner) modifiers() (t template) {
	for {
		switch {
		case s.accept("pair:"):
			t.pair = true
		case s.accept("optional:"):
			t.optional = true
		default:
			return t
		}
	}
}

// conjunction reads terms joined by "&", and returns each combination of their ranges.
func (s *scanner) conjunction() [][]term {
	combinations := [][]term{nil}
	for more := true; more && s.err == nil; more = s.accept("&") {
		choices := s.term()
		if len(combinations)*len(choices) > maxTemplates || len(combinations[0]) > maxTerms {
			s.failf(position{s.line, 1}, "this line makes more than %d templates or has more than %d parts; narrow it", maxTemplates, maxTerms)
		}
		if s.err != nil {
			return nil
		}
		var longer [][]term
		for _, terms := range combinations {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(terms), choice))
			}
		}
		combinations = longer
	}
	return combinations
}

// addNamed adds a template whose attributes are named like a[-1]&b[0]=x|y.
func (s *scanner) addNamed(t template) {
	var names []string
	for _, term := range t.terms {
		if term.isReal() && (t.pair || len(t.terms) > 1) {
			s.failf(term.at, "%s gives numbers, so it must stand alone on its line", term.name)
		}
		names = append(names, fmt.Sprintf("%s[%d]", term.name, term.offset))
	}
	head := strings.Join(names, "&") + "="
	if t.pair {
		head = "pair:" + head
	}
	t.literals = slices.Concat([]string{head}, slices.Repeat([]string{"|"}, len(t.terms)-1), []string{""})
	s.add(t)
}

// term returns the terms that the text stands for.
func (s *scanner) term() (choices []term) {
	exprs := s.expr(0)
	offsets := []int{0}
	if s.accept("[") {
		offsets = s.numbers("an offset", -maxOffset, maxOffset)
		s.expect("]")
	}
	for _, e := range exprs {
		for _, offset := range offsets {
			choices = append(choices, term{expr: e, offset: offset})
		}
	}
	return choices
}

// numbers reads a range, and returns all of its numbers.
func (s *scanner) numbers(what string, low, high int) (list []int) {
	at := s.here()
	first := s.integer(what, 10, low, high)
	last := first
	if s.accept("..") {
		last = s.integer(what, 10, low, high)
		if last < first || last-first > 2*maxOffset {
			s.failf(at, "%d..%d is not a range; write the lower number first, at most %d below the other", first, last, 2*maxOffset)
			return nil
		}
	}
	for n := first; n <= last; n++ {
		list = append(list, n)
	}
	return list
}

// expr returns the expressions that the text stands for.
func (s *scanner) expr(depth int) (exprs []*expr) {
	s.skipSpace()
	at := s.here()
	name := s.take(namePattern, "word, column(…) or a function")
	f := functions[name]
	switch {
	case name == "word":
		return []*expr{{name: name, column: name, at: at}}
	case name == "column":
		return s.column(at)
	case f == nil:
		s.failf(at, "unknown name %q; use word, column(…) or one of %s", name, strings.Join(slices.Sorted(maps.Keys(functions)), ", "))
		return nil
	case depth == maxNesting:
		s.failf(at, "functions nest more than %d deep", maxNesting)
		return nil
	}
	s.expect("(")
	arguments := s.expr(depth + 1)
	variants := s.parameter(name, f)
	s.expect(")")
	if len(arguments)*len(variants) > maxTemplates {
		s.failf(at, "this makes more than %d templates; narrow the ranges", maxTemplates)
		return nil
	}
	for _, argument := range arguments {
		if argument.isReal() || argument.isMarker() && !argument.function.points() {
			s.failf(at, "%s cannot take %s, which must be the outermost function", name, argument.name)
		} else if f.points() && argument.function != nil {
			s.failf(at, "%s takes a column; put other functions around it, as in lower(%[1]s(word))", name)
		}
		input := argument
		if f.via != nil {
			input = &expr{name: "for " + name + " " + argument.name, function: f.via, argument: argument, at: at}
		}
		for _, e := range variants {
			e.name = name + "(" + argument.name + e.name + ")"
			e.function, e.argument, e.at = f, input, at
			exprs = append(exprs, &e)
		}
	}
	return exprs
}

// parameter reads what follows a function's first argument. It returns an expr
// for each value, named by how the value is written.
func (s *scanner) parameter(name string, f *function) (variants []expr) {
	if f.parameter == "" {
		return []expr{{}}
	}
	if !s.accept(",") {
		if f.listed {
			return []expr{{}}
		}
		s.want(fmt.Sprintf("a comma and %s, which %s needs", f.parameter, name))
	}
	isName := f.named && strings.HasPrefix(s.rest(), `"`)
	if f.limit > 0 && !isName {
		for _, n := range s.numbers(f.parameter, 1, f.limit) {
			variants = append(variants, expr{name: fmt.Sprint(",", n), number: n})
		}
		return variants
	}
	at := s.here()
	text := s.quoted()
	if !f.listed && !f.named {
		if _, err := regexp.Compile(text); err != nil {
			s.failf(at, "%w", err)
		}
	}
	return []expr{{name: `,"` + text + `"`, text: text}}
}

func (s *scanner) column(at position) []*expr {
	s.expect("(")
	e := &expr{at: at}
	if strings.HasPrefix(s.rest(), `"`) {
		e.column = s.quoted()
		if e.column == "" {
			s.failf(at, "the column has no name")
		}
		e.name = `column("` + e.column + `")`
	} else {
		e = columnExpr(s.integer("a column", 10, 0, maxColumn), at)
	}
	s.expect(")")
	return []*expr{e}
}

const maxColumn = 9999

func columnExpr(n int, at position) *expr {
	return &expr{name: fmt.Sprintf("column(%d)", n), column: strconv.Itoa(n), at: at}
}

func (e *expr) isReal() bool   { return e.function != nil && e.function.real }
func (e *expr) isListed() bool { return e.function != nil && e.function.listed }

// isMarker reports whether the value depends on other tokens than its own.
func (e *expr) isMarker() bool {
	return e.isListed() || e.function != nil && e.function.marker != nil
}
