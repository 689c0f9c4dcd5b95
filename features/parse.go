package features

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/corpus"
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
	case s.accept("set "):
		s.setting()
	default:
		s.conjunction()
	}
	if !s.atEnd() {
		s.want(`"&" or the end of the line`)
	}
}

func (s *scanner) atEnd() bool {
	s.skipSpace()
	return s.rest() == "" || s.rest()[0] == '#'
}

var (
	namePattern  = regexp.MustCompile(`^[\pL_][\pL\pN_]*`)
	valuePattern = regexp.MustCompile(`^[^\s#]+`)
)

func (s *scanner) setting() {
	at := s.here()
	name := s.take(namePattern, "the name of a setting")
	s.expect("=")
	switch valueAt := s.here(); name {
	case "c1", "c2", "agreement":
		text := s.take(valuePattern, "a number")
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(x >= 0 && x <= 1e9) {
			s.failf(valueAt, "%s is %q; give a number from 0 up, such as 0.1", name, text)
		}
		*map[string]*float64{"c1": &s.settings.C1, "c2": &s.settings.C2, "agreement": &s.settings.Agreement}[name] = x
	case "min_count":
		s.settings.MinCount = s.integer("a count", 10, 0, 1e9)
	case "dense_count":
		s.settings.DenseCount = s.integer("a count", 10, 0, 1e9)
	case "scheme":
		text, scheme := s.take(valuePattern, "a scheme"), &s.settings.Scheme
		if scheme.UnmarshalText([]byte(text)) != nil || *scheme != corpus.BIOES && *scheme != corpus.IOB2 {
			s.failf(valueAt, "the scheme is %q; choose bioes or iob2", text)
		}
	default:
		s.failf(at, "unknown setting %q; there are c1, c2, min_count, dense_count, scheme and agreement", name)
	}
}

// optionalSetting reads the one setting that needs something: documents.
func (s *scanner) optionalSetting() {
	if s.skipSpace(); !strings.HasPrefix(s.rest(), "agreement") {
		s.failf(s.here(), `only the setting agreement can be optional; leave out "optional:"`)
	}
	s.agreementIsOptional = true
	s.setting()
}

func (s *scanner) conjunction() {
	var t template
	for more := true; more; {
		pair, optional := s.accept("pair:"), s.accept("optional:")
		t.pair, t.optional, more = t.pair || pair, t.optional || optional, pair || optional
	}
	if t.optional && !t.pair && s.accept("set ") {
		s.optionalSetting()
		return
	}
	if s.accept("bias") {
		if t.literals = []string{"bias"}; !t.pair { // the transitions are the bias of pairs
			s.add(t)
		}
		return
	}
	combinations := [][]term{nil}
	for more := true; more && s.err == nil; more = s.accept("&") {
		choices := s.term()
		if len(combinations)*len(choices) > maxTemplates || len(combinations[0]) > maxTerms {
			s.failf(position{s.line, 1}, "this line makes more than %d templates or has more than %d parts; narrow it", maxTemplates, maxTerms)
		}
		if s.err != nil {
			return
		}
		var longer [][]term
		for _, terms := range combinations {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clip(terms), choice))
			}
		}
		combinations = longer
	}
	for _, t.terms = range combinations {
		s.addNamed(t)
	}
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

func (s *scanner) term() (choices []term) {
	exprs, offsets := s.expr(0), []int{0}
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

func (s *scanner) numbers(what string, low, high int) (list []int) {
	at := s.here()
	first := s.integer(what, 10, low, high)
	last := first
	if s.accept("..") {
		if last = s.integer(what, 10, low, high); last < first || last-first > 2*maxOffset {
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
	arguments, variants := s.expr(depth+1), s.parameter(name, f)
	s.expect(")")
	if len(arguments)*len(variants) > maxTemplates {
		s.failf(at, "this makes more than %d templates; narrow the ranges", maxTemplates)
		return nil
	}
	for _, argument := range arguments {
		if argument.isReal() || argument.readsSentence() && !argument.function.points() {
			s.failf(at, "%s cannot take %s, which must be the outermost function", name, argument.name)
		} else if f.points() && argument.function != nil {
			s.failf(at, "%s takes a column; put other functions around it, as in lower(%[1]s(word))", name)
		}
		input := argument
		if f.via != nil {
			input = &expr{name: "for " + name + " " + argument.name, function: f.via, argument: argument, at: at}
		}
		for _, e := range variants {
			e.name, e.function, e.argument, e.at = name+"("+argument.name+e.name+")", f, input, at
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
	if isName := f.named && strings.HasPrefix(s.rest(), `"`); f.limit > 0 && !isName {
		for _, n := range s.numbers(f.parameter, 1, f.limit) {
			variants = append(variants, expr{name: fmt.Sprint(",", n), number: n})
		}
		return variants
	}
	at, text := s.here(), s.quoted()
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
		if e.column = s.quoted(); e.column == "" {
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

func (e *expr) readsSentence() bool {
	return e.isListed() || e.function != nil && e.function.marker != nil
}
