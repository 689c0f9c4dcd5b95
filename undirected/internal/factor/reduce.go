package factor

// Free marks a variable that has not been observed.
const Free = -1

// A Reduced graph is what remains of another once evidence, and all that
// follows from it through zero potentials, has ruled states out. Variables and
// tables keep their numbers, but a variable left with one state is in no scope.
// Every state that remains has a positive cell in each of its tables.
type Reduced struct {
	*Graph
	full   *Graph
	states [][]int // the number in full of each remaining state
	cells  [][]int // and of each remaining cell
}

// Reduce conditions g on observed, which holds a state or Free for each
// variable, or is nil. It may find the evidence to be impossible.
func Reduce(g *Graph, observed []int) (*Reduced, error) {
	domains := NewDomains(g)
	for v, state := range observed {
		if state != Free {
			domains.Fix(v, state)
		}
	}
	if !domains.Propagate() {
		return nil, ErrImpossible
	}
	r := &Reduced{full: g, states: make([][]int, len(g.Card)), cells: make([][]int, len(g.Tables))}
	card := make([]int, len(g.Card))
	for v := range card {
		r.states[v] = indices(g.Card[v], func(s int) bool { return domains.Live(v, s) })
		card[v] = len(r.states[v])
	}
	tables := make([]Table, len(g.Tables))
	for t, table := range g.Tables {
		for _, v := range table.Scope {
			if card[v] > 1 {
				tables[t].Scope = append(tables[t].Scope, v)
			}
		}
		r.cells[t] = indices(len(table.Log), func(cell int) bool { return domains.LiveCell(t, cell) })
		tables[t].Log = make([]float64, len(r.cells[t]))
	}
	r.Graph = NewGraph(card, tables)
	r.Refresh()
	return r, nil
}

func indices(n int, keep func(int) bool) []int {
	kept := make([]int, 0, min(n, 16))
	for i := range n {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// Refresh copies the potentials of the full graph again. Its zeros must not
// have moved.
func (r *Reduced) Refresh() {
	for t, cells := range r.cells {
		for i, cell := range cells {
			r.Tables[t].Log[i] = r.full.Tables[t].Log[cell]
		}
	}
}

// FullStates returns a joint state as the full graph numbers it.
func (r *Reduced) FullStates(states []int) []int {
	full := make([]int, len(states))
	for v, s := range states {
		full[v] = r.states[v][s]
	}
	return full
}

// FullCell returns the cell of the full graph's table t that a joint state selects.
func (r *Reduced) FullCell(t int, states []int) int { return r.cells[t][r.Cell(t, states)] }

// FullMarginals returns marginals with a zero for each state ruled out.
func (r *Reduced) FullMarginals(marginals [][]float64) [][]float64 {
	full := r.full.PerState()
	addScattered(full, r.states, 1, marginals)
	return full
}

// AddCells adds scale times values, one for each remaining cell, to full, which
// has one for each cell of the full graph.
func (r *Reduced) AddCells(full [][]float64, scale float64, values [][]float64) {
	addScattered(full, r.cells, scale, values)
}

func addScattered(dst [][]float64, places [][]int, scale float64, values [][]float64) {
	for row := range places {
		for i, place := range places[row] {
			dst[row][place] += scale * values[row][i]
		}
	}
}
