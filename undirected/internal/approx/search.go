package approx

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// maxDeadEnds bounds the search for a possible state, which is NP-hard.
const maxDeadEnds = 200_000

// errNoState reports that the search gave up: a possible state may yet exist.
var errNoState = errors.New("found no state of positive probability to start from; check the evidence, or use an exact method")

// A search looks for a joint state that meets no zero potential.
type search struct {
	*factor.Graph
	cellScores   [][]float64 // by table and cell
	stateScores  [][]float64 // by variable and state
	domains      *factor.Domains
	order        []int
	states       []int
	lastConflict int // the variable of the last dead end, which is tried first
	deadEnds     int
}

// possibleState returns a joint state of positive probability. Each variable
// tries its states from the best down, ranked by the state's own score plus,
// from each of its tables, the best score of a live cell with that state.
func possibleState(ctx context.Context, g *factor.Graph, cellScores, stateScores [][]float64) ([]int, error) {
	s := &search{Graph: g, cellScores: cellScores, stateScores: stateScores, domains: factor.NewDomains(g), lastConflict: factor.Free}
	s.states = slices.Repeat([]int{factor.Free}, len(g.Card))
	s.order, _, _ = breadthFirst(g)
	return s.states, s.extend(ctx, 0)
}

// greedyState returns a possible state, preferring cells of high potential.
func greedyState(ctx context.Context, g *factor.Graph) ([]int, error) {
	cellScores := make([][]float64, len(g.Tables))
	for t, table := range g.Tables {
		cellScores[t] = table.Log
	}
	return possibleState(ctx, g, cellScores, g.PerState())
}

// randomState returns a possible state, without regard to its probability.
func randomState(ctx context.Context, g *factor.Graph, rng *rand.Rand) ([]int, error) {
	stateScores := g.PerState()
	for _, row := range stateScores {
		for s := range row {
			row[s] = rng.Float64()
		}
	}
	return possibleState(ctx, g, g.PerCell(), stateScores)
}

// extend assigns the free variables, and backtracks from dead ends. Those
// before order[next] are assigned already.
func (s *search) extend(ctx context.Context, next int) error {
	for next < len(s.order) && s.states[s.order[next]] != factor.Free {
		next++
	}
	if next == len(s.order) {
		return nil
	}
	v := s.order[next]
	if s.lastConflict != factor.Free && s.states[s.lastConflict] == factor.Free {
		v = s.lastConflict
	}
	scores := s.preferences(v)
	mark := s.domains.Mark()
	for {
		state := floats.MaxIdx(scores)
		if scores[state] == factor.Impossible {
			break
		}
		scores[state] = factor.Impossible // so that it is tried once
		s.states[v] = state
		s.domains.Fix(v, state)
		consistent := s.domains.Propagate()
		if consistent {
			if s.lastConflict == v {
				s.lastConflict = factor.Free
			}
			err := s.extend(ctx, next)
			if !errors.Is(err, factor.ErrImpossible) {
				return err
			}
		}
		s.domains.Undo(mark)
	}
	s.states[v] = factor.Free
	if s.lastConflict == factor.Free {
		s.lastConflict = v
	}
	s.deadEnds++
	if s.deadEnds > maxDeadEnds {
		return errNoState
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return factor.ErrImpossible
}

// preferences scores the states of v; those ruled out are Impossible.
func (s *search) preferences(v int) []float64 {
	scores, best := slices.Clone(s.stateScores[v]), make([]float64, s.Card[v])
	for _, l := range s.OfVar[v] {
		fill(best, factor.Impossible)
		for cell, x := range s.cellScores[l.Table] {
			if state := l.State(cell); x > best[state] && s.domains.LiveCell(l.Table, cell) {
				best[state] = x
			}
		}
		floats.Add(scores, best)
	}
	return scores
}
