// Package mincut minimises an energy over binary labels by a maximum flow.
//
// It follows Boykov and Kolmogorov, "An experimental comparison of
// min-cut/max-flow algorithms for energy minimization in vision" (2004): two
// search trees grow from the terminals until they touch, flow is pushed along
// that path, and the trees are repaired instead of being grown again.
package mincut

import (
	"context"
	"math"
)

// Arcs come in pairs, a and a^1, in opposite directions. The numbers below
// firstArc are not arcs, but special values of a node's parent.
const (
	noArc    = 0
	terminal = 1 // the parent is the source or the sink
	firstArc = 2
)

type arc struct {
	residual float64
	head     int32 // the node that it enters
	next     int32 // the next arc that leaves the same node
}

type tree int8

const (
	free tree = iota
	source
	sink
)

type node struct {
	excess    float64 // residual capacity from the source or, if negative, to the sink
	first     int32   // the first arc that leaves it
	parent    int32   // the arc to its parent, terminal, or noArc for an orphan
	timestamp int32   // the time at which distance was true
	distance  int32   // to the terminal
	tree      tree
	active    bool
}

// A Network is an energy over nodes that are each labelled true or false.
type Network struct {
	nodes   []node
	arcs    []arc
	active  []int32 // nodes from which a tree may grow
	orphans []int32 // nodes cut off from their terminal
	time    int32
}

// New returns a network with no energy and room for the given number of edges.
func New(nodes, edges int) *Network {
	return &Network{nodes: make([]node, nodes), arcs: make([]arc, firstArc, firstArc+2*edges)}
}

// Prefer lowers by gain, of either sign, the energy of labelling node i true.
func (n *Network) Prefer(i int, gain float64) { n.nodes[i].excess += gain }

// Join charges forward if only i is true, and backward if only j is. Neither
// may be negative.
func (n *Network) Join(i, j int, forward, backward float64) {
	a := int32(len(n.arcs))
	n.arcs = append(n.arcs, arc{forward, int32(j), n.nodes[i].first}, arc{backward, int32(i), n.nodes[j].first})
	n.nodes[i].first, n.nodes[j].first = a, a^1
}

// Label returns the label of node i after Solve.
func (n *Network) Label(i int) bool { return n.nodes[i].tree == source }

// Solve finds labels of the lowest energy; of those, the fewest true.
func (n *Network) Solve(ctx context.Context) error {
	for i := range n.nodes {
		if p := &n.nodes[i]; p.excess != 0 {
			p.tree, p.parent, p.distance = source, terminal, 1
			if p.excess < 0 {
				p.tree = sink
			}
			n.activate(int32(i))
		}
	}
	for len(n.active) > 0 {
		i := n.active[0]
		n.active = n.active[1:]
		n.nodes[i].active = false
		for {
			bridge := n.grow(i)
			if bridge == noArc {
				break
			}
			n.time++
			if n.time%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			n.augment(bridge)
			for len(n.orphans) > 0 {
				orphan := n.orphans[0]
				n.orphans = n.orphans[1:]
				n.adopt(orphan)
			}
		}
	}
	return ctx.Err()
}

func (n *Network) activate(i int32) {
	if p := &n.nodes[i]; !p.active {
		p.active = true
		n.active = append(n.active, i)
	}
}

// flowArc returns which of a, from a parent to its child, and its reverse
// carries flow in tree t.
func (t tree) flowArc(a int32) int32 {
	if t == sink {
		return a ^ 1
	}
	return a
}

// grow adds the free neighbours of node i to its tree. If it meets the other
// tree, it returns the arc that leads from the source's to the sink's.
func (n *Network) grow(i int32) int32 {
	p := &n.nodes[i]
	for a := p.first; a != noArc && p.tree != free; a = n.arcs[a].next {
		if n.arcs[p.tree.flowArc(a)].residual == 0 {
			continue
		}
		j := n.arcs[a].head
		switch q := &n.nodes[j]; {
		case q.tree == free:
			q.tree, q.parent, q.timestamp, q.distance = p.tree, a^1, p.timestamp, p.distance+1
			n.activate(j)
		case q.tree != p.tree:
			return p.tree.flowArc(a)
		case q.timestamp <= p.timestamp && q.distance > p.distance: // a shorter path to the terminal
			q.parent, q.timestamp, q.distance = a^1, p.timestamp, p.distance+1
		}
	}
	return noArc
}

// augment pushes all the flow it can along the path through bridge.
func (n *Network) augment(bridge int32) {
	ends := [2]int32{n.arcs[bridge^1].head, n.arcs[bridge].head}
	flow := n.arcs[bridge].residual
	for _, i := range ends {
		p := &n.nodes[i]
		for ; p.parent != terminal; p = &n.nodes[n.arcs[p.parent].head] {
			flow = min(flow, n.arcs[p.tree.flowArc(p.parent^1)].residual)
		}
		flow = min(flow, math.Abs(p.excess))
	}
	n.push(bridge, flow)
	for _, i := range ends {
		p := &n.nodes[i]
		for p.parent != terminal {
			up := p.parent
			residual := n.push(p.tree.flowArc(up^1), flow)
			if residual == 0 {
				n.orphan(i)
			}
			i = n.arcs[up].head
			p = &n.nodes[i]
		}
		p.excess -= math.Copysign(flow, p.excess)
		if p.excess == 0 {
			n.orphan(i)
		}
	}
}

// push sends flow along arc a and returns the capacity left.
func (n *Network) push(a int32, flow float64) float64 {
	n.arcs[a^1].residual += flow
	n.arcs[a].residual -= flow
	return n.arcs[a].residual
}

func (n *Network) orphan(i int32) {
	n.nodes[i].parent = noArc
	n.orphans = append(n.orphans, i)
}

// adopt gives an orphan the neighbour nearest its terminal as a parent or, if
// none will do, frees it and orphans its children.
func (n *Network) adopt(i int32) {
	p := &n.nodes[i]
	best, nearest := int32(noArc), int32(math.MaxInt32)
	for a := p.first; a != noArc; a = n.arcs[a].next {
		if j := n.arcs[a].head; n.nodes[j].tree == p.tree && n.arcs[p.tree.flowArc(a^1)].residual > 0 {
			d, rooted := n.depth(j)
			if rooted && d < nearest {
				best, nearest = a, d
			}
		}
	}
	if best != noArc {
		p.parent, p.timestamp, p.distance = best, n.time, nearest+1
		return
	}
	for a := p.first; a != noArc; a = n.arcs[a].next {
		j := n.arcs[a].head
		if n.nodes[j].tree != p.tree {
			continue
		}
		if n.arcs[p.tree.flowArc(a^1)].residual > 0 {
			n.activate(j)
		}
		if n.nodes[j].parent == a^1 {
			n.orphan(j)
		}
	}
	p.tree = free
}

// depth returns the distance from node i to its terminal, if it still reaches
// it, and records the distances on the way for later calls.
func (n *Network) depth(i int32) (int32, bool) {
	steps, p := int32(0), &n.nodes[i]
	for ; p.timestamp != n.time; steps++ {
		if p.parent == noArc {
			return 0, false
		}
		if p.parent == terminal {
			p.timestamp, p.distance = n.time, 1
			break
		}
		p = &n.nodes[n.arcs[p.parent].head]
	}
	total := steps + p.distance
	p = &n.nodes[i]
	for d := total; p.timestamp != n.time; d-- {
		p.timestamp, p.distance = n.time, d
		p = &n.nodes[n.arcs[p.parent].head]
	}
	return total, true
}
