package corpus

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

// A file that arrives byte by byte never has a whole sentence in the buffer.
func TestPlainSentencesAreReadAsLineByLine(t *testing.T) {
	oddities := []string{
		"\n", "\r", "\r\n", " ", "\t", "\f", "\x00", "\x1a", "\xff", "\ufeff", "é", "#", "x",
		"# a = b\n", "-DOCSTART- O\n", "word tag\n",
	}
	readAll := func(file io.Reader) (sentences []*Sentence, warnings []string, err error) {
		warn := func(e *ParseError) { warnings = append(warnings, e.Error()) }
		sentences, err = NewReader(file, "f", Options{Format: CoNLL, SkipBad: true, Warn: warn}).ReadAll()
		return sentences, warnings, err
	}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		file := strings.Repeat([]string{"Osk B-PER\nran O\n\n", "a\tDT\tO\n\n", "a\nb\n\n"}[seed%3], 6)
		for range random.IntN(4) {
			at := random.IntN(len(file) + 1)
			file = file[:at] + oddities[random.IntN(len(oddities))] + file[at:]
		}
		want, wantWarnings, wantErr := readAll(iotest.OneByteReader(strings.NewReader(file)))
		got, warnings, err := readAll(strings.NewReader(file))
		require.Equal(t, []any{want, wantWarnings, wantErr}, []any{got, warnings, err}, "%q", file)
	}
}
