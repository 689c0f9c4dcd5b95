package markup

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

// hidden returns the pieces of hidden text, each after its name.
func hidden(t *testing.T, markup tagger.Markup, source string) (pieces []string) {
	t.Helper()
	inPiece := false
	for run, err := range markup(strings.NewReader(source)) {
		require.NoError(t, err)
		if run.Hidden && !inPiece {
			pieces = append(pieces, run.Name+"=")
		}
		if inPiece = run.Hidden; inPiece {
			pieces[len(pieces)-1] += run.Text
		}
	}
	return slices.DeleteFunc(pieces, func(piece string) bool { return piece == "=" })
}

func TestAllDataIsInSomeRun(t *testing.T) {
	assert.Equal(t, []string{
		"author=Zoë", "href=?a=1&copy=2&b", "title=a", "title=b", "alt=Ann", "=Lee", "phone=555", "= c ", "=d()", "=Ann Lee", "=ann@x.org", "=<p e='f",
	}, hidden(t, HTML, `<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content="width=1">`+
		`<meta name="author" content="Zo&euml;"><a rel=me href='?a=1&copy=2&amp;b' title=a title=b><img alt=Ann Lee>`+
		`<input type=tel name=phone value=555 disabled><!-- c --><script type=module>d()</script>`+
		`<code>Ann <b>Lee</b></code><ann@x.org><p e='f`))
	assert.Equal(t, []string{
		"author=Ann Lee", "= a", `to=Zoë "Z"`, "to=O'Neil", "to=Cy", "=Bo Li", "bio=\n  b: c\n",
		"=/u_v", "=t", "alt=d", "=r", "=e", "=n", "=r", "=/w", "=n", "=\nf",
	}, hidden(t, Markdown, `---
author: Ann Lee # a
to: ["Zo\u00eb \"Z\"", 'O''Neil', Cy]
Bo Li: true
bio: |
  b: c
---
[x](/u\_v "t") ![d][r] `+"`e`"+`[^n]

[r]: </w>
[^n]: x
~~~go
f
~~~`))
}

// withStandIns replaces each name as a redactor would.
func withStandIns(markup tagger.Markup, source string) string {
	var edited strings.Builder
	for run := range markup(strings.NewReader(source)) {
		brackets := cmp.Or(run.Brackets, "[]")
		standIn := brackets[:len(brackets)/2] + "PER" + brackets[len(brackets)/2:]
		switch {
		case !strings.Contains(run.Text, "Ann"):
			edited.WriteString(run.Source)
		case len(run.Text) == len(run.Source):
			edited.WriteString(strings.ReplaceAll(run.Source, "Ann", standIn))
		default:
			edited.WriteString(standIn)
		}
	}
	return edited.String()
}

func TestPresentationIsNoData(t *testing.T) {
	assert.Equal(t, []string{"style=background:url(ann.png)", "src=//ann.org/a.js", "href=~ann/a.css"}, hidden(t, HTML,
		`<p style="font-family: Georgia"><link href=css/main.css><p style="background:url(ann.png)"><img src=//ann.org/a.js><link href=~ann/a.css>`))
}

func TestQuotationMarksOutlastNames(t *testing.T) {
	for run := range Markdown(strings.NewReader("> > Ann\n> > Lee\n> ```\n> Ann\n> Lee")) {
		assert.True(t, run.Text == "" || !strings.Contains(run.Source, ">"), "%+v", run)
	}
}

func TestStandInsAreNotSyntax(t *testing.T) {
	for source, want := range map[string]string{
		"Ann(she) and Ann (he): Ann[1]":         `\[PER\](she) and [PER] (he): \[PER\][1]`,
		"Ann: yes\n\nAnn: not at all":           "\\[PER\\]: yes\n\n[PER]: not at all",
		"[Ann] [x][Ann]\n\n[Ann]: /Ann":         "[(PER)] [x][(PER)]\n\n[(PER)]: /[PER]",
		"a[^Ann]\n\n[^Ann]: Ann":                "a[^(PER)]\n\n[^(PER)]: [PER]",
		"---\nby: Ann\nto: [Ann, 'Ann']\n---\n": "---\nby: (PER)\nto: [(PER), '[PER]']\n---\n",
		"+++\nby = 1Ann\nto = \"Ann\"\n+++\n":   "+++\nby = \"[PER]\"\nto = \"[PER]\"\n+++\n",
	} {
		assert.Equal(t, want, withStandIns(Markdown, source))
	}
}
