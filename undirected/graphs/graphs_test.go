package graphs_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/graphs"
)

func join[G graph.Builder](g G, pairs ...int) G {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		g.SetEdge(simple.Edge{F: simple.Node(pairs[0]), T: simple.Node(pairs[1])})
	}
	return g
}

func nodes(ids ...int) (list []graph.Node) {
	for _, id := range ids {
		list = append(list, simple.Node(id))
	}
	return list
}

func TestRing(t *testing.T) {
	g := join(simple.NewUndirectedGraph(), 0, 1, 1, 2, 2, 3, 3, 0)
	require.True(t, graphs.Separated(g, nodes(0), nodes(2), nodes(1, 3)))
	require.True(t, graphs.Separated(g, nodes(1), nodes(3), nodes(0, 2)))
	require.False(t, graphs.Separated(g, nodes(0), nodes(2), nodes(1)))
	require.False(t, graphs.Separated(g, nodes(0), nodes(0), nil))
	require.Equal(t, [][]graph.Node{nodes(0, 1), nodes(0, 3), nodes(1, 2), nodes(2, 3)}, graphs.MaximalCliques(g))
	require.False(t, graphs.IsChordal(g))
	require.Equal(t, [][]graph.Node{nodes(0, 1, 3), nodes(1, 2, 3)}, graphs.MaximalCliques(graphs.Triangulate(g)))
	require.Empty(t, graphs.MaximalCliques(simple.NewUndirectedGraph()))
}

func TestBlanketsInsideALattice(t *testing.T) {
	rightAndDown := []int{0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 0, 3, 1, 4, 2, 5, 3, 6, 4, 7, 5, 8}
	require.Equal(t, nodes(1, 3, 5, 7), graphs.Blanket(join(simple.NewUndirectedGraph(), rightAndDown...), simple.Node(4)))
	require.Equal(t, nodes(1, 2, 3, 5, 6, 7), graphs.Blanket(join(simple.NewDirectedGraph(), rightAndDown...), simple.Node(4)))
}

func TestMoralisingMarriesParents(t *testing.T) {
	g := join(simple.NewDirectedGraph(), 0, 2, 1, 2, 2, 3)
	g.AddNode(simple.Node(9))
	require.Equal(t, [][]graph.Node{nodes(0, 1, 2), nodes(2, 3), nodes(9)}, graphs.MaximalCliques(graphs.Moralise(g)))
}

// With each conditional as a factor, the model has the moral graph and Z = 1.
func TestBayesianNetworkAsAModel(t *testing.T) {
	var m undirected.Model
	a, b, c := m.AddVariable("A", 2), m.AddVariable("B", 2), m.AddVariable("C", 2)
	m.AddTable([]float64{0.3, 0.7}, a)
	m.AddTable([]float64{0.6, 0.4}, b)
	m.AddTable([]float64{1, 0, 0.2, 0.8, 0.5, 0.5, 0.1, 0.9}, a, b, c)
	z, err := m.LogZ(t.Context(), nil, undirected.Options{})
	require.NoError(t, err)
	require.InDelta(t, 0, z.LogZ, 1e-12)
	require.True(t, topo.Equal(graphs.Moralise(join(simple.NewDirectedGraph(), 0, 2, 1, 2)), m.Graph()))
}

const size = 7

// induced returns the part of g on the nodes whose bits are set.
func induced(g graph.Undirected, bits int) *simple.UndirectedGraph {
	part := simple.NewUndirectedGraph()
	graph.Copy(part, g)
	for id := range int64(size) {
		if bits>>id&1 == 0 {
			part.RemoveNode(id)
		}
	}
	return part
}

// hasHole reports whether some four or more nodes form a cycle and no more.
func hasHole(g graph.Undirected) bool {
	for bits := range 1 << size {
		part := induced(g, bits)
		hole := part.Nodes().Len() >= 4
		for _, n := range graph.NodesOf(part.Nodes()) {
			hole = hole && part.From(n.ID()).Len() == 2
		}
		if hole && len(topo.ConnectedComponents(part)) == 1 {
			return true
		}
	}
	return false
}

func TestRandomGraphsAgainstTheDefinitions(t *testing.T) {
	for seed := range uint64(60) {
		rng, g := rand.New(rand.NewPCG(seed, 0)), simple.NewUndirectedGraph()
		for i := range size {
			g.AddNode(simple.Node(i))
			for j := range i {
				if rng.Float64() < 0.4 {
					join(g, i, j)
				}
			}
		}
		require.Equal(t, !hasHole(g), graphs.IsChordal(g), "seed %d", seed)
		chordal := graphs.Triangulate(g)
		require.False(t, hasHole(chordal), "seed %d", seed)
		for _, e := range graph.EdgesOf(g.Edges()) {
			require.True(t, chordal.HasEdgeBetween(e.From().ID(), e.To().ID()), "seed %d", seed)
		}
		rest := induced(g, 0b1111100)
		connected := topo.PathExistsIn(rest, simple.Node(2), simple.Node(4)) || topo.PathExistsIn(rest, simple.Node(3), simple.Node(4))
		require.Equal(t, !connected, graphs.Separated(g, nodes(2, 3), nodes(4), nodes(0, 1)), "seed %d", seed)
	}
}

func TestNamesStayTextInDOT(t *testing.T) {
	var m undirected.Model
	m.AddVariable("<b>\"\\N&lt;\n</b>", 2)
	var out strings.Builder
	require.NoError(t, graphs.WriteDOT(&out, m.Graph()))
	require.Contains(t, out.String(), `0 [label="<b>\"\\N&amp;lt;\n</b>"];`)

	out.Reset()
	require.NoError(t, graphs.WriteDOT(&out, join(simple.NewDirectedGraph(), 1, 0)))
	require.Equal(t, "digraph {\n  0 [];\n  1 [];\n  1 -> 0;\n}\n", out.String())
}

func ExampleWriteDOT() {
	var m undirected.Model
	m.AddTable([]float64{3, 1, 1, 3}, m.AddVariable("Ann", 2), m.AddVariable("Bob", 2))
	_ = graphs.WriteDOT(os.Stdout, m.FactorGraph())
	// Output:
	// graph {
	//   0 [label="Ann"];
	//   1 [label="Bob"];
	//   2 [label="ψ0" shape="box"];
	//   0 -- 2;
	//   1 -- 2;
	// }
}
