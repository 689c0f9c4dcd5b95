package display

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"<script>", `"\`, "\x1b[2J\u009b", "a\u2028\n\x00", "\xff\xc3", "Zoë 🚣"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := func(text string) *tagger.Sentence {
			return &tagger.Sentence{
				Tokens:   []tagger.Token{{Text: text, Labels: []string{"x" + text + "x"}}}, // never a label of a span
				Entities: []tagger.Entity{{Type: text, EndToken: 1}},
			}
		}
		for _, mark := range []string{"<", ">", `"`} {
			require.Equal(t, strings.Count(string(HTML(nil, s("plain"))), mark), strings.Count(string(HTML(nil, s(text))), mark))
		}
		line := strings.TrimSuffix(string(Pretty(nil, s(text), false, false)), "\n")
		require.False(t, strings.ContainsFunc(line, unicode.IsControl), "%q", line)
	})
}
