package detect

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
)

// TestAccuracyOnSentences measures the figures in docs/languages.md. Run it with -v.
func TestAccuracyOnSentences(t *testing.T) {
	const shortBytes = 20
	offered := offer(t, ten)
	var meanOfAll, meanOfLonger float64
	for _, l := range offered {
		folder := strings.Replace("ud-"+l.Code(), "ud-en", "ewt", 1)
		sentences, err := corpus.ReadFile(shared.Path(t, "data/"+folder+"/test.conllu.gz"), corpus.Options{})
		require.NoError(t, err)
		var right, longer, longerRight, refused float64
		for _, s := range sentences {
			text := s.Text()
			chosen := Choose(text, offered)
			right += count(chosen == l)
			longer += count(len(text) > shortBytes)
			longerRight += count(chosen == l && len(text) > shortBytes)
			refused += count(!slices.Contains(offered, chosen))
		}
		all := 100 * right / float64(len(sentences))
		t.Logf("%s: %.1f%% of %d, and %.1f%% of those over %d bytes; %v refused", l.Code(), all, len(sentences), 100*longerRight/longer, shortBytes, refused)
		assert.LessOrEqual(t, refused, 1.0, l.Code())
		meanOfAll += all / float64(len(offered))
		meanOfLonger += 100 * longerRight / longer / float64(len(offered))
	}
	t.Logf("mean: %.2f%%, and %.2f%%", meanOfAll, meanOfLonger)
	assert.Greater(t, meanOfLonger, 99.0)
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
