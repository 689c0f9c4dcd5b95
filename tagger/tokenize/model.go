package tokenize

import (
	"fmt"
	"slices"
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A model is what a treebank adds to the rules.
type model struct {
	templates    string
	program      *extract.Program
	labeller     *labeller.Model
	filter       *filter
	contractions *contractions
	lexicon      *perfect.Table // nil unless the templates read it
	spacedWords  bool           // a word may hold a space, as in Vietnamese
	punctuated   bool           // most sentences end in a stop

	buffers sync.Pool // of *Buffer, for Split
}

// compile makes the model's program from its templates.
func (m *model) compile() error {
	parsed, err := features.Parse("tokenizer templates", m.templates)
	if err != nil {
		return err
	}
	plan, err := parsed.Compile(features.Environment{CheckColumn: func(name string) error {
		if !slices.Contains(columnNames[:], name) {
			return fmt.Errorf("segments have no column %q", name)
		}
		return nil
	}})
	if err != nil {
		return err
	}
	m.program = extract.ProgramOf(plan)
	// Knowing a column's few values lets the labeller index them, and not hash them.
	for _, source := range m.program.Sources {
		if source.Marker != nil {
			continue
		}
		if c := slices.Index(columnNames[:], m.program.Columns[source.Column]); c != wordColumn {
			source.Nodes[0].Range = extract.RangeOf(numerals(columnSizes[c]))
		}
	}
	return nil
}

func (m *model) spec() labeller.Spec { return labeller.Spec{Program: m.program, Labels: labels} }
