package score

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func conllevalOf(t *testing.T, words, gold, predicted string) string {
	t.Helper()
	s := New(Options{})
	require.NoError(t, s.Add(strings.Fields(words), strings.Fields(gold), strings.Fields(predicted)))
	return written(t, s.Report().WriteConlleval)
}

func TestConllevalOnAnyLabels(t *testing.T) {
	for _, c := range []struct{ name, words, gold, predicted, want string }{
		{"stray label", "a b c d", "B-X I-X 0 B-Y", "B-X I-X O B-Y", "4 tokens with 3 phrases; found: 2 phrases; correct: 2.\naccuracy:  75.00%"},
		{"boundary", "a -X- c", "I-X I-X I-X", "I-X O I-X", "2 tokens with 2 phrases; found: 2 phrases; correct: 2.\naccuracy: 100.00%"},
		{"boundary in every column", "a -X- c", "B -X- I", "B -X- O", "2 tokens with 2 phrases; found: 1 phrases; correct: 1.\naccuracy:  50.00%"},
		{"unknown prefix", "a b c d", "B-X M-X E-X O", "B-X E-X O O", "4 tokens with 1 phrases; found: 1 phrases; correct: 0."},
		{"brackets", "a b c", "[-X [-X B-Y", "[-X O B-Y", "3 tokens with 3 phrases; found: 2 phrases; correct: 2."},
		{"full stop", "a b", "B-X .-Y", "B-X O", "2 tokens with 1 phrases; found: 1 phrases; correct: 1."},
		{"no spans, as with -r", "a b c", "NN NN VB", "NN VB VB", "3 tokens with 3 phrases; found: 3 phrases; correct: 2."},
	} {
		require.Contains(t, conllevalOf(t, c.words, c.gold, c.predicted), "processed "+c.want, c.name)
	}
	for _, name := range []string{"15-bioes.txt", "15-bilou.txt"} {
		require.Contains(t, written(t, scoreCase(t, name, Options{}).Report().WriteConlleval), "77.78%; precision: 100.00%; recall: 100.00%; FB1: 100.00", name)
		require.Contains(t, written(t, scoreCase(t, name, Options{Strict: true}).Report().WriteConlleval), "FB1:  57.14", name)
	}
}

func TestConllevalCountsLenientSpansInIOB(t *testing.T) {
	random, labels := rand.New(rand.NewPCG(1, 1)), strings.Fields("O B-A I-A B-x-y I-x-y")
	draw := func() (sentence []string) {
		for range 8 {
			sentence = append(sentence, labels[random.IntN(len(labels))])
		}
		return sentence
	}
	for range 200 {
		s := New(Options{})
		for range 3 {
			require.NoError(t, s.Add(nil, draw(), draw()))
		}
		require.Equal(t, s.Report().Labels, s.conlleval().Labels)
	}
}

func TestReportIgnoresLaterSentences(t *testing.T) {
	s := scoreCase(t, "01-base.txt", Options{})
	r := s.Report()
	before := written(t, r.WriteConlleval)
	require.NoError(t, s.Add(nil, []string{"B-NEW"}, []string{"O"}))
	require.Equal(t, before, written(t, r.WriteConlleval))
}
