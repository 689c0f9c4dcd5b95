package wordfold

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func TestPlainCharactersNeedNoNormalising(t *testing.T) {
	var plain []rune
	for r := range rune(0x10000) {
		if isPlain(r) {
			plain = append(plain, r)
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, r := range plain {
		word := string([]rune{plain[random.IntN(len(plain))], r})
		require.Equal(t, word, norm.NFC.String(visiblePart(word)))
	}
	require.Equal(t, "café", Normalise("ca\u00adfe\u0301"))
}
