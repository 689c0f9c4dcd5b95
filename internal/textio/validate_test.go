package textio

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestCharactersMayArriveInParts(t *testing.T) {
	var shown strings.Builder
	_, err := io.Copy(Terminal(&shown), iotest.OneByteReader(strings.NewReader("Zoë\t🚣\n\x1b[2J\u009b Zo\xeb .")))
	require.NoError(t, err)
	require.Equal(t, "Zoë\t🚣\n"+`\x1b[2J\u009b Zo\xeb .`, shown.String())
}

func TestValidateNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffZoë\r\n🚣\ufffd": "",
		"Zoë\nRen\xe9e\n":      "f:2: invalid UTF-8",
		"a\r\nb\r\n\xf0\x9f":   "f:3: invalid UTF-8",
		"a\rb\r\xff":           "f:3: invalid UTF-8",
		"Z\x00o\x00":           "f:1: zero byte",
	} {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			got, err := io.ReadAll(Validate(r, "f", ""))
			if want == "" {
				require.NoError(t, err)
				require.Equal(t, text, string(got))
				continue
			}
			require.ErrorContains(t, err, want)
			require.True(t, strings.HasPrefix(text, string(got)))
		}
	}
}

func TestTranscodeTellsHowToWriteBack(t *testing.T) {
	for file, name := range map[string]string{"\xff\xfeZ\x00\xeb\x00": "", "\xfe\xff\x00Z\x00\xeb": "latin1", "Z\x00\xeb\x00": "UTF_16LE", "Z\xeb": "latin-1"} {
		r, e, err := Transcode(strings.NewReader(file), name)
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		require.NoError(t, err)
		require.Equal(t, "Zë", string(text))
		again, err := e.NewEncoder().Bytes(text)
		require.NoError(t, err)
		require.Equal(t, file, string(again))
	}
}

func FuzzValidate(f *testing.F) {
	f.Add("Zoë\r\n\xf0\x9f\x9a\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, atOnce := io.ReadAll(Validate(strings.NewReader(text), "f", ""))
		got, slowly := io.ReadAll(Validate(iotest.OneByteReader(strings.NewReader(text)), "f", ""))
		valid := utf8.ValidString(text) && !strings.Contains(text, "\x00")
		require.Equal(t, valid, atOnce == nil)
		require.Equal(t, valid, slowly == nil && string(got) == text)
	})
}
