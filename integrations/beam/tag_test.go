package tagbeam

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/passert"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/ptest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
)

func TestMain(m *testing.M) { os.Exit(ptest.MainRetWithDefault(m, "prism")) }

func goRun(t *testing.T, input string, args ...string) string {
	var messages strings.Builder
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"run"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &messages
	out, err := cmd.Output()
	require.NoError(t, err, messages.String())
	return string(out)
}

func command(t *testing.T, input string, flags ...string) string {
	return goRun(t, input, append([]string{"-C", "../..", "./cmd/chaintag", "tag", "--to", "documents"}, flags...)...)
}

func TestPipelineGivesTheCommandsOutput(t *testing.T) {
	const files, perFile = 4, 250
	const polish = `{"body": "Wczoraj pani Małgorzata Wiśniewska pojechała do Krakowa i rozmawiała z dyrektorem banku."}`
	dir := t.TempDir()
	var all strings.Builder
	for f := range files {
		var good strings.Builder
		good.WriteString(`{"body": "Sie wohnt seit gestern mit ihrer Mutter in Berlin."}` + "\n")
		for i := range perFile - 1 {
			fmt.Fprintf(&good, `{"id": "%d-%d", "body": "Susan Miller sold %d crêpes 🥞 in Chicago.\n\nShe left."}`+"\r\n", f, i, i)
		}
		all.WriteString(good.String())
		name, content := fmt.Sprint(f, ".in"), []byte("\ufeff"+good.String()+polish+"\n\noops\n{\"body\": \"caf\xe9\"}\n")
		if f%2 == 1 {
			content = compressed(t, content)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+[]string{"", ".gz", "[1]", ""}[f]), content, 0o600))
	}
	output, bad := filepath.Join(dir, "documents"), filepath.Join(dir, "bad")
	counters := goRun(t, "", "./cmd/tagfiles", "--input", filepath.Join(dir, "*.in*"), "--output", output, "--bad", bad, "--field", "body", "--layers", "ner,lemma")
	assert.Subset(t, strings.Split(counters, "\n"), []string{
		fmt.Sprint("records ", files*(perFile+3)), fmt.Sprint("documents ", files*perFile), fmt.Sprint("bad_records ", 3*files), "model_loads 1",
	})

	got, err := os.ReadFile(output)
	require.NoError(t, err)
	want := command(t, all.String(), "--from", "jsonl", "--field", "body", "--layers", "ner,lemma")
	assert.Equal(t, slices.Sorted(strings.Lines(want)), slices.Sorted(strings.Lines(string(got))))
	rejected, err := os.ReadFile(bad)
	require.NoError(t, err)
	assert.Equal(t, files, strings.Count(string(rejected), `on each line","record":"oops"}`))
	assert.Equal(t, files, strings.Count(string(rejected), "not UTF-8"))
	assert.Equal(t, files, strings.Count(string(rejected), "Polish"))

	require.NoError(t, os.WriteFile(filepath.Join(dir, "good"), []byte(`{"text": "Hi."}`), 0o600))
	goRun(t, "", "./cmd/tagfiles", "--input", filepath.Join(dir, "good"), "--output", output, "--bad", bad)
	rejected, err = os.ReadFile(bad)
	require.NoError(t, err)
	assert.Empty(t, rejected, "those of the earlier run are left")
}

func compressed(t *testing.T, content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(content)
	require.NoError(t, errors.Join(err, w.Close()))
	return packed.Bytes()
}

func TestLostRecordsFailThePipeline(t *testing.T) {
	dir := t.TempDir()
	whole := compressed(t, bytes.Repeat([]byte("{}\n"), 1000))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "cut.gz"), whole[:len(whole)-10], 0o600))
	for cause, build := range map[string]func(beam.Scope){
		"no files matching":                 func(s beam.Scope) { ReadRecords(s, filepath.Join(dir, "*.jsonl")) },
		"cut short":                         func(s beam.Scope) { ReadRecords(s, filepath.Join(dir, "*.gz")) },
		"3 records went in, but 2 came out": func(s beam.Scope) { CheckCounts(s, beam.Create(s, 1, 2, 3), beam.Create(s, 1), beam.Create(s, "2")) },
		"1 records went in, but 0 came out": func(s beam.Scope) { CheckCounts(s, beam.Create(s, 1), beam.CreateList(s, []string{})) },
	} {
		pipeline, s := beam.NewPipelineWithRoot()
		build(s)
		assert.ErrorContains(t, ptest.Run(pipeline), cause)
	}
}

func TestTextWithAModelFile(t *testing.T) {
	const page = "<p>😀 Osk <b>rows</b> home."
	model, err := filepath.Abs("../../tagger/testdata/version1.model")
	require.NoError(t, err)
	want := command(t, page, "-m", model, "--from", "html", "--offsets", "utf16", "--omit", "text")

	pipeline, s := beam.NewPipelineWithRoot()
	o := Options{Model: model, From: "html", Offsets: "utf16", Omit: tagger.Omit{Text: true}}
	documents, bad := TagText(s, o, beam.Create(s, page, "caf\xe9"))
	passert.Equals(s, documents, strings.TrimSpace(want))
	passert.Count(s, bad, "bad", 1)
	ptest.RunAndValidate(t, pipeline)
}

func TestWrongOptionsFailThePipeline(t *testing.T) {
	RegisterModel("english", english.Tagger)
	for cause, o := range map[string]Options{
		"RegisterModel":   {Model: "klingon"},
		`no layer "deps"`: {Model: "english", Layers: []string{"deps"}},
		"Options.From":    {Model: "english", From: "pdf"},
	} {
		pipeline, s := beam.NewPipelineWithRoot()
		TagText(s, o, beam.Create(s, "Hi."))
		assert.ErrorContains(t, ptest.Run(pipeline), cause)
	}
}
