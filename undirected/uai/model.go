// Package uai reads the model and evidence files of the UAI inference
// competitions, and writes answers in their layouts.
//
// Files are words separated by any white space. They may be gzipped, and a #
// starts a comment.
package uai

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/undirected"
)

const (
	// maxScope is the most variables in a factor, of which at most 28 can have
	// more than one state.
	maxScope = 1024
	// maxIsolatedStates bounds the states, past two each, of the variables in no
	// factor. Those take no room in the file, yet a query allocates for them.
	maxIsolatedStates = 1 << 20
)

// ReadModel reads a MARKOV or BAYES file. Its tables are used as they stand,
// normalised or not, and its variables are named by their numbers. The name of
// the file is for messages.
func ReadModel(r io.Reader, name string) (*undirected.Model, error) {
	t, m := newTokens(r, name), new(undirected.Model)
	kind := t.word(role{"the word MARKOV or BAYES", -1})
	if !strings.EqualFold(kind, "MARKOV") && !strings.EqualFold(kind, "BAYES") {
		t.failf("the file starts with %.40q; a UAI model starts with MARKOV or BAYES", kind)
	}
	for v := range t.times(t.integer(role{"the number of variables", -1}, 0, undirected.MaxStates)) {
		m.AddVariable("", t.integer(role{"the number of states of variable", v}, 1, undirected.MaxStates))
		if err := m.Err(); err != nil {
			t.failf("%w", err)
		}
	}
	var scopes [][]undirected.Var
	for f := range t.times(t.integer(role{"the number of factors", -1}, 0, math.MaxInt32)) {
		scopes = append(scopes, readScope(t, m, f))
	}
	var table []float64
	for f := range t.times(len(scopes)) {
		size := t.integer(role{"the size of table", f}, 0, undirected.MaxCells)
		if want := cells(m, scopes[f]); size != want {
			t.failf("table %d has size %d, but its variables have %d joint states; check its scope and the table before it", f, size, want)
		}
		table = table[:0]
		for range t.times(size) {
			table = append(table, t.potential(role{"an entry of table", f}))
		}
		if t.err == nil {
			m.AddTable(table, scopes[f]...)
		}
	}
	if t.more() {
		t.failf("%.40q follows the last of the %d tables; check the number of factors", t.word(role{}), len(scopes))
	}
	if t.err == nil && isolatedStates(m, scopes) > maxIsolatedStates {
		t.failf("the variables that are in no factor have over %d states; drop them", maxIsolatedStates)
	}
	if t.err != nil {
		return nil, t.err
	}
	return m, nil
}

func isolatedStates(m *undirected.Model, scopes [][]undirected.Var) int {
	used := make([]bool, m.Len())
	for _, scope := range scopes {
		for _, v := range scope {
			used[v] = true
		}
	}
	states := 0
	for v, ok := range used {
		if !ok {
			states += max(m.States(undirected.Var(v))-2, 0)
		}
	}
	return states
}

func readScope(t *tokens, m *undirected.Model, f int) []undirected.Var {
	var scope []undirected.Var
	for range t.times(t.integer(role{"the number of variables of factor", f}, 0, min(m.Len(), maxScope))) {
		v := undirected.Var(t.integer(role{"a variable of factor", f}, 0, m.Len()-1))
		if slices.Contains(scope, v) {
			t.failf("factor %d lists variable %d twice; list it once", f, v)
		}
		scope = append(scope, v)
		if cells(m, scope) > undirected.MaxCells {
			t.failf("factor %d has more than %d joint states; split it", f, undirected.MaxCells)
		}
	}
	return scope
}

func cells(m *undirected.Model, scope []undirected.Var) int {
	n := 1
	for _, v := range scope {
		n *= m.States(v)
	}
	return n
}
