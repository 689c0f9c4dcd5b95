package graphs

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
)

// WriteDOT writes g, directed or not, in the language of Graphviz. A node that
// is a [fmt.Stringer] is labelled so, and an [encoding.Attributer] keeps its
// attributes. Unlike gonum's encoder, it never lets a name pass as HTML.
func WriteDOT(w io.Writer, g graph.Graph) error {
	keyword, link := "graph", "--"
	_, directed := g.(graph.Directed)
	if directed {
		keyword, link = "digraph", "->"
	}
	out, nodes := bufio.NewWriter(w), sorted(graph.NodesOf(g.Nodes()))
	fmt.Fprintln(out, keyword, "{")
	for _, n := range nodes {
		fmt.Fprintf(out, "  %d [%s];\n", n.ID(), attributes(n))
	}
	for _, n := range nodes {
		for _, other := range sorted(graph.NodesOf(g.From(n.ID()))) {
			if directed || n.ID() <= other.ID() {
				fmt.Fprintf(out, "  %d %s %d;\n", n.ID(), link, other.ID())
			}
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")

func attributes(n graph.Node) string {
	var list []string
	add := func(key, value string) { list = append(list, key+`="`+escaper.Replace(value)+`"`) }
	if named, ok := n.(fmt.Stringer); ok {
		add("label", named.String())
	}
	if styled, ok := n.(encoding.Attributer); ok {
		for _, a := range styled.Attributes() {
			add(a.Key, a.Value)
		}
	}
	return strings.Join(list, " ")
}
