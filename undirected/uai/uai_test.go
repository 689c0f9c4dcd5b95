package uai_test

import (
	"context"
	"errors"
	"log"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/uai"
)

const small = "MARKOV\n3\n2 3 2\n2\n2 1 0\n1 2\n6\n1 2\n3 4\n5 0\n2\n0.5 1e-1\n"

func readModel(text string) (*undirected.Model, error) {
	return uai.ReadModel(strings.NewReader(text), "m.uai")
}

func TestModelsAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		small,
		strings.Join(strings.Fields(small), " "),
		"\ufeff" + strings.ReplaceAll(small, "\n", "\r\n\r\n"),
		strings.ReplaceAll(small, "\n", " # a comment\r"),
		strings.NewReplacer("MARKOV", "bayes", " ", "\t\u00a0").Replace(small),
	} {
		m, err := readModel(text)
		require.NoError(t, err, "%q", text)
		// Variable 0 is last in its scope, so it changes fastest.
		score, err := m.LogScore([]int{0, 2, 1})
		require.NoError(t, err)
		require.InDelta(t, math.Log(5*0.1), score, 1e-12, "%q", text)
	}
}

func TestMalformedModels(t *testing.T) {
	for text, message := range map[string]string{
		"":                                         "m.uai: the file ends before the word MARKOV or BAYES",
		"2 1 0 2 1":                                `m.uai:1: the file starts with "2"`,
		"MARKOV 33554432 2":                        "ends before the number of states of variable 1",
		"MARKOV 2 33554432 2 0":                    "a model may have 33554432 in all",
		"MARKOV 1 33554432 0":                      "in no factor have over 1048576 states",
		"MARKOV 1\n0":                              `m.uai:2: the number of states of variable 0 is "0"; want a whole number from 1`,
		"MARKOV 1 2 2000000000":                    "ends before the number of variables of factor 0",
		"MARKOV 1 2 1 1 1":                         `a variable of factor 0 is "1"; want a whole number from 0 to 0`,
		"MARKOV 2 2 2 1 2 1 1":                     "factor 0 lists variable 1 twice",
		"MARKOV 2 99999 99999 1 2 0 1":             "factor 0 has more than 268435456 joint states",
		"MARKOV 1 2 1 1 0 3 1 1 1":                 "table 0 has size 3, but its variables have 2 joint states",
		"MARKOV 1 2 1 1 0 2\n1\n-0.7":              `m.uai:3: an entry of table 0 is "-0.7"`,
		"MARKOV 1 2 1 1 0 2 1 0,5":                 `is "0,5"; want a number`,
		"MARKOV 1 2 1 1 0 2 1 nan":                 `is "nan"`,
		"MARKOV 1 2 1 1 0 2 1 1e999":               `is "1e999"`,
		"MARKOV 1 2 1 1 0 2 1 1e-999":              `is "1e-999"`,
		"MARKOV 1 2 1 1 0 2 1 1 \x1b[2J":           `"\x1b[2J" follows the last of the 1 tables`,
		"MARKOV 2 16384 16384 1 2 0 1 268435456 1": "ends before an entry of table 0",
	} {
		_, err := readModel(text)
		require.ErrorContains(t, err, message)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	words := strings.Fields(small)
	for n := range words {
		_, err := readModel(strings.Join(words[:n], "\n"))
		require.ErrorContains(t, err, "is it cut short?")
	}
}

func TestEvidence(t *testing.T) {
	m, err := readModel(small)
	require.NoError(t, err)
	for text, want := range map[string][]undirected.Evidence{
		"0":               {{}},
		"1\n0\n":          {{}},
		"1 1 2":           {{1: 2}},
		"2 1 0 2 1":       {{1: 0, 2: 1}},
		"1\n2 1 0 2 1":    {{1: 0, 2: 1}},
		"2\n1 0 1\n1 1 2": {{0: 1}, {1: 2}},
		// These fit both layouts, and their lines tell which is meant.
		"2\n0\n1 2 1":   {{}, {2: 1}},
		"2\n1 0 0\n0":   {{0: 0}, {}},
		"2\n0 1\n2 1":   {{0: 1, 2: 1}},
		"2\n0 1 2 1":    {{0: 1, 2: 1}},
		"2\n0\n1\n2\n1": {{0: 1, 2: 1}},
	} {
		got, err := uai.ReadEvidence(strings.NewReader(text), "e", m)
		require.NoError(t, err, "%q", text)
		require.Equal(t, want, got, "%q", text)
	}
	for text, message := range map[string]string{
		"":             "e: the file is empty; write 0",
		"2 1 0 2":      "fits neither layout",
		"0 1 1":        "fits neither layout",
		"2000000000":   "fits neither layout",
		"1 0 x":        `is "x"; want a whole number`,
		"1\n3 0":       "e:2: there is no variable 3",
		"1 0 2":        "variable 0 has no state 2; give 0 to 1",
		"2 0 1\n0 0\n": "e:2: variable 0 is given states 1 and 0",
	} {
		_, err := uai.ReadEvidence(strings.NewReader(text), "e", m)
		require.ErrorContains(t, err, message)
	}
}

func TestLayoutsOfAnswers(t *testing.T) {
	var out strings.Builder
	require.NoError(t, errors.Join(
		uai.WritePR(&out, undirected.Partition{LogZ: math.Log(1000)}, undirected.Partition{LogZ: -1e-16}),
		uai.WriteMAR(&out, undirected.Marginals{P: [][]float64{{0.25, 0.75}, {1}}}),
		uai.WriteMAP(&out, undirected.Assignment{States: []int{1, 0}}),
	))
	require.Equal(t, "PR\n2\n3.000000\n0.000000\nMAR\n2 2 0.25 0.75 1 1\nMAP\n2 1 0\n", out.String())
}

func FuzzRead(f *testing.F) {
	f.Add(small, "1 1 2")
	f.Add("BAYES 2 1 2 3 0 1 0 2 0 1 1 4 1 0.5 2 0 1", "2 1 1 0 0")
	f.Add("MARKOV 3 2 2 2 3 2 0 1 2 1 2 2 2 0 4 0 1 1 0 4 1e300 1 1 1e-300 4 1 0 9 1", "0")
	f.Fuzz(func(t *testing.T, model, evidence string) {
		m, err := readModel(model)
		if err != nil {
			return
		}
		sets, err := uai.ReadEvidence(strings.NewReader(evidence), "e", m)
		if err != nil {
			return
		}
		joint := 1.0
		for v := range undirected.Var(m.Len()) {
			joint *= float64(m.States(v))
		}
		if joint > 1e4 {
			return
		}
		want, wantErr := m.LogZ(t.Context(), sets[0], undirected.Options{Method: undirected.Enumeration})
		got, err := m.LogZ(t.Context(), sets[0], undirected.Options{})
		require.Equal(t, wantErr, err)
		require.InDelta(t, want.LogZ, got.LogZ, 1e-8)
	})
}

func Example() {
	m, err := uai.ReadModel(strings.NewReader("MARKOV  2  2 2  1  2 0 1  4  3 1 1 3"), "pair.uai")
	if err != nil {
		log.Fatal(err)
	}
	marginals, err := m.Marginals(context.Background(), undirected.Evidence{0: 1}, undirected.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_ = uai.WriteMAR(os.Stdout, marginals)
	// Output:
	// MAR
	// 2 2 0 1 2 0.25 0.75
}
