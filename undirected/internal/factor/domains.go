package factor

import "slices"

// Domains records which states each variable can still take. A state is ruled
// out when some table has only zeros for it (generalised arc consistency).
type Domains struct {
	graph   *Graph
	live    [][]bool
	hasZero []bool    // by table; only those can rule states out
	trail   []removal // in order, for Undo
	pending []int     // tables to look at again
	queued  []bool
}

// A removal is a state of a variable that was ruled out.
type removal struct{ v, state int }

// NewDomains returns domains in which every state is live.
func NewDomains(g *Graph) *Domains {
	d := &Domains{
		graph:   g,
		live:    make([][]bool, len(g.Card)),
		hasZero: make([]bool, len(g.Tables)),
		queued:  make([]bool, len(g.Tables)),
	}
	for v, card := range g.Card {
		d.live[v] = slices.Repeat([]bool{true}, card)
	}
	for t, table := range g.Tables {
		d.hasZero[t] = table.HasZero()
		d.enqueue(t)
	}
	return d
}

// Live reports whether v can still take the state.
func (d *Domains) Live(v, state int) bool { return d.live[v][state] }

// LiveCell reports whether all the states in a cell of table t are live.
func (d *Domains) LiveCell(t, cell int) bool {
	for _, l := range d.graph.OfTable[t] {
		if !d.live[l.Var][l.State(cell)] {
			return false
		}
	}
	return true
}

// Fix rules out all other states of v.
func (d *Domains) Fix(v, state int) {
	for s := range d.live[v] {
		if s != state {
			d.remove(v, s)
		}
	}
}

// Propagate rules out what follows from earlier calls of Fix. It returns false
// if it finds that no joint state is left.
func (d *Domains) Propagate() bool {
	ok := true
	for len(d.pending) > 0 {
		t := d.pending[len(d.pending)-1]
		d.pending = d.pending[:len(d.pending)-1]
		if ok {
			ok = d.revise(t)
		}
		d.queued[t] = false
	}
	return ok
}

// Mark returns a point to which Undo can go back.
func (d *Domains) Mark() int { return len(d.trail) }

// Undo revives the states ruled out since the mark.
func (d *Domains) Undo(mark int) {
	for _, removed := range d.trail[mark:] {
		d.live[removed.v][removed.state] = true
	}
	d.trail = d.trail[:mark]
}

// revise rules out the states that no positive, live cell of table t has.
func (d *Domains) revise(t int) bool {
	var cells []int
	for cell, value := range d.graph.Tables[t].Log {
		if value != Impossible && d.LiveCell(t, cell) {
			cells = append(cells, cell)
		}
	}
	for _, l := range d.graph.OfTable[t] {
		supported := make([]bool, l.Card)
		for _, cell := range cells {
			supported[l.State(cell)] = true
		}
		for s, ok := range supported {
			if !ok {
				d.remove(l.Var, s)
			}
		}
	}
	return len(cells) > 0
}

func (d *Domains) remove(v, state int) {
	if !d.live[v][state] {
		return
	}
	d.live[v][state] = false
	d.trail = append(d.trail, removal{v, state})
	for _, l := range d.graph.OfVar[v] {
		d.enqueue(l.Table)
	}
}

func (d *Domains) enqueue(t int) {
	if d.hasZero[t] && !d.queued[t] {
		d.queued[t] = true
		d.pending = append(d.pending, t)
	}
}
