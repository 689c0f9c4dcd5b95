package markup

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// seen returns the blocks of a document with bars between them, and checks that
// the runs make up the source.
func seen(t *testing.T, markup tagger.Markup, source string) string {
	t.Helper()
	var rejoined, text strings.Builder
	for run, err := range markup(strings.NewReader(source)) {
		require.NoError(t, err)
		rejoined.WriteString(run.Source)
		if !run.Hidden {
			text.WriteString(run.Text)
		}
	}
	require.Equal(t, source, rejoined.String())
	var blocks []string
	for block := range strings.SplitSeq(text.String(), "\n\n") {
		block = strings.TrimSpace(block)
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "¦")
}

var htmlCases = map[string]string{
	"<table><thead hidden><tr><th>x<tbody><tr><td>a<tr hidden><td>x<tr><td>b</table>":                     "a¦b",
	"<head hidden><title>a</title><select><optgroup hidden><option>x<optgroup><option hidden>x<option>b":  "a¦b",
	"<dl><dd hidden><p>x<dt>a</dl><h1 hidden>x</h2>b<ruby>c<rt>x<rb>d</ruby>":                             "a¦bcd",
	"<b hidden><div>x</b>a</div><span><div hidden></span>x</div>b":                                        "a¦b",
	"<pre>a  b\nc</pre><textarea><b>d&amp;</textarea><pre><code>x</code></pre>":                           "a  b\nc¦<b>d&",
	"<svg><desc>x</desc><text>A<tspan>nn</tspan><tspan y=1>Lee</tspan></text><text><![CDATA[a<b]]></svg>": "Ann Lee¦a<b",
	"Quill<sup>2,3</sup> and Li<sup>a</sup> in Rome.<sup><a href=#n><i>[</i>note 1]</a></sup>Then":        "Quill and Li in Rome. Then",
	"Quill<sup>2</sup>, (Li<sup>a</sup>) and 10<sup>6</sup>.":                                             "Quill, (Li) and 10 6.",
	"1<sup>st</sup> M<sup>me</sup> XIX<sup>e</sup> 10<sup>6</sup> Ann<sup>by Cy</sup>Lee":                 "1st Mme XIXe 10 6 Ann by Cy Lee",
	"<!doctype html><title>A &amp; B</title><h1>News</h1><p>Su<b>san</b>\r\n\r\n  <i>Miller</i> left.":    "A & B¦News¦Susan Miller left.",
	`a<script>if (x<y) z("<p>Bob")</script><style>p{}</style><!-- Bob -->b`:                               "ab",
	`<a href="/Bob" title="Bob>">Ann</a> runs <code>go <b>vet</b></code>.<pre>x</pre>End`:                 "Ann runs .¦x¦End",
	"Zo&euml; &#x1F6A3;&#233; AT&T &eacutecole &amp;amp; &nope; Mil&shy;ler&nbsp;&#10;x &":                "Zoë 🚣é AT&T école &amp; &nope; Miller\u00a0 x &",
	"<ul><li hidden>a<li>b</ul><p style='DISPLAY: none'>c<p>d":                                            "b¦d",
	"<div hidden><div>a</div>b</div>c<table><tr><td>d<td>e</table>":                                       "c¦d¦e",
	"<p>a <code>left open</p><p>b</p>":                                                                    "a¦b",
	"a<br>b <br/> <br>c":                                                                                  "a\nb¦c",
	"<script src=x />a<svg><title>b</title><path/></svg>c":                                                "a c",
	"1 < 2 <unfinished a='": "1 < 2",
	strings.Repeat("<b>", 2*maxDepth) + "a<script>b</script>c": "ac",
}

var markdownCases = map[string]string{
	"---\rby: Bob\r---\ra": "a",
	"Staff:\n| Name | Office |\n|---|---|\n| Ann | Rome\n> a":                              "Staff:¦Name¦Office¦Ann¦Rome¦a",
	"Ice[^i], snow[^i]drift\n\n[^i]: Thin":                                                 "Ice, snow drift¦Thin",
	"Ice[^i] and [^no].\n\n[^i]: Thin\n\n    Very\n[^b]: Yes":                              "Ice and [^no].¦Thin¦Very¦Yes",
	"- [x] a\n- [ ] b\n\n> [!NOTE]\n> www.x.org/_c_/d ~e~ ~~~f":                            "a¦b¦www.x.org/_c_/d e ~~~f",
	"<div hidden>\n\nBob\n\n</div>\r\ra\rb":                                                "a b",
	"# News\nSu**san**\r\n_Miller_ left.\n\n- a\n- b\n\n> c\n> d":                          "News¦Susan Miller left.¦a¦b¦c d",
	"[Ann](http://x/Bob 'Bob') ![Bob](b.png) and [Cy][r] <http://Bob>.\n\n[r]: /Bob\n":     "Ann and Cy http://Bob.",
	"Run `Bob`:\n```go\nBob\n```\n\n    Bob\n\nEnd":                                        "Run :¦End",
	`1\. AT\&amp;T &amp; ~~old~~ a\b <ann@x.org>`:                                          `1. AT&amp;T & old a\b ann@x.org`,
	"a <b>b</b> <code>Bob</code> c\n\n<div>\nd <script>Bob</script>\n</div>\n\n<!-- x -->": "a b c¦d",
	"<script>\nBob\n\nBob\n</script>\n\nthe <code> element\n\nEnd":                         "the¦End",
	"| Ann | *Cy* |\n|---|--:|\n| a\\|b | c\n\nx | y":                                      "Ann¦Cy¦a|b¦c¦x | y",
	"\ufeff---\nauthor: Bob\n---\nTitle\n=====\na  \nb":                                    "Title¦a\nb",
	"---\n\nAnn left\n\n---\n":                                                             "Ann left",
}

