package score

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func readCase(t *testing.T, name string) []*corpus.Sentence {
	t.Helper()
	sentences, err := corpus.ReadFile("../testdata/cases/"+name, corpus.Options{})
	require.NoError(t, err)
	return sentences
}

func scoreCase(t *testing.T, name string, opts Options) *Scorer {
	t.Helper()
	scorer := New(opts)
	for _, s := range readCase(t, name) {
		n := len(s.Columns)
		require.NoError(t, scorer.Add(s.Words(), s.Columns[n-2], s.Columns[n-1]))
	}
	return scorer
}

func brief(c Counts) string {
	return fmt.Sprintf("%d/%d/%d %s/%s/%s", c.Gold, c.Found, c.Correct, percent(c.Precision), percent(c.Recall), percent(c.F1))
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, write(&b))
	return b.String()
}

func TestCases(t *testing.T) {
	const all, schemes, half = "100.00/100.00/100.00", "4/3/2 66.67/50.00/57.14", "2/1/1 100.00/50.00/66.67"
	for _, c := range []struct{ name, accuracy, lenient, strict string }{
		{"01-base.txt", "88.89", "4/4/3 75.00/75.00/75.00", ""},
		{"07-whitespace-separators.txt", "85.71", "3/3/3 " + all, "3/2/2 100.00/66.67/80.00"},
		{"08-hash-token.txt", "100.00", "1/1/1 " + all, ""},
		{"10-docstart.txt", "75.00", half, ""},
		{"13-nbsp.txt", "100.00", "2/2/2 " + all, ""},
		{"15-iob1.txt", "88.89", schemes, ""},
		{"15-iob2.txt", "88.89", schemes, ""},
		{"15-bioes.txt", "77.78", schemes, ""},
		{"15-bilou.txt", "77.78", schemes, ""},
		{"16-i-after-o.txt", "80.00", "2/2/2 " + all, half},
		{"17-type-change.txt", "", "2/3/1 33.33/50.00/40.00", "2/2/1 50.00/50.00/50.00"},
		{"18-unclosed-bioes.txt", "", "2/2/2 " + all, half},
		{"19-hyphen-types.txt", "85.71", "3/3/2 66.67/66.67/66.67", ""},
		{"20-pos-tags.txt", "87.50", "8/8/7 87.50/87.50/87.50", ""},
		{"21-no-entities.txt", "100.00", "0/0/0 0.00/0.00/0.00", ""},
	} {
		r := scoreCase(t, c.name, Options{}).Report()
		require.Equal(t, c.lenient, brief(r.Counts), c.name)
		if c.accuracy != "" {
			require.Equal(t, c.accuracy, percent(r.Accuracy), c.name)
		}
		if c.strict == "" {
			c.strict = c.lenient
		}
		require.Equal(t, c.strict, brief(scoreCase(t, c.name, Options{Strict: true}).Report().Counts), c.name)
		require.True(t, json.Valid([]byte(written(t, r.WriteJSON))), c.name)
	}
	require.Equal(t, []string{"ARGM-LOC", "LOC", "creative-work", "人名"}, scoreCase(t, "19-hyphen-types.txt", Options{}).Report().labels())
	require.Subset(t, scoreCase(t, "20-pos-tags.txt", Options{}).Report().labels(), []string{"-LRB-", "-RRB-", ":"})
}

// The file holds the answers of seqeval 1.2.2 on random sequences.
func TestAgreesWithSeqeval(t *testing.T) {
	file, err := os.ReadFile("testdata/seqeval.jsonl")
	require.NoError(t, err)
	for line := range strings.Lines(string(file)) {
		var c struct {
			Strict                bool
			Gold, Predicted       []string
			Precision, Recall, F1 float64
		}
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		s := New(Options{Strict: c.Strict})
		for i := range c.Gold {
			require.NoError(t, s.Add(nil, strings.Fields(c.Gold[i]), strings.Fields(c.Predicted[i])))
		}
		r := s.Report()
		require.InDeltaSlice(t, []float64{c.Precision, c.Recall, c.F1}, []float64{r.Precision, r.Recall, r.F1}, 1e-12, line)
	}
}

func TestConllevalLayout(t *testing.T) {
	require.Equal(t, `processed 9 tokens with 4 phrases; found: 4 phrases; correct: 3.
accuracy:  88.89%; precision:  75.00%; recall:  75.00%; FB1:  75.00
              LOC: precision: 100.00%; recall:  50.00%; FB1:  66.67  1
              ORG: precision:   0.00%; recall:   0.00%; FB1:   0.00  1
              PER: precision: 100.00%; recall: 100.00%; FB1: 100.00  2
`, written(t, scoreCase(t, "01-base.txt", Options{}).Report().WriteConlleval))
	require.Contains(t, written(t, scoreCase(t, "19-hyphen-types.txt", Options{}).Report().WriteConlleval), "\n           人名: ")
	require.Equal(t, "processed 0 tokens with 0 phrases; found: 0 phrases; correct: 0.\n", written(t, New(Options{}).Report().WriteConlleval))

	marked := scoreCase(t, "10-docstart.txt", Options{})
	marked.AddMarkers(2)
	require.Contains(t, written(t, marked.Report().WriteConlleval), "6 tokens with 2 phrases; found: 1 phrases; correct: 1.\naccuracy:  83.33%")
}

