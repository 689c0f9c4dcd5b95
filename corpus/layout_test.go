package corpus

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/shared"
)

func TestLayoutCasesRead(t *testing.T) {
	const headed = "Tilda/B-pers Voss/I-pers rows/O ./O | Quenby/B-loc floods/O"
	for name, want := range map[string]string{
		"36-named-columns.conllup":     "Tilda/B-PER rows/O ./O | Quenby/B-LOC floods/O ./O",
		"36-range-first.conllup":       "Ann/B-PER ca/O n't/O go/O",
		"36-header.tsv":                headed,
		"37-comments-after-header.tsv": strings.Replace(headed, " |", "", 1),
		"37-comments-with-tabs.tsv":    "Hafenamt/O Quenby/B-LOC schweigt/O | Tilda/O rudert/O heim/O",
		"41-label-first.bio":           "find/O a/O plum/B-Dish tart/I-Dish in/O quenby/B-Place | any/O eel/B-Dish pie/I-Dish nearby/O",
		"41-one-word-first.conll":      "Introduction/NN | Ann/NNP left/VBD Paris/NNP",
		"41-id-and-word.csv":           "Ann left",
	} {
		assert.Equal(t, want, brief(readCase(t, name)), name)
	}
}

func TestNumbersAndTagsAreNotWords(t *testing.T) {
	for file, want := range map[string]string{
		"0 Osk B-PER\n1 rows O\n\n0 Rain O\n":              "Osk/B-PER rows/O | Rain/O",
		"1 Osk B-PER\n2 rows O\n\n3 Rain O\n":              "Osk/B-PER rows/O | Rain/O",
		"1\t1990\tO\n\n1\tOsk\tB-PER\n2\trows\tO\n":        "1990/O | Osk/B-PER rows/O",
		"1\tOsk\n2\trows\n":                                "Osk rows",
		"1 CARD O\n\nOsk NE B-PER\nrudert VVFIN O\n":       "1/O | Osk/B-PER rudert/O",
		"1 CD O\n2 CD O\n\nOsk NNP B-PER\n":                "1/O 2/O | Osk/B-PER",
		"1996-08-22 CARD O\n12 CARD O\n\nOsk NE B-PER\n":   "1996-08-22/O 12/O | Osk/B-PER",
		"O\thello\n\nB-PER\tOsk\nO\trows\n":                "hello/O | Osk/B-PER rows/O",
		"DT the\nNN dog\n":                                 "the/DT dog/NN",
		"B-PER NNP Osk\nO VBZ rows\n":                      "Osk/B-PER rows/O",
		"O DET\n\nO DET\ngato NOUN\n":                      "O/DET | O/DET gato/NOUN",
		"# made by hand\nword tag\n# one\nOsk B-PER\n":     "Osk/B-PER",
		"token NE\nOsk B-PER\n\ntoken NE\nRain O\n":        "Osk/B-PER | Rain/O",
		"TOKEN\tNE-COARSE\n\nOsk\tB-PER\n":                 "Osk/B-PER",
		"text O\nOsk B-PER\n":                              "text/O Osk/B-PER",
		"#\tfrom\there\n\nOsk\tB-PER\n\n# a\tb\nRain\tO\n": "Osk/B-PER | Rain/O",
		"Osk\tB-PER\n\n#\t0\n#tag\tO\n":                    "Osk/B-PER | #/0 #tag/O",
	} {
		sentences, err := read("f", file, Options{Format: CoNLL})
		require.NoError(t, err, file)
		assert.Equal(t, want, brief(sentences), file)
	}
}

func TestFaultsKeepTheirOrderWhileReadingAhead(t *testing.T) {
	r := NewReader(strings.NewReader("1 Introduction NN\n\n1 Osk\n\n1 Ann NNP\n2 left VBD\n"), "f", Options{Format: CoNLL})
	s, err := r.Read()
	require.NoError(t, err)
	require.Equal(t, []string{"Introduction"}, s.Words())
	_, err = r.Read()
	require.ErrorContains(t, err, "f:3: got 2 columns")
	s, err = r.Read()
	require.NoError(t, err)
	require.Equal(t, []string{"Ann", "left"}, s.Words())
	_, err = r.Read()
	require.ErrorIs(t, err, io.EOF)
}

