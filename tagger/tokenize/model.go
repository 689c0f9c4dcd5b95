package tokenize

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A model is what a treebank adds to the rules.
type model struct {
	templates    string
	program      *extract.Program
	labeller     *labeller.Model
	gate         *gate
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
			return fmt.Errorf("atoms have no column %q", name)
		}
		return nil
	}})
	if err != nil {
		return err
	}
	m.program = extract.ProgramOf(plan)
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

var format = container.Format{Kind: "TOKN", Name: "tokenizer", Version: 2}

// MarshalBinary returns the tokenizer in the form that [Parse] reads.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	w := format.NewWriter()
	learned := t != nil && t.model != nil
	if w.Bool(learned); learned {
		m := t.model
		w.Text(m.templates)
		w.Bool(m.spacedWords)
		w.Bool(m.punctuated)
		blank := newGate()
		writeChanges(w, blank.verdicts[:], m.gate.verdicts[:])
		writeChanges(w, blank.suspects[:], m.gate.suspects[:])
		writeTable(w, m.contractions.whole)
		writeTable(w, m.contractions.suffixes)
		m.labeller.Encode(w)
		if m.lexicon != nil {
			m.lexicon.Encode(w)
		}
	}
	return w.Finish(), nil
}

// Parse reads what [Tokenizer.MarshalBinary] wrote.
func Parse(data []byte) (*Tokenizer, error) {
	r, err := format.NewReader(slices.Clone(data)) // the model keeps it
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
	m := &model{templates: r.Text(), spacedWords: r.Bool(), punctuated: r.Bool(), gate: newGate()}
	readChanges(r, m.gate.verdicts[:])
	readChanges(r, m.gate.suspects[:])
	m.contractions = newContractions(readTable(r), readTable(r))
	if err := m.compile(); err != nil {
		r.Failf("%v", err)
		return nil
	}
	m.labeller = labeller.Decode(r, m.spec())
	if slices.Contains(m.program.Columns, columnNames[pairColumn]) {
		m.lexicon = perfect.Decode(r)
	}
	return m
}

// writeChanges writes the bytes of table that differ from blank, each after
// the number of bytes that did not.
func writeChanges(w *container.Writer, blank, table []byte) {
	same := 0
	for i, b := range table {
		if b == blank[i] {
			same++
			continue
		}
		w.Int(same)
		w.Int(int(b))
		same = 0
	}
	w.Int(same)
}

func readChanges(r *container.Reader, table []byte) {
	for r.Err() == nil {
		switch same := r.Int(); {
		case same == len(table):
			return
		case same > len(table):
			r.Failf("a table is too long")
		default:
			table[same], table = byte(r.Int()), table[same+1:]
		}
	}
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
