package corpus_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

func TestDocumentsFollowMarksFilesAndTheLimit(t *testing.T) {
	sentence := func(file string, opens bool, words int) *corpus.Sentence {
		return &corpus.Sentence{Columns: [][]string{make([]string, words)}, File: file, NewDocument: opens}
	}
	sentences := []*corpus.Sentence{
		sentence("a", false, 1),
		sentence("a", false, 1),
		sentence("a", true, 1), sentence("a", false, 1), sentence("a", false, 1),
		sentence("a", true, 7000), sentence("a", false, 7000),
		sentence("a", false, 1), sentence("a", false, 1),
		sentence("b", false, 1),
		sentence("b", true, 1),
	}
	var sizes []int
	for document := range corpus.Documents(slices.Values(sentences)) {
		sizes = append(sizes, len(document))
	}
	require.Equal(t, []int{1, 1, 3, 2, 2, 1, 1}, sizes)
}
