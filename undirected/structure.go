package undirected

import (
	"fmt"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/simple"
)

// ID makes a Var a node of a gonum graph.
func (v Var) ID() int64 { return int64(v) }

// Graph returns the Markov network of the model, in which two variables are
// joined if a factor holds both. A variable's node has its [Var.ID]. Package
// graphs asks questions of the result, and draws it.
func (m *Model) Graph() graph.Undirected {
	g := m.variableNodes()
	for _, c := range m.factors {
		for i, a := range c.Scope {
			for _, b := range c.Scope[:i] {
				g.SetEdge(g.NewEdge(g.Node(int64(a)), g.Node(int64(b))))
			}
		}
	}
	return g
}

// FactorGraph returns the graph that joins each factor to its variables. The
// IDs of the factors follow those of the variables.
func (m *Model) FactorGraph() graph.Undirected {
	g := m.variableNodes()
	for t, c := range m.factors {
		f := node{id: int64(m.Len() + t), name: fmt.Sprintf("ψ%d", t), isFactor: true}
		g.AddNode(f)
		for _, v := range c.Scope {
			g.SetEdge(g.NewEdge(f, g.Node(int64(v))))
		}
	}
	return g
}

func (m *Model) variableNodes() *simple.UndirectedGraph {
	g := simple.NewUndirectedGraph()
	for v, name := range m.names {
		g.AddNode(node{id: int64(v), name: name})
	}
	return g
}

// A node is a variable or a factor.
type node struct {
	id       int64
	name     string
	isFactor bool
}

func (n node) ID() int64 { return n.id }

func (n node) String() string { return n.name }

// Attributes tells Graphviz how to draw the node.
func (n node) Attributes() []encoding.Attribute {
	if n.isFactor {
		return []encoding.Attribute{{Key: "shape", Value: "box"}}
	}
	return nil
}
