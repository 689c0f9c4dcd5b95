package uai

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/undirected"
)

// A number is a word of an evidence file.
type number struct{ value, line int }

// ReadEvidence reads the sets of evidence for m in a file: at least one, which
// may be empty. It recognises both layouts:
//
//	2 1 0 2 1      plain: a count, then as many pairs of variable and state
//	1 2 1 0 2 1    counted: the number of sets, then each in the plain layout
//
// Numbers that fit both are read as counted only if each set has a line to itself.
func ReadEvidence(r io.Reader, name string, m *undirected.Model) ([]undirected.Evidence, error) {
	s := newScanner(r, name)
	var numbers []number
	for s.more() {
		value := s.integer("a count, variable or state", 0, math.MaxInt32)
		numbers = append(numbers, number{value, s.lines.Number()})
	}
	if s.err != nil {
		return nil, s.err
	}
	if len(numbers) == 0 {
		return nil, &textio.Error{File: name, Err: errors.New("the file is empty; write 0 for no evidence")}
	}
	sets, ok := split(numbers, 1)
	if counted, fits := split(numbers[1:], numbers[0].value); fits && (!ok || haveOwnLines(counted, numbers[0].line)) {
		sets, ok = counted, true
	}
	if !ok {
		s.failf("the file starts with %d and holds %d numbers, which fits neither layout; "+
			"give a count and then as many pairs of variable and state", numbers[0].value, len(numbers))
		return nil, s.err
	}
	all := make([]undirected.Evidence, len(sets))
	for i, set := range sets {
		all[i] = undirected.Evidence{}
		for pairs := range slices.Chunk(set[1:], 2) {
			if err := observe(all[i], m, undirected.Var(pairs[0].value), pairs[1].value); err != nil {
				return nil, &textio.Error{File: name, Line: pairs[0].line, Err: err}
			}
		}
	}
	return all, nil
}

// split cuts numbers into n sets in the plain layout, each a count and its
// pairs. It fails if numbers run out or are left over.
func split(numbers []number, n int) (sets [][]number, ok bool) {
	for range n {
		if len(numbers) == 0 || 2*numbers[0].value >= len(numbers) {
			return nil, false
		}
		end := 1 + 2*numbers[0].value
		sets = append(sets, numbers[:end])
		numbers = numbers[end:]
	}
	return sets, len(numbers) == 0
}

// haveOwnLines reports whether there are sets, and each is alone on a line after the given one.
func haveOwnLines(sets [][]number, line int) bool {
	for _, set := range sets {
		if set[0].line == line || set[0].line != set[len(set)-1].line {
			return false
		}
		line = set[0].line
	}
	return len(sets) > 0
}

func observe(e undirected.Evidence, m *undirected.Model, v undirected.Var, state int) error {
	if int(v) >= m.Len() {
		return fmt.Errorf("there is no variable %d; the model has %d, numbered from 0", v, m.Len())
	}
	if state >= m.States(v) {
		return fmt.Errorf("variable %d has no state %d; give 0 to %d", v, state, m.States(v)-1)
	}
	if earlier, ok := e[v]; ok && earlier != state {
		return fmt.Errorf("variable %d is given states %d and %d; keep one", v, earlier, state)
	}
	e[v] = state
	return nil
}
