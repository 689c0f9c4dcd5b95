// Package features turns tokens into the attributes that a CRF weighs.
//
// [Parse] reads and checks a template file, in chaintag's language or that of
// CRF++ or Wapiti. [Templates.Compile] binds it to word tables and gazetteers
// and gives a [Plan], and [Plan.Attributes] lists the attributes of a
// sentence. Package tagger compiles a plan and its weights further, for speed.
//
// The language has one template on a line:
//
//	bias
//	lower(word)[-2..2]
//	suffix(lower(word), 1..4)[0]
//	shape(word)[-1] & shape(word)[0]
//	pair: title(word)[0]
//
// docs/templates.md describes it in full.
package features

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// Limits on a template file, far above what any needs.
const (
	maxSource    = 1 << 20 // bytes
	maxTemplates = 10_000  // once ranges are expanded
	maxTerms     = 32      // in one conjunction
	maxNesting   = 16
	maxOffset    = 100
)

// A Dialect is a language of template files.
type Dialect string

// The dialects.
const (
	Chaintag Dialect = "chaintag"
	CRFPP    Dialect = "crf++"
	Wapiti   Dialect = "wapiti"
)

// Templates is a parsed template file. It is immutable.
type Templates struct {
	name, source string
	dialect      Dialect
	settings     Settings
	list         []template

	agreementIsOptional bool
}

// A template makes one attribute at a token. The attribute's name is the
// values of the terms with the literals before, between and after them.
type template struct {
	literals []string
	terms    []term
	pair     bool
	optional bool
	line     int
}

// A term is the value of an expression at another token.
type term struct {
	*expr
	offset   int
	absolute bool // the offset counts from 1 at the start, or from −1 at the end
}

// An expr is a column, or a function of another expr.
type expr struct {
	name     string // in canonical form, so that equal expressions are computed once
	column   string // if there is no function
	function *function
	argument *expr
	number   int    // the function's parameter, if it is a number
	text     string // or if it is in quotes
	at       position
}

// A position counts from 1, the column in characters.
type position struct{ line, column int }

func (t *Templates) errorf(at position, format string, args ...any) error {
	return fmt.Errorf("%s:%d:%d: %w", t.name, at.line, at.column, fmt.Errorf(format, args...))
}

// Read is [Parse] for a file in any encoding; the empty one means UTF-8 or UTF-16.
func Read(r io.Reader, name, encoding string) (*Templates, error) {
	source, err := textio.ReadAll(r, name, encoding)
	if err != nil {
		return nil, err
	}
	return Parse(name, source)
}

var (
	// foreignLine matches a line of CRF++ or Wapiti: one with a macro, or a bare U, B or *.
	foreignLine = regexp.MustCompile(`(?m)^([uUbB*][^("#\n]*%[xXtTmM]\[|[uUbB*][0-9]*:?\s*(#.*)?$)`)
	// wapitiLine matches what only Wapiti has: its own prefixes, macros and offsets.
	wapitiLine = regexp.MustCompile(`(?m)^([ub*]|[UB].*%([XtTmM]\[|x\[[@+]))`)
)

// Parse parses a template file in the dialect that its lines suggest, without
// regard to white space around them. The name is for messages.
func Parse(name, source string) (*Templates, error) {
	lines := strings.Split(strings.TrimPrefix(source, "\ufeff"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	switch trimmed := strings.Join(lines, "\n"); {
	case !foreignLine.MatchString(trimmed):
		return ParseAs(Chaintag, name, strings.TrimPrefix(source, "\ufeff"))
	case wapitiLine.MatchString(trimmed):
		return ParseAs(Wapiti, name, trimmed)
	default:
		return ParseAs(CRFPP, name, trimmed)
	}
}

var lineParsers = map[Dialect]func(*scanner){
	Chaintag: (*scanner).chaintagLine,
	CRFPP:    (*scanner).crfppLine,
	Wapiti:   (*scanner).wapitiLine,
}

// ParseAs parses source exactly as it stands, in the given dialect.
func ParseAs(dialect Dialect, name, source string) (*Templates, error) {
	t := &Templates{name: name, source: source, dialect: dialect, settings: Settings{C2: 1, Transitions: dialect == Chaintag}}
	parseLine, known := lineParsers[dialect]
	if !known {
		return nil, fmt.Errorf("%s: unknown dialect %q", name, dialect)
	}
	if len(source) > maxSource {
		return nil, t.errorf(position{1, 1}, "the file has %d bytes, and a template file may have %d; is it a corpus?", len(source), maxSource)
	}
	for i, line := range strings.Split(source, "\n") {
		s := &scanner{Templates: t, text: line, line: i + 1}
		parseLine(s)
		if s.err != nil {
			return nil, s.err
		}
	}
	if len(t.list) == 0 && (dialect == Chaintag || !t.settings.Transitions) {
		return nil, t.errorf(position{1, 1}, "there are no templates; start with a line such as word[0]")
	}
	return t, nil
}

// Name returns the name that the templates were parsed under.
func (t *Templates) Name() string { return t.name }

// Source returns text from which [ParseAs] gives the same templates.
func (t *Templates) Source() string { return t.source }

// Dialect returns the language of the source.
func (t *Templates) Dialect() Dialect { return t.dialect }

// Settings returns what the file says about training.
func (t *Templates) Settings() Settings { return t.settings }
