// Package graphs answers questions about the structure of graphical models.
//
// It works on gonum's graphs, such as those from package simple and from
// [github.com/chaintag/chaintag/undirected.Model.Graph]. Nodes are told
// apart by their IDs, and results are sorted by them.
package graphs

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/graph/traverse"

	"github.com/chaintag/chaintag/undirected/internal/elimination"
)

// Separated reports whether every path from a to b passes through given. If so,
// a and b are independent, given those nodes, in every model with this graph.
func Separated(g graph.Undirected, a, b, given []graph.Node) bool {
	blocked, goal := idSet(given), idSet(b)
	search := traverse.BreadthFirst{Traverse: func(e graph.Edge) bool {
		return !blocked[e.From().ID()] && !blocked[e.To().ID()]
	}}
	reached := func(n graph.Node, _ int) bool { return goal[n.ID()] }
	return !slices.ContainsFunc(a, func(start graph.Node) bool {
		return !blocked[start.ID()] && search.Walk(g, start, reached) != nil
	})
}

// Blanket returns the Markov blanket of n: the nodes that make it independent
// of all others. Those are its neighbours or, if g is a [graph.Directed], its
// parents, its children and their other parents.
func Blanket(g graph.Graph, n graph.Node) []graph.Node {
	blanket := graph.NodesOf(g.From(n.ID()))
	if directed, ok := g.(graph.Directed); ok {
		for _, member := range append(slices.Clone(blanket), n) {
			blanket = append(blanket, graph.NodesOf(directed.To(member.ID()))...)
		}
	}
	blanket = slices.CompactFunc(sorted(blanket), func(a, b graph.Node) bool { return a.ID() == b.ID() })
	return slices.DeleteFunc(blanket, func(other graph.Node) bool { return other.ID() == n.ID() })
}

// MaximalCliques returns the fully connected sets to which no node can be added.
func MaximalCliques(g graph.Undirected) [][]graph.Node {
	cliques := slices.DeleteFunc(topo.BronKerbosch(g), func(c []graph.Node) bool { return len(c) == 0 })
	for _, clique := range cliques {
		slices.SortFunc(clique, byID)
	}
	slices.SortFunc(cliques, func(a, b []graph.Node) int { return slices.CompareFunc(a, b, byID) })
	return cliques
}

// IsChordal reports whether every cycle of four or more nodes has a chord.
func IsChordal(g graph.Undirected) bool { return len(chords(g)) == 0 }

// Triangulate returns a chordal copy of g. It adds few edges, by the min-fill
// rule, and none to a graph that is chordal already.
func Triangulate(g graph.Undirected) *simple.UndirectedGraph {
	chordal := simple.NewUndirectedGraph()
	graph.Copy(chordal, g)
	for _, chord := range chords(g) {
		chordal.SetEdge(chord)
	}
	return chordal
}

// Moralise returns the Markov network of a directed model: it joins the parents
// of each node and drops the arrows.
func Moralise(g graph.Directed) *simple.UndirectedGraph {
	moral := simple.NewUndirectedGraph()
	nodes := graph.NodesOf(g.Nodes())
	for _, n := range nodes {
		moral.AddNode(n)
	}
	for _, n := range nodes {
		for _, other := range Blanket(g, n) {
			moral.SetEdge(simple.Edge{F: n, T: other})
		}
	}
	return moral
}

// chords returns the edges that min-fill elimination adds. A chordal graph
// always has a node whose neighbours are a clique, so it gets none.
func chords(g graph.Undirected) []graph.Edge {
	nodes := sorted(graph.NodesOf(g.Nodes()))
	var edges [][]int
	for i, n := range nodes {
		for _, other := range Blanket(g, n) {
			j, _ := slices.BinarySearchFunc(nodes, other, byID)
			edges = append(edges, []int{i, j})
		}
	}
	order := elimination.MinFill(slices.Repeat([]int{1}, len(nodes)), edges)
	var added []graph.Edge
	for turn, i := range order.Vars {
		for _, j := range order.Neighbours[turn] {
			if !g.HasEdgeBetween(nodes[i].ID(), nodes[j].ID()) {
				added = append(added, simple.Edge{F: nodes[i], T: nodes[j]})
			}
		}
	}
	return added
}

func byID(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) }

func sorted(nodes []graph.Node) []graph.Node {
	slices.SortFunc(nodes, byID)
	return nodes
}

func idSet(nodes []graph.Node) map[int64]bool {
	set := make(map[int64]bool, len(nodes))
	for _, n := range nodes {
		set[n.ID()] = true
	}
	return set
}