func TestCoNLLUPlus(t *testing.T) {
	s := readCase(t, "36-range-first.conllup")[0]
	require.Equal(t, []Token{{"Ann", true, 0, 1}, {"can't", true, 1, 3}, {"go", true, 3, 4}}, s.Tokens())
	require.Equal(t, []int{4, 6}, []int{s.LineOf(0), s.LineOf(1)})
	require.Equal(t, "Tilda rows.", readCase(t, "36-named-columns.conllup")[0].Text())

	// The declaration outranks the name of the file.
	const declaration = "# global.columns = ID NE FORM MISC\n"
	sentences, err := read("f.conllu", declaration+"1\tB-PER\tOsk\tKind=name\n", Options{})
	require.NoError(t, err)
	require.Equal(t, "Osk/B-PER", brief(sentences))
	kinds, err := sentences[0].Column("kind")
	require.NoError(t, err)
	require.Equal(t, []string{"name"}, kinds)

	_, err = read("f.conllup", declaration+"1\tO\tOsk\n", Options{})
	require.ErrorContains(t, err, ":2: got 3 columns, but global.columns names 4")
	_, err = read("f.conllup", declaration+"1-2\t_\tOsk's\t_\n1\tO\tOsk\t_\n", Options{})
	require.ErrorContains(t, err, ":2: range ends at word 2 of 1")
}

func TestFindColumnByKind(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		file string
		want map[string]int
	}{
		{"Osk NNP B-NP B-PER\nrows VBZ B-VP O\n", map[string]int{"ner": 3, "chunk": 2, "xpos": 1, "pos": 1, "nre": none}},
		{"1 Osk B-PER O\n2 rows O O\n", map[string]int{"ner": none, "2": 2, "upos": none}},
		{"Osk 1\nrows 0\n", map[string]int{"ner": 1, "tags": none}},
		{"Osk NNP\nrows VBZ\n", map[string]int{"ner": none, "xpos": 1}},
		{"word POS Tag\nOsk NNP B-PER\n", map[string]int{"ner": 2, "tag": 2, "xpos": 1, "PSO": none}},
	} {
		sentences, err := read("f.conll", c.file, Options{})
		require.NoError(t, err)
		for name, want := range c.want {
			id, err := sentences[0].FindColumn(name)
			if want == none {
				assert.ErrorContains(t, err, "give a number from 0", "%s in %q", name, c.file)
			} else if assert.NoError(t, err) {
				assert.Equal(t, want, id.Index, "%s in %q", name, c.file)
			}
		}
	}
}

// labelled returns a file of one sentence with these labels.
func labelled(labels string) []*Sentence {
	cells := strings.Fields(labels)
	s := NewSentence(strings.Fields(strings.Repeat("w ", len(cells))), nil, Layer{Labels: cells})
	s.Line = 1
	return []*Sentence{s}
}

func TestSpansAreNeverPlainLabels(t *testing.T) {
	for labels, line := range map[string]int{
		"B-PER I-PER 0 O":           3,
		"B-PER O o O":               3,
		"B-PER O PER O O":           3,
		"B-PER I-PER O b-per":       4,
		"B_PER I_PER O B-LOC":       4,
		"B-PER O O B- O":            4,
		"0 0 0 0 0 B-PER 0":         1,
		"- - - - PER-B PER-I":       1,
		"B-A E-A S-A O U-A":         5,
		"O B:PER I:PER O":           2,
		"B I O O B I O 0":           8,
		"B-A M-A E-A W-A O":         4,
		"I-PER L-PER O I-LOC O O O": 2,
	} {
		_, err := Survey(labelled(labels), "")
		if assert.ErrorIs(t, err, ErrStrayLabel, labels) {
			var located *ParseError
			require.ErrorAs(t, err, &located)
			assert.Equal(t, line, located.Line, labels)
		}
	}
	for _, labels := range []string{"NN VB -LRB- NN", "PER O O LOC e-mail", "N-M N-S V", "N O S L V E U", "B S S", "I-X NN VB DT"} {
		r, err := Survey(labelled(labels), "")
		require.NoError(t, err, labels)
		assert.Equal(t, None, r.Scheme, labels)
	}
}

