package tokenize

import (
	"cmp"
	"maps"
	"slices"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

var format = container.Format{Kind: "TOKN", Name: "tokenizer", Version: 4}

// MarshalBinary returns the tokenizer in the form that [Parse] reads.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	w := format.NewWriter()
	learned := t != nil && t.model != nil
	w.Bool(learned)
	if learned {
		writeModel(w, t.model)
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

func writeModel(w *container.Writer, m *model) {
	w.Text(m.templates)
	w.Bool(m.spacedWords)
	w.Bool(m.punctuated)
	blank := newFilter()
	writeChanges(w, blank.defaults[:], m.filter.defaults[:])
	writeChanges(w, blank.exceptions[:], m.filter.exceptions[:])
	writeExpansions(w, m.contractions.whole)
	writeExpansions(w, m.contractions.suffixes)
	writeClitics(w, m.contractions.clitics)
	m.labeller.Encode(w)
	if m.lexicon != nil {
		m.lexicon.Encode(w)
	}
}

func readModel(r *container.Reader) *model {
	m := &model{filter: newFilter()}
	m.templates = r.Text()
	m.spacedWords = r.Bool()
	m.punctuated = r.Bool()
	readChanges(r, m.filter.defaults[:])
	readChanges(r, m.filter.exceptions[:])
	whole := readContractions(r)
	suffixes := readContractions(r)
	m.contractions = newContractions(whole, suffixes)
	var err error
	if r.Version >= 4 {
		m.contractions.clitics, err = newCliticIndex(readClitics(r))
	}
	if err := cmp.Or(err, m.compile()); err != nil {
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

// readChanges applies what writeChanges wrote to a blank table.
func readChanges(r *container.Reader, table []byte) {
	for r.Err() == nil {
		same := r.Int()
		switch {
		case same == len(table):
			return
		case same > len(table):
			r.Failf("a table is too long")
		default:
			table[same] = byte(r.Int())
			table = table[same+1:]
		}
	}
}

func writeExpansions(w *container.Writer, table map[string][]string) {
	w.Int(len(table))
	for _, key := range slices.Sorted(maps.Keys(table)) {
		w.Text(key)
		w.Texts(table[key])
	}
}

func readExpansions(r *container.Reader) map[string][]string {
	table := map[string][]string{}
	for range r.Count(2) {
		key := r.Text()
		table[key] = r.Texts()
	}
	return table
}

func readContractions(r *container.Reader) map[string][]string {
	table := readExpansions(r)
	for token, words := range table {
		if !isValidContraction(token, words) {
			r.Failf("a contraction makes no sense")
			return nil
		}
	}
	return table
}

func writeClitics(w *container.Writer, index *cliticIndex) {
	var groups []Clitics
	if index != nil {
		groups = index.groups
	}
	w.Int(len(groups))
	for _, g := range groups {
		w.Int(len(g.Hosts))
		for _, host := range slices.Sorted(maps.Keys(g.Hosts)) {
			w.Text(host)
			w.Text(g.Hosts[host])
		}
		writeExpansions(w, g.Endings)
	}
}

func readClitics(r *container.Reader) []Clitics {
	groups := make([]Clitics, r.Count(2))
	for i := range groups {
		n := r.Count(2)
		hosts := make(map[string]string, n)
		for range n {
			host := r.TextInPlace()
			hosts[host] = r.TextInPlace()
		}
		groups[i] = Clitics{hosts, readExpansions(r)}
	}
	return groups
}
