package english

import (
	"compress/gzip"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/tagger"
)

// BenchmarkWikipedia is for profiles. Each round starts with empty caches.
func BenchmarkWikipedia(b *testing.B) {
	file, err := os.Open(shared.Path(b, "data/text/enwiki-2021.txt.gz"))
	require.NoError(b, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(b, err)
	text, err := io.ReadAll(io.LimitReader(unzipped, 10e6))
	require.NoError(b, err)

	var buffer tagger.Buffer
	source, tokens := tagger.Source{Text: string(text)}, 0
	for b.Loop() {
		t, err := Load()
		require.NoError(b, err)
		for window, err := range source.Windows(corpus.Bytes) {
			require.NoError(b, err)
			sentences, err := t.TagWindow(&buffer, &window)
			require.NoError(b, err)
			for _, s := range sentences {
				tokens += len(s.Tokens)
			}
		}
	}
	b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
}
