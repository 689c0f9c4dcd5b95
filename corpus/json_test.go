package corpus

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
)

const oskRecord = `{"tokens":["Osk"],"tags":["B-PER"]}`

func TestJSONIsStreamed(t *testing.T) {
	for _, start := range []string{"[", "\ufeff" + `{"name":"x","data":[`} {
		file := io.MultiReader(strings.NewReader(start+strings.Repeat("\n"+oskRecord+",", 3)), iotest.ErrReader(io.ErrClosedPipe))
		r := NewReader(file, "f", Options{Format: JSON})
		for line := 2; line <= 4; line++ {
			s, err := r.Read()
			require.NoError(t, err)
			require.Equal(t, line, s.Line)
		}
		_, err := r.Read()
		require.ErrorIs(t, err, io.ErrClosedPipe)
	}
}

func TestJSONLinesMayBeNamedJSON(t *testing.T) {
	for file, want := range map[string]Format{
		oskRecord + "\n" + oskRecord:   JSONL,
		`{"text":"a"}`:                 JSONL,
		"[" + oskRecord + "]":          JSON,
		`{"rows":[` + oskRecord + "]}": JSON,
		"{\n" + oskRecord[1:]:          JSON,
	} {
		got, err := NewReader(strings.NewReader(file), "f.JSON.gz", Options{}).Format()
		require.NoError(t, err)
		require.Equal(t, want, got, file)
	}
}

func TestSplitsInOneFileAreNamed(t *testing.T) {
	var w warnings
	sentences, err := read("f.json", `{"train":[`+oskRecord+`],"test":[`+oskRecord+`]}`, w.options())
	require.NoError(t, err)
	require.Len(t, sentences, 2)
	w.expect(t, `records under "test" are read too`, "")
}

func TestBadJSON(t *testing.T) {
	for file, want := range map[string]string{
		"[" + oskRecord:                               ":1: the JSON is cut short",
		"[" + oskRecord + ",\n{\"text\":":             "the JSON is cut short",
		`{"data":[` + oskRecord + "]":                 ":1: the JSON is cut short",
		"[\n" + oskRecord + ",\n{\n\"text\":'a'}]":    ":4: invalid character",
		"[\n" + oskRecord + ",\n{\"text\":\"\xeb\"}]": ":3: invalid UTF-8",
		"[\n1]":                 ":2: not a JSON object",
		"7":                     ":1: not a JSON object",
		`[{"paragraphs":[]}]`:   "spaCy 2",
		`[{"body":"a","id":1}]`: "among body, id",
		`[{"data":{"a":"b","c":"d"},"annotations":[{"result":[]}]}]`:                      `task has no "text"`,
		`[{"text":"a","tokens":[{"start":0,"end":4}]}]`:                                   "token 1 does not fit",
		`[{"data":{"html":"a"},"annotations":[{"result":[{"type":"hypertextlabels"}]}]}]`: "not spans of plain text",
	} {
		_, err := read("f", file, Options{Format: JSON, Tokenize: tokenize})
		require.ErrorContains(t, err, want, file)
	}
}
