package approx

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// messageFloor keeps log messages finite, so that they can be subtracted from
// beliefs. A loop of zero potentials would drive them to −Inf.
const messageFloor = -1e9

// A propagation holds the messages of belief propagation, as logs.
type propagation struct {
	*factor.Graph
	maximise bool
	damping  float64
	messages [][][]float64 // from each table to each variable of its scope; the largest is 0
	beliefs  [][]float64   // for each variable, the sum of the messages to it

	joint, top, sum []float64 // scratch
}

// SumProduct estimates the marginals and, by the Bethe approximation, log Z.
func SumProduct(ctx context.Context, g *factor.Graph, s Settings) (Estimate, error) {
	p, e, err := propagate(ctx, g, s, false)
	if err != nil {
		return e, err
	}
	// Around loops, messages can overlook that no state is possible at all.
	if !e.Exact && slices.ContainsFunc(g.Tables, factor.Table.HasZero) {
		_, err := p.decode(ctx)
		if err != nil && !errors.Is(err, errNoState) {
			return e, err
		}
	}
	// log Z ≈ Σ tables (E[log ψ] + H) − Σ variables (degree − 1)·H
	for t, table := range g.Tables {
		belief := p.tableBelief(t)
		factor.Softmax(belief)
		e.LogZ += expectation(belief, table.Log) + stat.Entropy(belief)
	}
	for v, belief := range p.beliefs {
		factor.Softmax(belief)
		e.LogZ -= float64(len(g.OfVar[v])-1) * stat.Entropy(belief)
	}
	e.Marginals = p.beliefs
	return e, nil
}

// MaxProduct estimates the most probable state.
func MaxProduct(ctx context.Context, g *factor.Graph, s Settings) (Estimate, error) {
	p, e, err := propagate(ctx, g, s, true)
	if err != nil {
		return e, err
	}
	e.Best, err = p.decode(ctx)
	if err != nil {
		return e, err
	}
	return e, localSearch(ctx, g, e.Best)
}

// propagate sweeps from the leaves of a spanning tree to its root and back.
// Without cycles one such sweep is exact.
func propagate(ctx context.Context, g *factor.Graph, s Settings, maximise bool) (*propagation, Estimate, error) {
	p := &propagation{Graph: g, maximise: maximise, beliefs: g.PerState(), messages: make([][][]float64, len(g.Tables))}
	for t, links := range g.OfTable {
		for _, l := range links {
			p.messages[t] = append(p.messages[t], make([]float64, l.Card))
		}
	}
	_, tables, forest := breadthFirst(g)
	if !forest {
		p.damping = s.Damping
	}
	e, err := iterate(ctx, s, func() float64 {
		change := 0.0
		for _, t := range slices.Backward(tables) {
			change = max(change, p.update(t))
		}
		for _, t := range tables {
			change = max(change, p.update(t))
		}
		if forest {
			return 0
		}
		return change
	})
	e.Exact = forest
	return p, e, err
}

// tableBelief returns, in scratch memory, table t times the messages to it.
func (p *propagation) tableBelief(t int) []float64 {
	p.joint = append(p.joint[:0], p.Tables[t].Log...)
	for i, l := range p.OfTable[t] {
		belief, message := p.beliefs[l.Var], p.messages[t][i]
		for cell := range p.joint {
			s := l.State(cell)
			p.joint[cell] += belief[s] - message[s]
		}
	}
	return p.joint
}

// update sends the messages of table t and returns their largest change.
func (p *propagation) update(t int) float64 {
	joint := p.tableBelief(t)
	change := 0.0
	for i, l := range p.OfTable[t] {
		belief, message := p.beliefs[l.Var], p.messages[t][i]
		next := p.marginalise(joint, l)
		floats.Sub(next, belief)
		floats.Add(next, message)
		floats.AddConst(-slices.Max(next), next)
		for s, x := range next {
			change = max(change, math.Abs(math.Exp(x)-math.Exp(message[s])))
			x = max(p.damping*message[s]+(1-p.damping)*x, messageFloor)
			belief[s] += x - message[s]
			message[s] = x
		}
	}
	return change
}

// marginalise sums or maximises all variables but one out of a table of logs.
func (p *propagation) marginalise(joint []float64, l factor.Link) []float64 {
	p.top = slices.Grow(p.top[:0], l.Card)[:l.Card]
	fill(p.top, factor.Impossible)
	for cell, x := range joint {
		s := l.State(cell)
		p.top[s] = max(p.top[s], x)
	}
	if p.maximise || len(joint) == l.Card {
		return p.top
	}
	p.sum = append(p.sum[:0], make([]float64, l.Card)...)
	for cell, x := range joint {
		s := l.State(cell)
		p.sum[s] += math.Exp(x - p.top[s])
	}
	for s, sum := range p.sum {
		p.top[s] += math.Log(sum)
	}
	return p.top
}

// decode returns a possible state that follows the beliefs. It conditions each
// choice on the earlier ones, as taking each variable's best fails on ties.
func (p *propagation) decode(ctx context.Context) ([]int, error) {
	cellScores, stateScores := p.PerCell(), p.PerState()
	for t := range cellScores {
		copy(cellScores[t], p.tableBelief(t))
	}
	for v := range stateScores { // each of its tables has counted the variable's belief
		floats.ScaleTo(stateScores[v], float64(1-len(p.OfVar[v])), p.beliefs[v])
	}
	return possibleState(ctx, p.Graph, cellScores, stateScores)
}
