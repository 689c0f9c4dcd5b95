// Package factor holds the bare form of a model that every inference
// algorithm works on: numbered variables and tables of log potentials.
package factor

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// ErrImpossible reports that no joint state has a positive potential.
var ErrImpossible = errors.New("every state has probability zero")

// Impossible is the logarithm of a zero potential.
var Impossible = math.Inf(-1)

// A Table holds a log potential for each joint state, or cell, of its scope.
// The last variable changes fastest. An empty scope has one cell.
type Table struct {
	Scope []int
	Log   []float64
}

// HasZero reports whether the table rules out any cell.
func (t Table) HasZero() bool { return slices.Contains(t.Log, Impossible) }

// A Link is an edge of the factor graph.
type Link struct {
	Table, Var   int
	Stride, Card int // of the variable in the table
}

// State returns the state that the link's variable has in a cell.
func (l Link) State(cell int) int { return cell / l.Stride % l.Card }

// A Graph is a product of tables.
type Graph struct {
	Card    []int // the number of states of each variable
	Tables  []Table
	OfVar   [][]Link // the links of each variable
	OfTable [][]Link // those of each table, in the order of its scope
}

// NewGraph links the tables to their variables.
func NewGraph(card []int, tables []Table) *Graph {
	g := &Graph{Card: card, Tables: tables, OfVar: make([][]Link, len(card)), OfTable: make([][]Link, len(tables))}
	for t, table := range tables {
		g.OfTable[t] = make([]Link, len(table.Scope))
		stride := 1
		for i, v := range slices.Backward(table.Scope) {
			link := Link{Table: t, Var: v, Stride: stride, Card: card[v]}
			g.OfTable[t][i] = link
			g.OfVar[v] = append(g.OfVar[v], link)
			stride *= card[v]
		}
	}
	return g
}

// Cell returns the cell of table t that a joint state selects.
func (g *Graph) Cell(t int, states []int) int {
	cell := 0
	for _, l := range g.OfTable[t] {
		cell += states[l.Var] * l.Stride
	}
	return cell
}

// Score returns the log of the product of all tables at a joint state.
func (g *Graph) Score(states []int) float64 {
	score := 0.0
	for t, table := range g.Tables {
		score += table.Log[g.Cell(t, states)]
	}
	return score
}

// Local returns, in the memory of buf, the score of each state of v when the
// other variables keep theirs, up to a constant.
func (g *Graph) Local(buf []float64, v int, states []int) []float64 {
	scores := append(buf[:0], make([]float64, g.Card[v])...)
	for _, l := range g.OfVar[v] {
		row := g.Tables[l.Table].Log[g.Cell(l.Table, states)-states[v]*l.Stride:]
		for s := range scores {
			scores[s] += row[s*l.Stride]
		}
	}
	return scores
}

// PerState returns a zero for each state of each variable.
func (g *Graph) PerState() [][]float64 {
	return rows(len(g.Card), func(v int) int { return g.Card[v] })
}

// PerCell returns a zero for each cell of each table.
func (g *Graph) PerCell() [][]float64 {
	return rows(len(g.Tables), func(t int) int { return len(g.Tables[t].Log) })
}

func rows(n int, length func(int) int) [][]float64 {
	total := 0
	for i := range n {
		total += length(i)
	}
	all, out := make([]float64, total), make([][]float64, n)
	for i := range out {
		size := length(i)
		out[i] = all[:size:size]
		all = all[size:]
	}
	return out
}

// Softmax turns log weights into probabilities, in place, and returns the log
// of their sum. At least one weight must be positive.
func Softmax(x []float64) float64 {
	top, sum := slices.Max(x), 0.0
	for i := range x {
		x[i] = math.Exp(x[i] - top)
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
	return top + math.Log(sum)
}

// Draw returns index i with probability p[i].
func Draw(p []float64, rng *rand.Rand) int {
	u, last := rng.Float64(), 0
	for i, pi := range p {
		if pi > 0 {
			last = i
			u -= pi
			if u < 0 {
				break
			}
		}
	}
	return last
}
