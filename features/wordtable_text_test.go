package features

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWordCutInsideACharacterIsSkipped(t *testing.T) {
	table, err := LoadWordTable(filepath.Join("testdata", "48-cut-word.vec"), "")
	require.NoError(t, err)
	require.Equal(t, 2, table.Len())
	require.Len(t, table.Warnings(), 1)
	require.ErrorContains(t, table.Warnings()[0], "48-cut-word.vec:4: skipped 1 word cut inside a character")

	table = readTableText(t, "0 the 5\n10 人\xe4\xba 2\n11 cat 1\n")
	require.Equal(t, 2, table.Len())
	require.Len(t, table.Warnings(), 1)

	_, err = ReadWordTable(strings.NewReader("the 1 2\nna\xefve 1 3\n"), "f", "")
	require.ErrorContains(t, err, "f:2: invalid UTF-8")
}
