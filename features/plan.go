package features

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
)

// An Environment is what templates may read besides the words.
type Environment struct {
	Words      *WordTable
	Gazetteers []Gazetteer
	// CheckColumn says why a column may not be read, or returns nil. If it is
	// nil itself, any may be, but optional lines that read one are left out.
	CheckColumn func(name string) error
	// Verbatim leaves tokens as they are, as other tools do. Otherwise composed
	// and decomposed accents are alike, and soft hyphens, zero-width spaces,
	// direction marks and joiners that spell nothing are passed over.
	Verbatim bool
	// Documents says that the sentences to learn from come in documents.
	// Otherwise optional lines that look beyond a sentence are left out.
	Documents bool
}

// A Plan is compiled templates. It is immutable and safe for concurrent use.
type Plan struct {
	handle
	templates *Templates
	words     *WordTable // nil if it is not used
	vectors   bool       // whether its vectors are
}

// handle lets package tagger reach the program, without making it public.
type handle = extract.Handle

// Templates returns what the plan was compiled from.
func (p *Plan) Templates() *Templates { return p.templates }

// Columns names the columns that the plan reads, in the order in which it
// takes them: "word", a number or a heading.
func (p *Plan) Columns() []string { return slices.Clone(extract.ProgramOf(p).Columns) }

// Words returns the word table that the plan reads, or nil.
func (p *Plan) Words() *WordTable { return p.words }

// Needs is the part of an [Environment] that a plan uses.
type Needs struct {
	Words      *WordTable // nil if it is not used
	Vectors    bool       // whether its vectors are, besides its classes
	Gazetteers []Gazetteer
}

// Needs returns what must be kept in order to compile the plan again.
func (p *Plan) Needs() Needs {
	needs := Needs{Words: p.words, Vectors: p.vectors}
	for _, g := range extract.ProgramOf(p).Gazetteers {
		needs.Gazetteers = append(needs.Gazetteers, Gazetteer{g.Name, slices.Collect(g.Phrases.All())})
	}
	return needs
}

// Line returns the line of the template file that makes the named attribute,
// counted from 1, or 0 if none does.
func (p *Plan) Line(attribute string) (line int) {
	longest := -1
	for _, r := range extract.ProgramOf(p).Rules {
		if head := r.Literals[0]; len(head) > longest && strings.HasPrefix(attribute, head) {
			line, longest = r.Line, len(head)
		}
	}
	return line
}

// Attributes returns the attributes of each of the n tokens of a sentence: those
// that score one label, and those that score a pair of labels. columns[c][t] is
// token t in the column that [Plan.Columns] names in place c.
func (p *Plan) Attributes(columns [][]string, n int) (singles, pairs [][]corpus.Attribute, err error) {
	program := extract.ProgramOf(p)
	window := extract.Window{Ends: []int{n}}
	for c, name := range program.Columns {
		if c >= len(columns) || n < 0 || len(columns[c]) < n {
			return nil, nil, fmt.Errorf("column %s does not have %d tokens; give the columns that Plan.Columns names", name, n)
		}
		window.Columns = append(window.Columns, new(extract.Column))
		window.Columns[c].Set(columns[c][:n])
	}
	extractor := program.NewExtractor()
	extractor.Begin(window)
	singles, pairs = make([][]corpus.Attribute, n), make([][]corpus.Attribute, n)
	for t := range n {
		for _, r := range program.Rules {
			list := &singles[t]
			if r.Pair {
				list = &pairs[t]
			}
			err := extractor.Extract(r, extract.Place{End: n, T: t}, func(name []byte, value float32) {
				*list = append(*list, corpus.Attribute{Name: string(name), Value: float64(value)})
			})
			if err != nil {
				return nil, nil, err
			}
		}
	}
	return singles, pairs, nil
}
