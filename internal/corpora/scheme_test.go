package corpora

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/chaintag/chaintag/corpus"
)

func TestNoEdgeIsGuessedBesideAPartialLabel(t *testing.T) {
	for _, c := range []struct {
		scheme       corpus.Scheme
		labels, want string // want is empty for a refusal
	}{
		{corpus.BIOES, "B-PER ? I-PER", ""},
		{corpus.IOB2, "B-PER ? I-PER", ""},
		{corpus.BIOES, "B-PER I-PER|O", ""},
		{corpus.IOB2, "B-PER ? B-LOC", "B-PER ? B-LOC"},
		{corpus.IOB2, "S-PER ? S-LOC", "B-PER ? B-LOC"},
		{corpus.BIOES, "? B-LOC O ?", "? S-LOC O ?"},
	} {
		labels := strings.Fields(c.labels)
		got, err := ConvertScheme(c.scheme, corpus.NewSentence(labels, nil), labels)
		assert.Equal(t, c.want, strings.Join(got, " "), c.labels)
		assert.Equal(t, c.want == "", err != nil, c.labels)
	}
}
