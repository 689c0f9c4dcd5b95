package corpus

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckListsEveryProblem(t *testing.T) {
	const file = "Osk\tB-PER\nrows\n\n" +
		"Ask\tO\nPell\tI-PER\n\t0\nZoÃ«\tB-Per\n\n" +
		"Osk\tB-PER\nVoss\t?\nPell\tI-PER\n\nOsk\tB-PER\nVoss\tO\nPell\tB-PER|O\n\n" +
		"\xff\tO\n"
	c := NewReader(strings.NewReader(file), "f.conll", Options{}).Check("")
	want := []struct {
		Line    int
		Warning bool
		Message string
	}{
		{2, false, "got 1 column"},
		{5, false, `"I-PER" cannot follow "O" in IOB2`},
		{6, true, "blank token"},
		{6, false, `label "0" is not a label of spans`},
		{7, true, "decoded wrongly"},
		{7, true, `"Per" differs from "PER"`},
		{17, false, "invalid UTF-8"},
	}
	require.Len(t, c.Problems, len(want))
	for i, p := range c.Problems {
		require.Contains(t, p.Message, want[i].Message)
		require.Equal(t, want[i].Line, p.Line)
		require.Equal(t, want[i].Warning, p.Warning)
	}
	require.Equal(t, []int{3, 10, 1}, []int{c.Sentences, c.Tokens, c.Duplicates})
	require.Equal(t, map[string]int{"PER": 4, "Per": 1}, c.Spans)
}
