package output_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

// redact hides people, e-mail addresses, phones and cards, and leaves out bad records.
func redact(t *testing.T, name string, r io.Reader, o input.Options) (string, error) {
	t.Helper()
	return redactWith(t, tagger.RedactOptions{Types: []string{"PER", "EMAIL", "PHONE", "CARD"}}, name, r, o)
}

func redactWith(t *testing.T, hiding tagger.RedactOptions, name string, r io.Reader, o input.Options) (string, error) {
	t.Helper()
	redactor, err := english.Tagger().NewRedactorWith(hiding)
	require.NoError(t, err)
	var out strings.Builder
	w, err := output.NewWriter(&out, english.Tagger(), output.Options{Format: "redacted", Redactor: redactor, Skip: error.Error})
	require.NoError(t, err)
	o.Need, o.Tagger = w.Need(), english.Tagger()
	f, err := input.Open(r, name, o)
	if err == nil {
		err = w.Write(t.Context(), f)
	}
	return out.String(), err
}

// In these files «a→b» is a in the input, and b in the output.
var change = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

const susan, ann = "«Susan Miller→[PER]»", "«ann@example.org→[EMAIL]»"

var markedFiles = []struct{ name, fields, file string }{
	{"a.jsonl", "", `{"id": 1.0e3, "a": {"b": ["x\u00e9\/ ` + susan + `", null]}, "phone": «2025550143→"[PHONE]"», "at": 1700000000, "x": «4111111111111111→"[CARD]"»}` + "\n\n \n" +
		`{"` + ann + `": {"First Name": "«Zo\u00eb→[PER]»"}, "` + susan + `": true}`},
	{"a.jsonl", "a.b c", `{"a": [{"b": "` + susan + `", "x": "Susan Miller"}], "c": {"d": "` + ann + `"}}` + "\n" +
		"«{\"x\": \"Susan Miller\"}\n→»«{\"c\": \"Susan Miller\n→»«\xff\n→»" + `{"a.b": null}` + "\n"},
	{"a.jsonl", "", `{"tokens": ["«Susan→[PER]»", "«Miller→[PER]»", "flew", "."], "ner": ["B-PER", "I-PER", "O", "O"]}` + "\n"},
	{"a.json", "", "[\n  {\"a\":\n \"" + susan + "\"} ,\"" + ann + "\"\n]\n"},
	{"a.json", "", "{\n\"by\": \"" + ann + "\", \"all\": [{\"a\": \"" + susan + "\"}, {}],\n\"to\": \"" + ann + "\"}"},
	{"a.json", "a", "[\n{\"a\": \"" + susan + "\"},\n«{\"b\": \"Susan Miller\"}→null»]"},
	{"a.csv", "", "For " + susan + ",,\n\nid,phone,Last Note\n1,«2025550143→[PHONE]», \"Say \"\"hi\"\"\nto " + susan + ", now\"\n\n2,,,ask " + ann},
	{"a.csv", "", susan + ";" + ann + "\n" + susan + ";\n"},
	{"a.csv", "", "a,b,c\n«Susan→[PER]»,1\n«Susan→[PER]»,2\n"},
	{"a.csv", "", "email\n" + ann + "\n"},
	{"a.csv", "b C", "Susan Miller\na,b,c\nSusan Miller," + susan + ",\"" + ann + "\"\n«1,2,3,Susan Miller\n→»"},
	{"a.tsv", "", "id\ttext\n1\t\"Ask " + susan + "\n2\t" + ann + " is 6 ft 2\"\n"},
	{"a.tsv", "", "«Susan→[PER]»\tB-PER\n«Miller→[PER]»\tI-PER\nflew\tO\n\nIt\tO\n"},
	{"a.csv", "", "word,tag\n«Susan→[PER]»,B-PER\n\"«Miller→[PER]»\",I-PER\n\",\",O\n"},
	{"a.conll", "", "-DOCSTART- -X- O\n\n# from " + ann + "\n«Susan→[PER]» «susan→[PER]» B-PER\n«Miller→[PER]»  «miller→[PER]» I-PER\nflew fly O\n\n\n"},
	{"a.conllu", "", "# sent_id = 1\n# text = «Susan→[PER]» «Miller→[PER]»'s here.\n" +
		"1\t«Susan→[PER]»\t«Susan→[PER]»\tPROPN\t_\t_\t0\troot\t_\tTranslit=«Suzan→[PER]»|NER=B-PER\n" +
		"2-3\t«Miller→[PER]»'s\t_\t_\t_\t_\t_\t_\t_\t_\n" +
		"2\t«Miller→[PER]»\t_\tPROPN\t_\t_\t1\tflat\t_\t_\n" +
		"3\t's\tbe\tAUX\t_\t_\t1\tcop\t_\t_\n" +
		"4\there\there\tADV\t_\t_\t1\tdep\t_\tSpaceAfter=No|Note=" + ann + "\n" +
		"5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n# by " + ann + "\n"},
	{"a.txt", "", "Zürich.\n" + susan + " flew.\n"},
	{"a.jsonl", "b", `{"a": "[PER_1]", "b": "` + susan + `"}`},
	{"a.json", "", `[{"words": ["«Susan→[PER]»", "«Miller→[PER]»"]}, {"words": ["«Susan→[PER]»", "«Miller→[PER]»", "flew"]}]`},
	{"a.csv", "", "«jsmith→[PER]»,email\n" + susan + ",post\n"},
}

