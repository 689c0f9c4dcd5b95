package undirected

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// Evidence gives the observed states of some variables. It may be nil.
type Evidence map[Var]int

// condition returns the model restricted to the states that agree with e.
func (m *Model) condition(e Evidence) (*factor.Reduced, error) {
	g, err := m.compile()
	if err != nil {
		return nil, err
	}
	observed := slices.Repeat([]int{factor.Free}, m.Len())
	for _, v := range slices.Sorted(maps.Keys(e)) {
		if err := m.checkState(v, e[v]); err != nil {
			return nil, fmt.Errorf("evidence: %w", err)
		}
		observed[v] = e[v]
	}
	return factor.Reduce(g, observed)
}

func (m *Model) checkState(v Var, state int) error {
	if v < 0 || int(v) >= m.Len() {
		return fmt.Errorf("there is no variable %d; the model has %d, numbered from 0", v, m.Len())
	}
	if state < 0 || state >= m.card[v] {
		return fmt.Errorf("variable %q has no state %d; give 0 to %d", m.names[v], state, m.card[v]-1)
	}
	return nil
}

func (m *Model) checkStates(states []int, allowHidden bool) error {
	if len(states) != m.Len() {
		return fmt.Errorf("got %d states; give %d, one for each variable", len(states), m.Len())
	}
	for v, state := range states {
		if allowHidden && state == Hidden {
			continue
		}
		if err := m.checkState(Var(v), state); err != nil {
			return err
		}
	}
	return nil
}