func TestDoubts(t *testing.T) {
	for file, want := range map[string]string{
		"17 B-PER\n4 O\n9 O\n":                                "holds only numbers",
		"Osk 1\nrows 0\n":                                     "Options.LabelNames",
		"Osk B-PER\nrows _\nhome _\n":                         `most labels are "_"`,
		"a B-X\nb B-X\nc E-X\nd B-X\ne B-X\n":                 "only 1 of 4 spans are well-formed in BIOES",
		strings.Repeat("d1 a x\nd1 b y\nd1 c x\nd1 e y\n", 5): "column 1 is more varied",
	} {
		sentences, err := read("f.conll", file, Options{})
		require.NoError(t, err)
		r, err := Survey(sentences, "")
		require.NoError(t, err)
		require.Len(t, r.Doubts, 1, file)
		assert.Contains(t, r.Doubts[0], want)
	}
}

func TestRealCorporaRaiseNoDoubt(t *testing.T) {
	for name, want := range map[string]string{
		"conll2000/test.txt.gz":          "words in column 0, IOB2 spans in column 2",
		"multiconer2/en-dev.conll.gz":    "words in column 0, IOB2 spans in column 3",
		"uner-zh/test.iob2.gz":           "words in column 1 (word), IOB2 spans in column 2 (ner)",
		"ud-cs/test.conllu.gz":           "words in column 1 (form), plain labels in column 3 (upos)",
		"wikigold/wikigold.conll.txt.gz": "words in column 0, IO spans in column 1",
		"ner-ja/test.conll.gz":           "words in column 0, IOB2 spans in column 1",
	} {
		sentences, err := ReadFile(shared.Path(t, "data/"+name), Options{})
		require.NoError(t, err)
		r, err := Survey(sentences, "")
		require.NoError(t, err)
		assert.Equal(t, want, r.String(), name)
		assert.Empty(t, r.Doubts, name)
	}
}

// FuzzColumns checks that the tokens of any columns, CoNLL-U Plus among them,
// cover their words, and that labels which pass a survey as spans all fit a scheme.
func FuzzColumns(f *testing.F) {
	paths, err := filepath.Glob(casePath("3[5-9]-*"))
	require.NoError(f, err)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(file), "ner")
		f.Add(string(file), "")
	}
	f.Add("# global.columns = MISC FORM ID\n_\tab\t1-2\n_\ta\t1\nx=0\tb\t2\n_\tc\t2.1\n", "x")
	f.Fuzz(func(t *testing.T, file, label string) {
		sentences, _ := read("f", file, Options{Format: CoNLL, LabelNames: []string{"O", "B-X"}, NamedColumn: label})
		for _, s := range sentences {
			end := 0
			for _, token := range s.Tokens() {
				require.Equal(t, end, token.Start)
				end = token.End
			}
			require.Equal(t, s.Len(), end)
			require.NotEmpty(t, Append(nil, s, CoNLLU))
		}
		if r, err := Survey(sentences, label); err == nil && r.Scheme != None {
			for _, s := range sentences {
				require.True(t, all(s.Cells(r.Label), mayBeSpanLabel))
			}
		}
	})
}

func TestTheIndexOfADataFrameIsNoWord(t *testing.T) {
	for _, c := range []struct{ name, file, want string }{
		{"f.csv", ",word\n0,Osk\n1,rows\n", "Osk rows"},
		{"f.csv", "\"\",\"x\"\n\"1\",\"Osk\"\n\"2\",\"rows\"\n", "Osk rows"},
		{"f.csv", ",0\n7,Osk\n9,rows\n", "Osk rows"},
		{"f.csv", ",Unnamed: 0,word\n0,0,Osk\n1,1,rows\n", "Osk rows"},
		{"f.csv", ",Wort,Art\n0,Osk,NE\n1,rudert,VVFIN\n", "Osk/NE rudert/VVFIN"},
		{"f.tsv", "\tword\n0\tOsk\n1\trows\n", "Osk rows"},
		{"-", ",token\n0,Osk\n1,rows\n", "Osk rows"},
	} {
		sentences, err := read(c.name, c.file, Options{})
		require.NoError(t, err, c.file)
		require.Equal(t, c.want, brief(sentences), c.file)
	}
}