func TestEveryFormatIsRestoredExactly(t *testing.T) {
	for _, c := range markedFiles {
		if strings.Contains(c.file, "→»") || strings.Contains(c.file, "→null»") { // a bad record is left out
			continue
		}
		var originals, restored bytes.Buffer
		file := change.ReplaceAllString(c.file, "$1")
		redacted, err := redactWith(t, tagger.RedactOptions{Replace: tagger.ByNumber, Map: &originals}, c.name, strings.NewReader(file), input.Options{Fields: strings.Fields(c.fields)})
		require.NoError(t, err)
		require.NotEqual(t, file, redacted)
		restorer, err := tagger.NewRestorer(&originals, "map")
		require.NoError(t, err)
		_, err = restorer.Restore(t.Context(), &restored, strings.NewReader(redacted), tagger.Verbatim)
		require.NoError(t, err)
		assert.Equal(t, file, restored.String())
	}
}

func TestRedactionCoversAllAndChangesNothingElse(t *testing.T) {
	for _, c := range markedFiles {
		utf16 := func(s string) string {
			encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
		for variant, save := range map[string]func(string) string{
			"LF":     func(s string) string { return s },
			"CRLF":   func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
			"CR":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
			"UTF-16": utf16,
		} {
			file, want := save(change.ReplaceAllString(c.file, "$1")), save(change.ReplaceAllString(c.file, "$2"))
			got, err := redact(t, c.name, strings.NewReader(file), input.Options{Fields: strings.Fields(c.fields)})
			require.NoError(t, err, "%q", file)
			assert.Equal(t, want, got, variant)
			if !strings.Contains(c.file, "→»") { // a record that is left out may leave the end of its CRLF
				got, err = redact(t, c.name, iotest.OneByteReader(strings.NewReader(file)), input.Options{Fields: strings.Fields(c.fields)})
				require.NoError(t, err)
				assert.Equal(t, want, got, "%s, byte by byte", variant)
			}
		}
	}
}

func TestRedactionKeepsADeclaredCharset(t *testing.T) {
	const page = "<meta charset=latin1><p>Tr\xe8s bien, %s.</p>"
	got, err := redact(t, "a.html", strings.NewReader(fmt.Sprintf(page, "Susan Miller")), input.Options{})
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf(page, "[PER]"), got)
}

func TestRedactionRefusesWhatItCannotCover(t *testing.T) {
	for name, c := range map[string]struct{ fields, file, cause string }{
		"a.csv":      {"b c", "a,b\nSusan Miller,x\n", `no column is headed "c"`},
		"a.json":     {"", `[{"a": "Susan Miller`, "cut short"},
		"a.crfsuite": {"", "B-PER\tw=Susan\n", "cannot be redacted"},
		"a.jsonl":    {"", `"Susan Miller` + strings.Repeat(" ", 16<<20) + "Susan Miller\"\n", "longer than"},
	} {
		got, err := redact(t, name, strings.NewReader(c.file), input.Options{Fields: strings.Fields(c.fields)})
		require.ErrorContains(t, err, c.cause)
		assert.Empty(t, got)
	}
}

// FuzzRedaction checks that an address never comes through, and that JSON stays JSON.
func FuzzRedaction(f *testing.F) {
	names := []string{"a.json", "a.jsonl", "a.csv", "a.tsv", "a.conll", "a.conllu"}
	f.Add(uint8(0), `{"a": [{"words": ["b", 1], "`, `": -1e3}]}`)
	f.Add(uint8(1), "{\"a\": \"\\\"", "\"}\r\r\n")
	f.Add(uint8(2), "a,b\n1,\"x\r\n\"\"", "\",\n")
	f.Add(uint8(3), "a\tb\n\"1\t", "\n2\t\"\n")
	f.Add(uint8(4), "a O\n\n#", "\nb O\n")
	f.Add(uint8(5), "# text = a\n1\ta\t_\t_\t_\t_\t_\t_\t_\tA=", "\n")
	f.Fuzz(func(t *testing.T, kind uint8, before, after string) {
		name, file := names[int(kind)%len(names)], before+" ann@example.org "+after
		got, err := redact(t, name, strings.NewReader(file), input.Options{})
		require.NotContains(t, got, "ann@example.org")
		if err == nil && name == "a.json" && json.Valid([]byte(file)) && utf8.ValidString(file) {
			require.True(t, json.Valid([]byte(got)), got)
		}
	})
}
