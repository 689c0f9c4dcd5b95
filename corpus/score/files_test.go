package score

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func parse(t *testing.T, name, text string) (sentences []*corpus.Sentence) {
	t.Helper()
	for s, err := range corpus.NewReader(strings.NewReader(text), name, corpus.Options{}).All() {
		require.NoError(t, err)
		sentences = append(sentences, s)
	}
	return sentences
}

func TestColumnsFindsTheGoldLabels(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		name, text, label string
		want              int
	}{
		{"f.conll", "Osk NNP B-PER O\nran VBD O O\n", "", 2},
		{"f.conll", "Osk NNP B-PER NN\nran VBD O VBD\n", "pos", 1},
		{"f.conll", "B-PER O\nO O\n", "", 0},
		{"f.conll", "B-PER Osk O\nO ran O\n", "", 0},
		{"f.conll", "1\tOsk\tB-PER\t-\t-\tO\n2\tran\tO\t-\t-\tO\n", "", 2},
		{"f.csv", "sentence,word,pos,true,pred\n1,Osk,NNP,B-PER,O\n1,ran,VB,O,O\n", "", 3},
		{"f.csv", "word,tag,other,guess\nOsk,B-PER,x,B-PER\nran,O,y,O\n", "", 1},
		{"f.conll", "Osk B-PER\nran O\n", "", none},
		{"f.conll", "1 Osk B-PER\n2 ran O\n3 far O\n", "", none},
		{"f.conll", "Osk B-PER O\nran O O\n", "2", none},
		{"f.csv", "word,tag,note\nOsk,NNP,sure\nran,VB,unsure\n", "", none},
	} {
		e, err := Columns(parse(t, c.name, c.text), FileOptions{Label: c.label})
		if c.want == none {
			require.ErrorContains(t, err, "no column", c.text)
			continue
		}
		require.NoError(t, err, c.text)
		require.Equal(t, c.want, e.Gold.Label.Index, c.text)
	}
}

func TestFilesWithoutWordsAreErrors(t *testing.T) {
	_, err := Columns(nil, FileOptions{})
	require.ErrorIs(t, err, ErrNoWords)
	for _, s := range []*corpus.Sentence{nil, {}, corpus.NewSentence(nil, nil), {Columns: [][]string{{}, {}}}} {
		_, err = Columns([]*corpus.Sentence{s}, FileOptions{LabelNames: []string{"O"}})
		require.Error(t, err)
		_, err = Files([]*corpus.Sentence{labelled("a", "O")}, []*corpus.Sentence{s}, FileOptions{})
		require.Error(t, err)
	}
}
