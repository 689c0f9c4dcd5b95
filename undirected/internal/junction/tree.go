// Package junction does exact inference on a junction tree.
//
// The tree has one clique for each variable: the variable and its neighbours
// at its turn in an elimination order. Only the messages between cliques are
// stored. A clique's own table, which is larger, is computed a block at a time
// and never kept.
package junction

import (
	"cmp"
	"context"
	"slices"

	"github.com/chaintag/chaintag/undirected/internal/elimination"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

const (
	// maxCells is the number of cells past which planning is abandoned.
	maxCells = 1 << 50
	// maxGroup is the most cells in a stored product of small tables. A large
	// clique multiplies by that product once, and not by each of the tables.
	maxGroup = 1 << 12
	// none is the variable summed out by a step that only multiplies.
	none = -1
)

// A table is the place in memory of a model's table or of a message.
type table struct {
	scope        []int // the last changes fastest
	offset, size int
}

// A step multiplies its inputs and sums one variable out of the product.
type step struct {
	inputs     []int // tables
	output     int
	eliminated int // the variable, or none
	states     int // how many it has
	outer      int // how many leading variables of the output are constant in a block
}

// A Tree is a plan for inference on a graph. It depends on the graph's scopes
// alone, so it stays good when potentials change. It is safe for concurrent use.
type Tree struct {
	graph   *factor.Graph
	tables  []table // those of the graph, then the messages
	steps   []step  // children before parents
	roots   []int   // tables with an empty scope; their product is Z
	cells   int     // in all tables
	scratch int     // cells that the downward pass needs besides
}

// Plan chooses an elimination order and lays out the tree, without allocating
// any table. It returns nil if every order it tried has more than maxCells.
func Plan(ctx context.Context, g *factor.Graph) (*Tree, error) {
	scopes := make([][]int, len(g.Tables))
	for i, table := range g.Tables {
		scopes[i] = table.Scope
	}
	order, ok := elimination.Search(ctx, g.Card, scopes, maxCells)
	if err := ctx.Err(); err != nil || !ok {
		return nil, err
	}
	position := make([]int, len(g.Card))
	for i, v := range order.Vars {
		position[v] = i
	}
	byPosition := func(a, b int) int { return cmp.Compare(position[a], position[b]) }

	t := &Tree{graph: g}
	buckets := make([][]int, len(g.Card)) // the tables that each variable's clique takes
	addToBucket := func(id int) {
		if scope := t.tables[id].scope; len(scope) == 0 {
			t.roots = append(t.roots, id)
		} else {
			first := slices.MinFunc(scope, byPosition)
			buckets[first] = append(buckets[first], id)
		}
	}
	for _, scope := range scopes {
		addToBucket(t.addTable(scope))
	}
	for i, v := range order.Vars {
		// With all messages in one order, a child's is read front to back.
		separator := order.Neighbours[i]
		slices.SortFunc(separator, byPosition)
		inputs := t.group(buckets[v], min(maxGroup, t.size(separator)/8), byPosition)
		addToBucket(t.addStep(inputs, separator, v))
	}
	return t, nil
}

// Bytes returns the memory that the tables of a query take.
func (t *Tree) Bytes() int64 { return 8 * int64(t.cells+t.scratch) }

// group replaces runs of small inputs by their products of at most limit cells.
func (t *Tree) group(inputs []int, limit int, byPosition func(a, b int) int) []int {
	slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(t.tables[a].size, t.tables[b].size) })
	var grouped []int
	for len(inputs) > 0 {
		scope, n := t.tables[inputs[0]].scope, 1
		for ; n < len(inputs); n++ {
			union := slices.Concat(scope, t.tables[inputs[n]].scope)
			slices.SortFunc(union, byPosition)
			union = slices.Compact(union)
			if t.size(union) > limit {
				break
			}
			scope = union
		}
		if n == 1 {
			grouped = append(grouped, inputs[0])
		} else {
			grouped = append(grouped, t.addStep(inputs[:n], scope, none))
		}
		inputs = inputs[n:]
	}
	return grouped
}

func (t *Tree) addTable(scope []int) int {
	size := t.size(scope)
	t.tables = append(t.tables, table{scope: scope, offset: t.cells, size: size})
	t.cells += size
	return len(t.tables) - 1
}

// addStep appends a step and returns its output.
func (t *Tree) addStep(inputs, scope []int, eliminated int) int {
	s := step{inputs: inputs, output: t.addTable(scope), eliminated: eliminated, states: 1}
	if eliminated != none {
		s.states = t.graph.Card[eliminated]
	}
	for s.outer < len(scope) && s.states*t.size(scope[s.outer:]) > blockCells {
		s.outer++
	}
	scratch := 0
	for _, id := range inputs {
		if !t.partitioned(s, id) {
			scratch += t.tables[id].size
		}
	}
	t.scratch = max(t.scratch, scratch)
	t.steps = append(t.steps, s)
	return s.output
}

// partitioned reports whether each cell of an input is read by one block only.
func (t *Tree) partitioned(s step, input int) bool {
	for _, v := range t.tables[s.output].scope[:s.outer] {
		if !slices.Contains(t.tables[input].scope, v) {
			return false
		}
	}
	return true
}

func (t *Tree) size(scope []int) int {
	size := 1
	for _, v := range scope {
		size *= t.graph.Card[v]
	}
	return size
}

// stride returns how far apart the states of v lie in a table; 0 if it lacks v.
func (t *Tree) stride(id, v int) int {
	scope := t.tables[id].scope
	if i := slices.Index(scope, v); i >= 0 {
		return t.size(scope[i+1:])
	}
	return 0
}
