package tokenize

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A model is what a treebank adds to the rules.
type model struct {
	templates    string
	labeller     *labeller.Model
	gate         *gate
	contractions *contractions
	spacedWords  bool // a word may hold a space, as in Vietnamese
	punctuated   bool // most sentences end in a stop
}

// compile returns the plan for a model's templates.
func compile(templates string) (*features.Plan, error) {
	parsed, err := features.Parse("tokenizer templates", templates)
	if err != nil {
		return nil, err
	}
	return parsed.Compile(features.Environment{CheckColumn: func(name string) error {
		if !slices.Contains(columnNames[:], name) {
			return fmt.Errorf("atoms have no column %q", name)
		}
		return nil
	}})
}

var format = container.Format{Kind: "TOKN", Name: "tokenizer", Version: 1}

// MarshalBinary returns the tokenizer in the form that [Parse] reads.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	w := format.NewWriter()
	learned := t != nil && t.model != nil
	if w.Bool(learned); learned {
		m := t.model
		w.Text(m.templates)
		w.Bool(m.spacedWords)
		w.Bool(m.punctuated)
		w.Bytes(m.gate.verdicts[:])
		w.Bytes(m.gate.suspects[:])
		writeTable(w, m.contractions.whole)
		writeTable(w, m.contractions.suffixes)
		m.labeller.Encode(w)
	}
	return w.Finish(), nil
}

// Parse reads what [Tokenizer.MarshalBinary] wrote.
func Parse(data []byte) (*Tokenizer, error) {
	r, err := format.NewReader(data)
	if err != nil {
		return nil, err
	}
	t := new(Tokenizer)
	if r.Bool() {
		t.model = readModel(r)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return t, nil
}

func readModel(r *container.Reader) *model {
	m := &model{templates: r.Text(), spacedWords: r.Bool(), punctuated: r.Bool(), gate: new(gate)}
	for _, bits := range [][]byte{m.gate.verdicts[:], m.gate.suspects[:]} {
		if stored := r.Bytes(); len(stored) == len(bits) {
			copy(bits, stored)
		} else {
			r.Failf("a table has the wrong size")
		}
	}
	m.contractions = newContractions(readTable(r), readTable(r))
	plan, err := compile(m.templates)
	if err != nil {
		r.Failf("%v", err)
		return nil
	}
	m.labeller = labeller.Decode(r, plan, labels, nil)
	return m
}

func writeTable(w *container.Writer, table map[string][]string) {
	w.Int(len(table))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		w.Text(key)
		w.Texts(table[key])
	}
}

func readTable(r *container.Reader) map[string][]string {
	table := map[string][]string{}
	for range r.Count(2) {
		key, words := r.Text(), r.Texts()
		if !usable(key, words) {
			r.Failf("a contraction makes no sense")
			break
		}
		table[key] = words
	}
	return table
}
