package elimination

import (
	"math"
	"slices"
)

// A graph is an interaction graph from which variables are being eliminated.
// It keeps up to date the quantities by which greedy orders choose.
type graph struct {
	adjacent  [][]int   // sorted
	weight    []float64 // a missing edge a–b counts weight[a]·weight[b]
	degree    []float64 // the summed weight of a variable's neighbours
	fill      []float64 // the edges missing among them
	bits      []float64 // log₂ of a variable's cardinality
	width     []float64 // the summed bits of it and its neighbours
	touched   []int     // variables whose quantities the last elimination changed
	isTouched []bool
	work      float64 // steps taken: a clock that is the same on every machine
}

func newGraph(card []int, scopes [][]int, weighted bool) *graph {
	n := len(card)
	g := &graph{
		adjacent:  make([][]int, n),
		weight:    slices.Repeat([]float64{1}, n),
		degree:    make([]float64, n),
		fill:      make([]float64, n),
		bits:      make([]float64, n),
		isTouched: make([]bool, n),
	}
	for v, c := range card {
		g.bits[v] = math.Log2(float64(c))
		if weighted {
			g.weight[v] = float64(c)
		}
	}
	g.width = slices.Clone(g.bits)
	for _, scope := range scopes {
		g.complete(scope)
	}
	return g
}

// eliminate makes a clique of the neighbours of v, removes v, and returns them.
func (g *graph) eliminate(v int) []int {
	for _, u := range g.touched {
		g.isTouched[u] = false
	}
	g.touched = g.touched[:0]
	neighbours := g.adjacent[v]
	if g.fill[v] > 0 {
		g.complete(neighbours)
	}
	for _, u := range neighbours {
		// v lacked an edge to each neighbour of u outside their clique.
		outside := (g.degree[u] - g.weight[v]) - (g.degree[v] - g.weight[u])
		g.fill[u] -= g.weight[v] * outside
		g.degree[u] -= g.weight[v]
		g.width[u] -= g.bits[v]
		i, _ := slices.BinarySearch(g.adjacent[u], v)
		g.adjacent[u] = slices.Delete(g.adjacent[u], i, i+1)
		g.touch(u)
	}
	return neighbours
}

// complete makes a clique of vars.
func (g *graph) complete(vars []int) {
	for i, a := range vars {
		g.work += float64(i)
		for _, b := range vars[:i] {
			if _, found := slices.BinarySearch(g.adjacent[a], b); !found {
				g.join(a, b)
			}
		}
	}
}

func (g *graph) join(a, b int) {
	if len(g.adjacent[a]) > len(g.adjacent[b]) {
		a, b = b, a
	}
	g.work += float64(len(g.adjacent[a]))
	common := 0.0
	for _, c := range g.adjacent[a] {
		if _, found := slices.BinarySearch(g.adjacent[b], c); found {
			common += g.weight[c]
			g.fill[c] -= g.weight[a] * g.weight[b]
			g.touch(c)
		}
	}
	g.attach(a, b, common)
	g.attach(b, a, common)
}

// attach makes b a neighbour of a, given the weight of the neighbours they share.
func (g *graph) attach(a, b int, common float64) {
	g.fill[a] += g.weight[b] * (g.degree[a] - common)
	g.degree[a] += g.weight[b]
	g.width[a] += g.bits[b]
	i, _ := slices.BinarySearch(g.adjacent[a], b)
	g.adjacent[a] = slices.Insert(g.adjacent[a], i, b)
}

func (g *graph) touch(v int) {
	g.work++
	if !g.isTouched[v] {
		g.isTouched[v] = true
		g.touched = append(g.touched, v)
	}
}

// cuthillMcKee ranks the variables breadth first from a far end of each
// component. On a lattice that keeps the front short, whatever its numbering.
func (g *graph) cuthillMcKee() []float64 {
	rank := make([]float64, len(g.adjacent))
	visits := make([]int, len(g.adjacent))
	for start := range g.adjacent {
		// Each search starts where the one before it ended.
		for pass := visits[start] + 1; pass <= 3; pass++ {
			queue := []int{start}
			visits[start] = pass
			for i := 0; i < len(queue); i++ {
				start = queue[i]
				rank[start] = float64(i)
				met := len(queue)
				for _, u := range g.adjacent[start] {
					if visits[u] < pass {
						visits[u] = pass
						queue = append(queue, u)
					}
				}
				slices.SortStableFunc(queue[met:], func(a, b int) int { return len(g.adjacent[a]) - len(g.adjacent[b]) })
			}
		}
	}
	return rank
}
