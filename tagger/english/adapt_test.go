package english

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func TestANewTypeLeavesOtherNamesAlone(t *testing.T) {
	gold := readShared(t, "uner-ewt/dev.iob2.gz")
	tickets, err := corpus.ReadFile("../../docs/examples/tickets.jsonl", corpus.Options{Tokenize: tokenize.Sentences})
	require.NoError(t, err)
	adapted, err := tagger.Train(t.Context(), tickets, tagger.TrainOptions{Adapt: Tagger()})
	require.NoError(t, err)
	f1 := func(model *tagger.Tagger) float64 {
		e, err := model.Evaluate(t.Context(), gold, tagger.EvalOptions{})
		require.NoError(t, err)
		return e.Report.F1
	}
	assert.InDelta(t, f1(Tagger()), f1(adapted), 0.02)
}
