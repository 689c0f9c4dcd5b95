package corpus

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTasksAreReadBackAsTheyWereWritten(t *testing.T) {
	words, labels := strings.Fields("😀 Zoë Pell left <b> Quenby"), strings.Fields("O B-PER I-PER O O B-LOC")
	for name, tool := range map[string]struct {
		write   func(io.Writer, []*Sentence) error
		offsets string
	}{
		"doccano.jsonl": {WriteDoccano, `[3,11,"PER"]`},
		"tasks.json":    {WriteLabelStudio, `"start":2,"end":10,"text":"Zoë Pell"`},
	} {
		var file strings.Builder
		require.NoError(t, tool.write(&file, []*Sentence{NewSentence(words, nil, Layer{Name: "ner", Labels: labels})}))
		require.Contains(t, file.String(), tool.offsets)
		read, err := collect(NewReader(strings.NewReader(file.String()), name, Options{Tokenize: tokenize}).All())
		require.NoError(t, err)
		require.Len(t, read, 1)
		_, spans, err := read[0].taskSpans(Runes)
		require.NoError(t, err)
		require.Equal(t, []taskSpan{{2, 10, "Zoë Pell", [1]string{"PER"}}, {20, 26, "Quenby", [1]string{"LOC"}}}, spans)

		require.ErrorIs(t, tool.write(io.Discard, []*Sentence{NewSentence(words[:1], nil, Layer{Name: "upos", Labels: []string{"SYM"}})}), ErrStrayLabel)
	}
}
