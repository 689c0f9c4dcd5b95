package features

import (
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/cases"
)

func TestLowerIsCaseFolding(t *testing.T) {
	fold := cases.Fold()
	for r := range rune(0xa000) {
		if s := "É" + string(r); lower(s) != fold.String(s) {
			t.Errorf("%U", r)
		}
	}
}

func TestBatchesGiveWhatSingleWordsDo(t *testing.T) {
	words := []string{"", "a", "Z", "McCoy", "o'NEIL", "3Com", "@[`{", "Éa", "straße"}
	for _, name := range []string{"lower", "capitalize"} {
		node, err := functions[name].bind(nil, nil)
		require.NoError(t, err)
		values := make([]string, len(words))
		node.Strings(values, words)
		for i, word := range words {
			require.Equal(t, node.String(word), values[i])
		}
	}
}

func TestShortCutsAgreeWithTheTables(t *testing.T) {
	for r := range rune(0x10000) {
		s := "a" + string(r)
		require.Equal(t, typography.Replace(s), straighten(s))
		if isIdeographic(string(r)) {
			require.True(t, unicode.Is(unicode.Lo, r) && unicode.SimpleFold(r) == r, "%q has no case", r)
		}
	}
}
