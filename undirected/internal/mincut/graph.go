package mincut

import (
	"context"
	"errors"
	"math"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// ErrNotAttractive reports a model that is not a cut problem.
var ErrNotAttractive = errors.New("a minimum cut needs binary variables and factors of one or two of them, " +
	"with ψ(0,0)·ψ(1,1) ≥ ψ(0,1)·ψ(1,0); use another method")

// Best returns a most probable state of a reduced graph.
func Best(ctx context.Context, g *factor.Graph) ([]int, error) {
	for _, card := range g.Card {
		if card > 2 {
			return nil, ErrNotAttractive
		}
	}
	n := New(len(g.Card), len(g.Tables))
	for _, t := range g.Tables {
		switch len(t.Scope) {
		case 0:
		case 1:
			n.Prefer(t.Scope[0], t.Log[1]-t.Log[0])
		case 2:
			if err := n.addPair(t.Scope[0], t.Scope[1], t.Log[0], t.Log[1], t.Log[2], t.Log[3]); err != nil {
				return nil, err
			}
		default:
			return nil, ErrNotAttractive
		}
	}
	if err := n.Solve(ctx); err != nil {
		return nil, err
	}
	states := make([]int, len(g.Card))
	for v := range states {
		if n.Label(v) {
			states[v] = 1
		}
	}
	return states, nil
}

// addPair adds the log potentials of a pair's four states, if they attract.
// Zero potentials off the diagonal become arcs that cannot be cut.
func (n *Network) addPair(i, j int, s00, s01, s10, s11 float64) error {
	if s00 == factor.Impossible || s11 == factor.Impossible {
		return ErrNotAttractive
	}
	if rounding := 1e-14 * (1 + math.Abs(s00) + math.Abs(s11)); s00+s11 < s01+s10-rounding {
		return ErrNotAttractive
	}
	// With gains of g for i and s11 − s00 − g for j, the arcs cost g − low and
	// high − g. Any g between the two will do; take the one nearest an even split.
	low, high := s10-s00, s11-s01
	g := min(max((s11-s00)/2, low), high)
	n.Prefer(i, g)
	n.Prefer(j, s11-s00-g)
	n.Join(i, j, max(g-low, 0), high-g)
	return nil
}
