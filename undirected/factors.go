package undirected

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// A clique is the product of all factors over one list of variables.
type clique struct {
	factor.Table // the part that has no weights
	terms        []term
}

// A term adds weight·value to the log potential of one cell.
type term struct {
	weight *Weight
	cell   int
	value  float64
}

// AddTable adds a factor with the given potentials. A zero rules its cell out.
func (m *Model) AddTable(potentials []float64, vars ...Var) {
	m.addFixed(potentials, vars, "a potential must be finite and not negative", math.Log)
}

// AddEnergy adds the factor exp(−energy). An energy of +Inf rules its cell out.
func (m *Model) AddEnergy(energies []float64, vars ...Var) {
	m.addFixed(energies, vars, "an energy must be +Inf or within ±1e100", func(e float64) float64 { return -e })
}

// AddFeature adds the factor exp(w·feature), given the feature's value in each
// cell. A positive weight favours the cells where the feature is high.
func (m *Model) AddFeature(w *Weight, feature []float64, vars ...Var) {
	c := m.cliqueFor(feature, vars)
	if c == nil {
		return
	}
	for cell, value := range feature {
		m.addTerm(c, term{w, cell, value})
	}
}

// AddIndicator adds the factor exp(w·value) where the variables have the given
// states, and 1 elsewhere. In a conditional random field, value is a property
// of the input, and each input has a model of its own.
func (m *Model) AddIndicator(w *Weight, value float64, states map[Var]int) {
	vars := slices.Sorted(maps.Keys(states))
	c := m.clique(vars)
	if c == nil {
		return
	}
	cell := 0
	for _, v := range vars {
		if err := m.checkState(v, states[v]); err != nil {
			m.fail("%w", err)
			return
		}
		cell = cell*m.card[v] + states[v]
	}
	m.addTerm(c, term{w, cell, value})
}

// addFixed adds a factor that has no weight. rule tells the user which values
// are allowed.
func (m *Model) addFixed(values []float64, vars []Var, rule string, toLog func(float64) float64) {
	c := m.cliqueFor(values, vars)
	if c == nil {
		return
	}
	for cell, value := range values {
		x := toLog(value)
		if x != factor.Impossible && !inRange(x) {
			m.fail("%s has %v in cell %d; %s", m.describe(c.Scope), value, cell, rule)
			return
		}
		c.Log[cell] += x
	}
}

func (m *Model) addTerm(c *clique, t term) {
	switch {
	case t.weight == nil:
		m.fail("%s has a nil weight; make one with new(undirected.Weight), or check the name that it was looked up by", m.describe(c.Scope))
	case !inRange(t.value):
		m.fail("%s has a feature of %v; it must be within ±1e100", m.describe(c.Scope), t.value)
	case t.value != 0:
		c.terms = append(c.terms, t)
	}
}

// cliqueFor is like clique, and checks that there is a value for each cell.
func (m *Model) cliqueFor(values []float64, vars []Var) *clique {
	c := m.clique(vars)
	if c != nil && len(values) != len(c.Log) {
		m.fail("%s got %d values; give %d, one for each joint state", m.describe(c.Scope), len(values), len(c.Log))
		return nil
	}
	return c
}

// clique finds or adds the clique over vars. It returns nil after a mistake.
func (m *Model) clique(vars []Var) *clique {
	var key []byte
	for _, v := range vars {
		key = binary.AppendVarint(key, int64(v))
	}
	if c, ok := m.byScope[string(key)]; ok {
		return c
	}
	scope, cells := make([]int, len(vars)), 1
	for i, v := range vars {
		if err := m.checkState(v, 0); err != nil {
			m.fail("%w", err)
			return nil
		}
		if slices.Contains(vars[:i], v) {
			m.fail("a factor lists variable %q twice; list it once", m.names[v])
			return nil
		}
		scope[i] = int(v)
		cells *= m.card[v]
		if cells > MaxCells {
			m.fail("a factor over %d variables has more than %d cells; split it", len(vars), MaxCells)
			return nil
		}
	}
	if m.byScope == nil {
		m.byScope = map[string]*clique{}
	}
	c := &clique{Table: factor.Table{Scope: scope, Log: make([]float64, cells)}}
	m.factors = append(m.factors, c)
	m.byScope[string(key)] = c
	return c
}

func (m *Model) describe(scope []int) string {
	names := make([]string, len(scope))
	for i, v := range scope {
		names[i] = m.names[v]
	}
	return fmt.Sprintf("the factor over %q", names)
}

func inRange(x float64) bool { return math.Abs(x) <= maxLog }

// compile returns the model's tables at the present weights.
func (m *Model) compile() (*factor.Graph, error) {
	if m.err != nil {
		return nil, m.err
	}
	tables := make([]factor.Table, len(m.factors))
	for t, c := range m.factors {
		tables[t] = c.Table
		if len(c.terms) > 0 {
			tables[t].Log = make([]float64, len(c.Log))
		}
		for _, term := range c.terms {
			if !inRange(term.weight.Value) {
				return nil, fmt.Errorf("%s has a weight of %v; it must be within ±1e100", m.describe(c.Scope), term.weight.Value)
			}
		}
	}
	g := factor.NewGraph(m.card, tables)
	m.applyWeights(g)
	return g, nil
}

// applyWeights brings the compiled tables up to date with the weights.
func (m *Model) applyWeights(g *factor.Graph) {
	for t, c := range m.factors {
		if logs := g.Tables[t].Log; len(c.terms) > 0 {
			copy(logs, c.Log)
			for _, term := range c.terms {
				logs[term.cell] += term.weight.Value * term.value
			}
		}
	}
}
