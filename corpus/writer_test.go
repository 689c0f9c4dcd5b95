package corpus

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func write(t *testing.T, sentences []*Sentence, format Format) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, format)
	for _, s := range sentences {
		require.NoError(t, w.Write(s))
	}
	require.NoError(t, w.Flush())
	return out.String()
}

func TestFilesAreWrittenBackUnchanged(t *testing.T) {
	for _, name := range []string{"01-base.txt", "08-hash-token.txt", "09-hash-comment.txt", "10-docstart.txt", "11-mwt-empty.conllu", "12-space-in-token.txt", "13-nbsp.txt"} {
		want, err := os.ReadFile(casePath(name))
		require.NoError(t, err)
		require.Equal(t, string(want), write(t, readCase(t, name), Auto), name)
	}
}

func TestEveryFormatKeepsWordsAndLabels(t *testing.T) {
	original, err := read("f.conll", "# weight = 0.5\n#\tO\nPort Quenby\tB-LOC\n\"\tO\n,\tO\n\n<a>\\\tB-A|B-B\n", Options{})
	require.NoError(t, err)
	for _, format := range []Format{CoNLL, CoNLLU, CSV, JSONL} {
		again, err := read("-", write(t, original, format), Options{})
		require.NoError(t, err, format)
		require.Len(t, again, 2, format)
		for i, s := range again {
			require.Equal(t, format, s.Layout.Format)
			labels, err := s.ColumnOrLast("ner")
			require.NoError(t, err, format)
			require.Equal(t, original[i].Columns, [][]string{s.Words(), labels}, format)
		}
		if format != CSV {
			require.Equal(t, 0.5, again[0].Weight, format)
		}
	}
}

func TestAppendAddsLayers(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"f.conll", "-DOCSTART- O\n\nOsk O\n", "-DOCSTART- O O\n\nOsk O B-PER\n\n"},
		{"f.conll", "Osk \tO\n", "Osk \tO\tB-PER\n\n"},
		{"f.conll", "Osk\n", "Osk\tB-PER\n\n"},
		{"f.csv", "sentence;word\n1;Osk\n", "sentence;word;predicted_ner\n1;Osk;B-PER\n"},
		{"f.crfsuite", "O\tw=Osk\n", "B-PER\n\n"},
		{"f.conllu", "1\tOsk\t_\tX\t_\t_\t_\t_\t_\tNER=O|a=b\n", "1\tOsk\t_\tX\t_\t_\t_\t_\t_\tner=B-PER|a=b\n\n"},
	} {
		sentences, err := read(c.name, c.file, Options{})
		require.NoError(t, err)
		require.Equal(t, c.want, string(Append(nil, sentences[0], Auto, Layer{"ner", []string{"B-PER"}})))
	}
}

func TestNewSentenceAsCoNLLU(t *testing.T) {
	s := NewSentence([]string{"ca", "n't", "a\tb"}, []Token{{"can't", false, 0, 2}, {"a\tb", true, 2, 3}}, Layer{"upos", []string{"AUX", "PART", "X"}})
	s.NewParagraph = true
	require.Equal(t, `# newpar
# text = can'ta b
1-2	can't	_	_	_	_	_	_	_	SpaceAfter=No
1	ca	_	AUX	_	_	_	_	_	_
2	n't	_	PART	_	_	_	_	_	_
3	a b	_	X	_	_	_	_	_	_

`, string(Append(nil, s, CoNLLU)))
}