func TestWhatAReaderSees(t *testing.T) {
	for source, want := range htmlCases {
		assert.Equal(t, want, seen(t, HTML, source), source)
	}
	for source, want := range markdownCases {
		assert.Equal(t, want, seen(t, Markdown, source), source)
	}
}

func TestReadErrorIsReported(t *testing.T) {
	for _, markup := range []tagger.Markup{HTML, Markdown} {
		var last error
		for _, err := range markup(io.MultiReader(strings.NewReader("<p>a"), iotest.ErrReader(io.ErrClosedPipe))) {
			last = err
		}
		assert.ErrorIs(t, last, io.ErrClosedPipe)
	}
}

// fuzz checks that nothing is lost, and that every range of the text lies in the source.
func fuzz(f *testing.F, markup tagger.Markup, seeds map[string]string) {
	for source := range seeds {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		seen(t, markup, source)
		for w, err := range (tagger.Source{Text: source, Markup: markup}).Windows(corpus.Bytes) {
			require.NoError(t, err)
			locate, previous := w.Locator(), 0
			for i := range len(w.Text) {
				start, end := locate(i, i+1)
				if start < previous || end < start || len(source) < end || start == end && w.Text[i] > ' ' {
					t.Fatalf("byte %d of %q is at %d to %d", i, w.Text, start, end)
				}
				previous = start
			}
		}
	})
}

func FuzzHTML(f *testing.F)     { fuzz(f, HTML, htmlCases) }
func FuzzMarkdown(f *testing.F) { fuzz(f, Markdown, markdownCases) }

func FuzzFrontMatter(f *testing.F) {
	f.Add("a: [b, \"c\\n\"] # d\ne: |\n  f\ng = '''h'''")
	f.Fuzz(func(t *testing.T, settings string) {
		seen(t, Markdown, "---\n"+settings+"\n---\n")
		seen(t, Markdown, "+++\n"+settings+"\n+++\n")
	})
}

func TestDecodeHTML(t *testing.T) {
	for _, c := range []struct{ head, body, named string }{
		{"<meta charset=latin1>", "K\xf6ln", ""},
		{`<!-- <meta charset=koi8-r> --><META http-equiv=Content-Type content="text/html; Charset='ISO-8859-1'">`, "K\xf6ln", ""},
		{`<?xml version="1.0" encoding="iso-8859-1"?>`, "K\xf6ln", ""},
		{"<script>" + strings.Repeat(" ", 5000) + "</script><meta charset=none><meta charset=latin1>", "K\xf6ln", ""},
		{"<meta charset=utf-8>", "K\xf6ln", "latin1"},
		{"<meta charset=latin1>", "Köln", "utf-8"},
		{"\ufeff<meta charset=latin1>", "Köln", "koi8-r"},
		{"<meta charset=utf-16>", "Köln", ""},
		{strings.Repeat("<p>", 1000), "Köln", ""},
	} {
		r, _, err := DecodeHTML(strings.NewReader(c.head+c.body), c.named)
		require.NoError(t, err)
		page, err := io.ReadAll(r)
		require.NoError(t, err)
		assert.Equal(t, c.head+"Köln", string(page))
	}
}

// BenchmarkHardMarkdown reads two sizes of what makes parsers quadratic. Their speeds should be alike.
func BenchmarkHardMarkdown(b *testing.B) {
	for _, unit := range []string{
		"[a](", "*a_ ", "- ", "> ", "[", "![[]", "a**b*", "`a``", "a <!--", `a<a b="`, "[a](<", "[a](b (", "[^a]", "[a]: b\n",
		"a|", "a\n-|-\n", "- a\n\n  ", "a:", "www.", "(www.a)", "<b>", "<sup>a", "a\n", "<a ", "</a>", "![a](b)",
	} {
		for _, size := range []int{1 << 18, 1 << 21} {
			source := strings.Repeat(unit, size/len(unit)) + "a"
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				b.ReportAllocs()
				for b.Loop() {
					for _, err := range Markdown(strings.NewReader(source)) {
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}
