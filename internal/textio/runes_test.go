package textio

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

func TestCharactersMayArriveInParts(t *testing.T) {
	for text, want := range map[string]struct {
		shown  string
		faults int
	}{
		"Zoë\t🚣\n\x1b[2J\u009b": {"Zoë\t🚣\n" + `\x1b[2J\u009b`, 0},
		"Zo\xeb \xff":           {`Zo\xeb \xff`, 1},
	} {
		var shown strings.Builder
		faults := 0
		_, err := io.Copy(Terminal(&shown), WatchUTF8(iotest.OneByteReader(strings.NewReader(text)), func() { faults++ }))
		require.NoError(t, err)
		require.Equal(t, want.shown, shown.String())
		require.Equal(t, want.faults, faults)
	}
}
