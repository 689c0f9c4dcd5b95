package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/csvrows"
)

// describe gives for each record its line, text and input, or its fault.
func describe(records iter.Seq2[Record, error]) []string {
	var lines []string
	for r, err := range records {
		if err != nil {
			return append(lines, "end: "+err.Error())
		}
		source, err := r.Source()
		if err != nil {
			lines = append(lines, err.Error())
			continue
		}
		lines = append(lines, fmt.Sprintf("%d %s %s", r.Line, source.Text, source.Input))
	}
	return lines
}

func assertStarts(t *testing.T, want, got []string) {
	t.Helper()
	require.Len(t, got, len(want), "%q", got)
	for i := range want {
		assert.True(t, strings.HasPrefix(got[i], want[i]), "got %q, want %q", got[i], want[i])
	}
}

func TestJSONLinesGoOnAfterABadRecord(t *testing.T) {
	const file = "\ufeff" + `{"id": 1e400, "a": {"b": "Zo\u00eb", "c": [1, 2]}}

{"a.b": "flat", "a": {"b": "nested"}}
{"a": {"b": null}}
{"a": {"c": 1}, "d": 2}
{"a": {"b": 3}}
{"a":
` + "\xff\n" + `{"a": {"b": "last"}}`
	assertStarts(t, []string{
		`1 Zoë {"id":1e400,"a":{"c":[1, 2]}}`,
		`3 flat {"a":{"b": "nested"}}`,
		`4  {"a":{}}`,
		`f:5: the record has no field "a.b"; name one of ["a.c" "d"]`,
		`f:6: the field "a.b" is not a string`,
		`f:7: this is not a JSON object`,
		`f:8: invalid UTF-8`,
		`9 last {"a":{}}`,
	}, describe(JSONLines(strings.NewReader(file), Options{Field: "a.b", File: "f"})))
}

func TestJSONArray(t *testing.T) {
	for file, want := range map[string][]string{
		"\ufeff[\n {\"text\": \"a\",\n  \"id\": [1,\n2]},\n 7, {\"text\": \"b\"}\n]\n": {`2 a {"id":[1,2]}`, "f:5: this is not a JSON object", "5 b {}"},
		"{\n\"text\": \"a\"}\n{\"text\": \"b\"}":                                       {"1 a {}", "3 b {}"},
		`[{"text": "a"}`:                                                               {"1 a {}", "end: f:1: the JSON is cut short"},
		`[] ]`:                                                                         {"end: f:1: "},
		"":                                                                             {},
	} {
		assertStarts(t, want, describe(JSONArray(strings.NewReader(file), Options{File: "f"})))
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for file, want := range map[string][]string{
		"id,text\n1,\"a, \"\"b\"\"\n\nc\"\n\n2,\n":  {"2 a, \"b\"\n\nc {\"id\":\"1\"}", `6  {"id":"2"}`},
		"\ufeffReport\r\n\r\nid; Text ;\r\n1;a, b;": {`4 a, b {"id":"1"}`},
		"text\tid\tid\t\nsaid \"no\"\t1\t2\t3\n":    {`2 said "no" {"id":"1","id_2":"2","3":"3"}`},
		"id,text\n1,a,b\n2\n3,\xff\n4,c\n":          {"f:2: got 3 cells, want 2", "f:3: got 1 cell", "f:4: invalid UTF-8", "5 c"},
		"id,text\n":                                 {},
		"":                                          {},
	} {
		table, err := NewTable(strings.NewReader(file), Options{File: "f"})
		require.NoError(t, err, file)
		assertStarts(t, want, describe(table.Rows()))
	}
}

func TestSeparatorOfATableWithoutHeadings(t *testing.T) {
	for file, want := range map[string]string{"1,a\tb\n": "a\tb", "1;a, b, c\n": "a, b, c", "1\ta, b; c\n": "a, b; c", "1, a\n": " a"} {
		table, err := NewTable(strings.NewReader(file), Options{File: "f.csv", Field: "1", NoHeader: true})
		require.NoError(t, err)
		assert.Equal(t, []string{"1 " + want + ` {"0":"1"}`}, describe(table.Rows()))
	}
}

func TestMissingColumnListsTheHeadings(t *testing.T) {
	_, err := NewTable(strings.NewReader("Title\nid,body\n1,a\n"), Options{File: "f"})
	require.ErrorContains(t, err, `f: no column is headed "text"; name one of ["id" "body"]`)
}

func FuzzTableGivesEachCell(f *testing.F) {
	f.Add("a", "b, \"c\"", false)
	f.Add("a\nb", "", true)
	f.Fuzz(func(t *testing.T, other, text string, noHeader bool) {
		if all := other + " " + text; !utf8.ValidString(all) || strings.ContainsAny(all, "\r\x00\ufeff") {
			return
		}
		file, o := [][]string{{"other", "text"}, {other, text}}, Options{}
		if noHeader {
			file[0], o = []string{"x", "y"}, Options{Field: "1", NoHeader: true}
		}
		table, err := NewTable(bytes.NewReader(csvrows.AppendRows(nil, file, ',')), o)
		require.NoError(t, err)
		var last Record
		for last, err = range table.Rows() {
			require.NoError(t, err)
		}
		source, err := last.Source()
		require.NoError(t, err)
		require.Equal(t, text, source.Text)
		require.True(t, json.Valid(source.Input))
	})
}
