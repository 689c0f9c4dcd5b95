package corpus

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// ontoNotes returns a sentence with the given cells in the column of entities.
func ontoNotes(brackets string) string {
	var file strings.Builder
	for t, cell := range strings.Fields(brackets) {
		fmt.Fprintf(&file, "nw/x/00/x_0001   0  %2d    w%d  NN  (TOP*  -  -  -  Speaker#1  %8s  (ARG0*)  (7)\n", t, t, cell)
	}
	return file.String()
}

func TestCoNLL2012(t *testing.T) {
	sentences, err := ReadFile(casePath("45-conll2012.conll"), Options{Format: CoNLL2012})
	require.NoError(t, err)
	require.Equal(t, "Tilda/B-PERSON rows/O | Quenby/B-GPE !/O", brief(sentences))
	require.Equal(t, []string{"NNP", "."}, sentences[1].Columns[1])
	require.Equal(t, 6, sentences[1].LineOf(1))

	file := "#begin document (a); part 000\n" + ontoNotes("(ORG* * *) (ORG) *") + "\n" + ontoNotes("* (LAW*)") + "#begin document (b)\n" + ontoNotes("*")
	sentences, err = read("x.v4_gold_conll", file, Options{})
	require.NoError(t, err)
	require.Equal(t, "w0/B-ORG w1/I-ORG w2/I-ORG w3/B-ORG w4/O | w0/O w1/B-LAW | w0/O", brief(sentences))
	require.True(t, sentences[0].NewDocument && !sentences[1].NewDocument && sentences[2].NewDocument)
}

func TestBadCoNLL2012(t *testing.T) {
	for file, want := range map[string]string{
		ontoNotes("* (ORG* *"):          ":2: entity is not closed",
		ontoNotes("* *)"):               `:2: "*)" closes an entity that is not open`,
		ontoNotes("B-ORG"):              `:1: entity column has "B-ORG"`,
		ontoNotes("*") + ontoNotes("*"): ":2: words are numbered from 0 again",
		"d 0 0 Osk NNP\n":               ":1: got 5 columns, want at least 11",
		"d 0 0 [WORD] NN * - - - - * -": "skeleton",
	} {
		_, err := read("f", file, Options{Format: CoNLL2012})
		require.ErrorContains(t, err, want)
	}
}

func FuzzCoNLL2012(f *testing.F) {
	fuzzFormat(f, CoNLL2012, "#begin document\n"+ontoNotes("(A(B* *) *) (C)")+"\n#end document\n")
}
