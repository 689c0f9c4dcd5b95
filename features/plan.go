package features

import (
	"slices"
	"strings"
)

// An Environment is what templates may read besides the words.
type Environment struct {
	Words      *WordTable
	Gazetteers []Gazetteer
	// CheckColumn says why a column may not be read, or returns nil. If it is
	// nil itself, any may be, but optional lines that read one are left out.
	CheckColumn func(name string) error
	// Verbatim leaves tokens as they are, as other tools do. Otherwise composed
	// and decomposed accents are alike.
	Verbatim bool
}

// A Plan is compiled templates. It is immutable and safe for concurrent use.
//
// Templates that read only one token are local. They are run once for each
// distinct token, and all that they make at one offset is a shared set. The
// others are run at every token, on hashes that are kept with the same entry.
type Plan struct {
	templates *Templates
	columns   []string
	sources   []*source
	grams     []*source
	spanning  []*rule
	rules     []*rule // all, in the order of the file
	reach     int     // the furthest that any looks outside the sentence
	needs     Needs
	verbatim  bool
}

// A source is a string for each token: a column, or marks made from a whole sentence.
type source struct {
	name    string
	column  int
	mark    func(marks, tokens []string)
	gram    *gram  // instead, for runs of another source's values
	nodes   []node // the first is the string itself; arguments come before their users
	kept    []int  // the nodes that spanning rules read
	windows []window
}

// A node is an expression, bound to its environment.
type node struct {
	name     string
	argument int
	strings  func(string) string
	numbers  func(string) ([]float32, error)
}

// A window is the local rules that look at one offset.
type window struct {
	offset int
	rules  []*rule
}

// A rule is a template whose terms are bound.
type rule struct {
	*template
	pieces []piece // of the literals
	reads  []read
}

// A read says where a term's value is.
type read struct{ source, node, kept int }

// Templates returns what the plan was compiled from.
func (p *Plan) Templates() *Templates { return p.templates }

// Columns names the columns that the plan reads, in the order in which it
// takes them: "word", a number or a heading.
func (p *Plan) Columns() []string { return slices.Clone(p.columns) }

// Needs is the part of an [Environment] that a plan uses.
type Needs struct {
	Words      *WordTable // nil if it is not used
	Vectors    bool       // whether its vectors are, besides its classes
	Gazetteers []Gazetteer
}

// Needs returns what must be kept in order to compile the plan again.
func (p *Plan) Needs() Needs { return p.needs }

// Line returns the line of the template file that makes the named attribute,
// counted from 1, or 0 if none does.
func (p *Plan) Line(attribute string) (line int) {
	longest := -1
	for _, r := range p.rules {
		if head := r.literals[0]; len(head) > longest && strings.HasPrefix(attribute, head) {
			line, longest = r.line, len(head)
		}
	}
	return line
}
