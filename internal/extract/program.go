// Package extract is what templates compile to: a [Program] of sources, the
// functions of their values, and the rules that join those into attributes.
//
// The template lower(word)[-1] & shape(word)[0], for example, has one [Source],
// the column of words, with a [Node] for each of lower and shape. Its [Rule]
// joins a [Term] that reads the first at offset −1 to one that reads the second at 0.
//
// An [Extractor] runs a program on a [Window] of sentences, and builds each
// attribute's name. That defines the program's meaning, and serves training.
// Tagging runs it on hashes, in tagger/internal/labeller.
package extract

import (
	"fmt"
	"slices"
)

// A Program is immutable once it is in use.
type Program struct {
	Columns []string  // the names of the input's columns, in order
	Sources []*Source // a marker comes after the source that it reads
	Rules   []*Rule   // in the order of the file
	Reach   int       // the furthest that any rule looks outside a sentence

	// Normalise is applied to each token before any function.
	Normalise func(token string) string
	// Outside names the place at a distance before (negative) or after a
	// sentence. That is every node's value there, unless EvaluatesOutside is set.
	Outside          func(distance int) string
	EvaluatesOutside bool

	Gazetteers []Gazetteer
	Indexes    []*PhraseIndex

	Agreement, Repeats float32 // as in features.Settings
	// Candidates, if set, is the last of the Rules. It names the word itself, and its
	// weights are not learnt: they say which labels the word can take.
	Candidates *Rule
}

// A Source gives a string for each token: a column of the input, or a marker's marks.
type Source struct {
	Column int
	Marker *Marker // nil for a column
	Nodes  []Node  // the first is the string itself; arguments come before their users
}

// A Node is a function of another node of its source. It has String or Reals.
type Node struct {
	Name     string // as templates write it, such as lower(word)
	Argument int
	String   func(string) string
	Reals    func(string) ([]float32, error)
	// Strings, if set, is a faster String for several arguments.
	Strings func(values, arguments []string)
	// Range is set if the node has few values.
	Range *Range
}

// A Range numbers the values of a node from 0.
type Range struct {
	Size   int
	Number func(argument string) int
	Value  func(number int) string
}

// Node returns the node that has the range.
func (r Range) Node() Node {
	return Node{Range: &r, String: func(argument string) string { return r.Value(r.Number(argument)) }}
}

// RangeOf returns the range of a source that has only these strings.
func RangeOf(values []string) *Range {
	return &Range{
		Size:   len(values),
		Number: func(value string) int { return slices.Index(values, value) },
		Value:  func(number int) string { return values[number] },
	}
}

// A Rule makes one attribute at a token. Its name is the values of the terms,
// with the literals before, between and after them.
type Rule struct {
	Literals   []string
	Terms      []Term
	Pair       bool // it scores a label together with the one before
	Real       bool // its only term has numbers: it makes an attribute for each, named by its place
	SkipsEmpty bool // it makes nothing when its only term is empty
	Line       int
}

// A Term is the value of a node at another token.
type Term struct {
	Source, Node int
	Offset       int
	Absolute     bool // the offset counts from 1 at the start, or from −1 at the end
}

// Position returns which token a term reads when at token t of n.
func (x Term) Position(t, n int) int {
	switch {
	case !x.Absolute:
		return t + x.Offset
	case x.Offset < 0:
		return n + x.Offset
	}
	return x.Offset - 1
}

// IsLocal reports whether the rule's terms all read one token of one source.
func (r *Rule) IsLocal() bool {
	for _, x := range r.Terms {
		if x.Absolute || x.Offset != r.Terms[0].Offset || x.Source != r.Terms[0].Source {
			return false
		}
	}
	return len(r.Terms) > 0 && !r.Pair
}

// Keep returns the place of x in a list, to which it adds x if it is not there.
func Keep[T comparable](list *[]T, x T) int {
	if !slices.Contains(*list, x) {
		*list = append(*list, x)
	}
	return slices.Index(*list, x)
}

// A ValueError reports a token that a node cannot read.
type ValueError struct {
	Token int // counted from 0 in the window
	Err   error
}

func (e *ValueError) Error() string { return fmt.Sprintf("token %d: %v", e.Token+1, e.Err) }
func (e *ValueError) Unwrap() error { return e.Err }

// A Handle carries a program through the public API without exposing it.
// A features.Plan embeds one.
type Handle struct{ held *Program }

// Hide returns a handle on a program.
func Hide(p *Program) Handle { return Handle{p} }

func (h Handle) program() *Program { return h.held }

// ProgramOf returns the program of a features.Plan.
func ProgramOf(plan interface{ program() *Program }) *Program { return plan.program() }