func TestOptions(t *testing.T) {
	s := New(Options{Ignore: []string{"MISC"}, Known: func(word string) bool { return word == "a" }})
	require.NoError(t, s.Add([]string{"a", "b", "c"}, []string{"B-é", "B-MISC", "O"}, []string{"B-e\u0301", "O", "B-X"}))
	r := s.Report()
	require.Equal(t, "1/2/1 50.00/100.00/66.67", brief(r.Counts))
	require.Equal(t, []Share{{1, 1, 1}, {2, 1, 0.5}}, []Share{*r.Known, *r.Unknown})
	require.Equal(t, []Confusion{{"O", "B-X", 1}}, r.Confusions)
	require.Error(t, s.Add(nil, []string{"O"}, nil))
}

// oneWordSentences scores n sentences, of which those from first up to end are wrong.
func oneWordSentences(t *testing.T, n, first, end int) *Report {
	s := New(Options{})
	for i := range n {
		got := "NN"
		if first <= i && i < end {
			got = "VB"
		}
		require.NoError(t, s.Add(nil, []string{"NN"}, []string{got}))
	}
	return s.Report()
}

func interval(t *testing.T, r *Report) Interval {
	t.Helper()
	i, err := Bootstrap(r)
	require.NoError(t, err)
	return *i
}

func TestIntervalMatchesTheBinomial(t *testing.T) {
	s := oneWordSentences(t, 1000, 0, 200)
	half := 1.96 * math.Sqrt(0.8*0.2/1000)
	require.InDelta(t, 0.8-half, interval(t, s).Low, 0.004)
	require.InDelta(t, 0.8+half, interval(t, s).High, 0.004)
	require.Equal(t, interval(t, s), interval(t, s))
}

func TestCompareMatchesTheSignTest(t *testing.T) {
	// Two losses against eight wins: p = 2·(1 + 10 + 45) / 2¹⁰.
	a, b := oneWordSentences(t, 50, 0, 2), oneWordSentences(t, 50, 2, 10)
	c, err := Compare(a, b)
	require.NoError(t, err)
	require.InDelta(t, 112.0/1024, c.P, 0.01)
	require.InDelta(t, 6.0/50, c.Difference, 1e-12)

	c, err = Compare(a, a)
	require.NoError(t, err)
	require.Equal(t, 1.0, c.P)
	_, err = Compare(a, oneWordSentences(t, 49, 0, 0))
	require.Error(t, err)
}

func TestUsersTextStaysText(t *testing.T) {
	s := New(Options{})
	require.NoError(t, s.Add([]string{"<script>"}, []string{`B-"><img>`}, []string{"B-\x1b[2J"}))
	page := written(t, s.Report().WriteHTML)
	require.Contains(t, page, "<mark>&lt;script&gt;")
	require.NotContains(t, page, "<script")
	require.NotContains(t, page, "<img")
	require.NotContains(t, written(t, s.Report().WriteTable), "\x1b")
}

func TestAlignAgreesWithTheUDScorer(t *testing.T) {
	r, err := Align(readCase(t, "31-gold.conllu"), readCase(t, "31-system.conllu"), []string{"upos", "xpos"}, Options{})
	require.NoError(t, err)
	require.Equal(t, "4/7/2 28.57/50.00/36.36", brief(r.Alignment.Tokens))
	require.Equal(t, "1/1/1 100.00/100.00/100.00", brief(r.Alignment.Sentences))
	require.Equal(t, "5/7/4 57.14/80.00/66.67", brief(r.Alignment.Words))
	require.Len(t, r.Alignment.Layers, 2)
	for _, layer := range r.Alignment.Layers {
		require.Equal(t, "5/7/3 42.86/60.00/50.00", brief(layer.Counts))
		require.Equal(t, 0.75, layer.Accuracy)
	}
}

func TestAlignComparesEntitiesByCharacters(t *testing.T) {
	sentence := func(words, labels string, tokens ...corpus.Token) *corpus.Sentence {
		return corpus.NewSentence(strings.Fields(words), tokens, corpus.Layer{Name: "ner", Labels: strings.Fields(labels)})
	}
	gold := []*corpus.Sentence{sentence("Zoë 's Port - Osk Fenby", "B-PER O B-LOC I-LOC I-LOC B-LOC")}
	system := []*corpus.Sentence{
		sentence("Zoe\u0308 's", "B-PER O", corpus.Token{Form: "Zoe\u0308's", End: 2}),
		sentence("Port-Osk Fen by", "B-LOC B-LOC O"),
	}
	r, err := Align(gold, system, []string{"ner"}, Options{})
	require.NoError(t, err)
	require.Equal(t, "3/3/2 66.67/66.67/66.67", brief(r.Counts))
	require.Equal(t, 2, r.Alignment.Words.Correct)

	_, err = Align(gold, system[:1], nil, Options{})
	require.ErrorContains(t, err, `the gold text has "Port-OskFenby" where the predicted text has ended`)
}
