package markup

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

// randomSource joins fragments, and numbers each W so that words can be told apart.
func randomSource(random *rand.Rand, fragments []string) string {
	var source strings.Builder
	for i := range 1 + random.IntN(14) {
		source.WriteString(strings.ReplaceAll(fragments[random.IntN(len(fragments))], "W", fmt.Sprint("w", i)))
	}
	return source.String()
}

func TestHTMLHidesWhatTheTreeDoes(t *testing.T) {
	var fragments []string
	for _, name := range strings.Fields("p div span ul li dl dt dd h1 h2 button section") {
		fragments = append(fragments, "<"+name+"> W ", "<"+name+" hidden> W ", "</"+name+"> W ")
	}
	fragments = append(fragments, "<table><tr><td> W ", "<table><thead hidden><tr><th> W <tbody><tr><td> W <td hidden> W <tr><td> W </table>")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		source := randomSource(random, fragments)
		tree, err := html.Parse(strings.NewReader("<!doctype html>" + source))
		require.NoError(t, err)
		want := []string{}
		for n := range tree.Descendants() {
			if n.Type == html.TextNode && !slices.ContainsFunc(slices.Collect(n.Ancestors()), func(n *html.Node) bool { return len(n.Attr) > 0 }) {
				want = append(want, strings.Fields(n.Data)...)
			}
		}
		require.Equal(t, want, strings.Fields(strings.ReplaceAll(seen(t, HTML, source), "¦", " ")), source)
	}
}

// rendered returns what a reader sees of goldmark's HTML.
func rendered(t *testing.T, source string) string {
	t.Helper()
	peer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	var page strings.Builder
	require.NoError(t, peer.Convert([]byte(source), &page))
	return seen(t, HTML, page.String())
}

func TestMarkdownShowsWhatGoldmarkRenders(t *testing.T) {
	fragments := []string{
		"W", "W", "W ", " ", "\n", "\n", "\n\n", "\n> ", "\n- W", "\n1. W", "\n  W", "\n    W", "\n# ", "\n```\n", "\nW\n===\n",
		"*", "**", "_", "`", "``", "[", "![", "]", "](u)", "](<u> 't')", "[r]", "\n\n[r]: u\n\n", "\\*", "&amp;", "<i>", "<!-- W -->",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		source := randomSource(random, fragments)
		require.Equal(t, withoutSpace(rendered(t, source)), withoutSpace(seen(t, Markdown, source)), "%q", source)
	}
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
