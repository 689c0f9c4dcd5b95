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
	"strconv"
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
	s := newScanner(r, name)
	m := new(undirected.Model)
	kind := s.word("the word MARKOV or BAYES")
	if !strings.EqualFold(kind, "MARKOV") && !strings.EqualFold(kind, "BAYES") {
		s.failf("the file starts with %.40q; a UAI model starts with MARKOV or BAYES", kind)
	}
	variables := s.integer("the number of variables", 0, undirected.MaxStates)
	for v := range s.upTo(variables) {
		states := s.integer("the number of states of variable "+strconv.Itoa(v), 1, undirected.MaxStates)
		m.AddVariable("", states)
		if err := m.Err(); err != nil {
			s.failf("%w", err)
		}
	}
	var scopes [][]undirected.Var
	factors := s.integer("the number of factors", 0, math.MaxInt32)
	for f := range s.upTo(factors) {
		scopes = append(scopes, readScope(s, m, f))
	}
	var table []float64
	for f := range s.upTo(len(scopes)) {
		size := s.integer("the size of table "+strconv.Itoa(f), 0, undirected.MaxCells)
		if want := cells(m, scopes[f]); size != want {
			s.failf("table %d has size %d, but its variables have %d joint states; check its scope and the table before it", f, size, want)
		}
		table = table[:0]
		entry := "an entry of table " + strconv.Itoa(f)
		for range s.upTo(size) {
			table = append(table, s.potential(entry))
		}
		if s.err == nil {
			m.AddTable(table, scopes[f]...)
		}
	}
	if s.more() {
		extra := s.word("")
		s.failf("%.40q follows the last of the %d tables; check the number of factors", extra, len(scopes))
	}
	if s.err == nil && isolatedStates(m, scopes) > maxIsolatedStates {
		s.failf("the variables that are in no factor have over %d states; drop them", maxIsolatedStates)
	}
	if s.err != nil {
		return nil, s.err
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

func readScope(s *scanner, m *undirected.Model, f int) []undirected.Var {
	var scope []undirected.Var
	size := s.integer("the number of variables of factor "+strconv.Itoa(f), 0, min(m.Len(), maxScope))
	for range s.upTo(size) {
		v := undirected.Var(s.integer("a variable of factor "+strconv.Itoa(f), 0, m.Len()-1))
		if slices.Contains(scope, v) {
			s.failf("factor %d lists variable %d twice; list it once", f, v)
		}
		scope = append(scope, v)
		if cells(m, scope) > undirected.MaxCells {
			s.failf("factor %d has more than %d joint states; split it", f, undirected.MaxCells)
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
