package tagger_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

// The answers have six decimals, and sums of float32 differ a little between processors.
const storedTolerance = 2e-5

func storedText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "stored", name))
	require.NoError(t, err)
	return string(data)
}

func TestStoredModelsGiveTheirRecordedAnswers(t *testing.T) {
	for _, name := range strings.Fields(`
		v1-plain v1-functions v1-crfpp v1-joint v1-words v1-gazetteers v1-tokenizer
		v2-plain v2-functions v2-crfpp v2-joint v2-words v2-gazetteers v2-tokenizer
		v2-documents v2-patterns v2-lemmas v2-adapted
		v3-plain v3-functions v3-crfpp v3-joint v3-words v3-gazetteers v3-tokenizer
		v3-documents v3-patterns v3-lemmas v3-adapted v3-repeats v3-candidates`) {
		t.Run(name, func(t *testing.T) {
			stored, err := tagger.Load(filepath.Join("testdata", "stored", name+".model"))
			require.NoError(t, err)
			requireAnswers(t, stored, storedText(t, name+".answers"))

			path := filepath.Join(t.TempDir(), "again.model")
			require.NoError(t, stored.Save(path))
			again, err := tagger.Load(path)
			require.NoError(t, err)
			requireAnswers(t, again, storedText(t, name+".answers"))
		})
	}
}

func requireAnswers(t *testing.T, stored *tagger.Tagger, answers string) {
	t.Helper()
	all, err := stored.With(tagger.Options{Layers: []string{"all"}})
	require.NoError(t, err)
	document, err := all.TagDocument(t.Context(), tagger.Source{Text: storedText(t, "text.txt")})
	require.NoError(t, err)

	entities, labels, _ := strings.Cut(answers, "\n")
	var want struct{ Entities []tagger.Entity }
	require.NoError(t, json.Unmarshal([]byte(entities), &want))
	require.Len(t, document.Entities, len(want.Entities))
	for i, got := range document.Entities {
		require.InDelta(t, want.Entities[i].Confidence, got.Confidence, storedTolerance, got)
		got.Confidence, got.FirstToken, got.EndToken = want.Entities[i].Confidence, 0, 0
		got.Name, got.Value = want.Entities[i].Name, want.Entities[i].Value // which are not the model's
		require.Equal(t, want.Entities[i], got)
	}

	var unlabelled []*corpus.Sentence
	for _, s := range document.Sentences {
		unlabelled = append(unlabelled, corpus.NewSentence(s.Corpus().Words(), nil))
	}
	blocks := strings.Split(strings.TrimSpace(labels), "\n\n")
	require.Len(t, blocks, len(all.Layers())*len(document.Sentences))
	for l, layer := range all.Layers() {
		one, err := all.With(tagger.Options{Layers: []string{layer}})
		require.NoError(t, err)
		analyses, err := one.AnalyseDocument(unlabelled, layer)
		require.NoError(t, err)
		for i, s := range one.Tag(document.Text) {
			requireLabels(t, blocks[l*len(analyses)+i], s.Tokens, layer, analyses[i])
		}
	}
}

// requireLabels checks a sentence against lines of the form "word<tab>label/probability".
func requireLabels(t *testing.T, block string, tokens []tagger.Token, layer string, analysis *tagger.Analysis) {
	t.Helper()
	lines := strings.Split(block, "\n")
	require.Len(t, tokens, len(lines), block)
	for i, line := range lines {
		slash, label := strings.LastIndex(line, "/"), tokens[i].Label(layer)
		require.Equal(t, line[:slash], tokens[i].Text+"\t"+label, layer)
		want, err := strconv.ParseFloat(line[slash+1:], 64)
		require.NoError(t, err)
		got := analysis.Marginals(i)[slices.Index(analysis.Labels(), label)]
		require.InDelta(t, want, got, storedTolerance, "%s in %s", line, layer)
	}
}

func TestStoredLayerStaysOnRequest(t *testing.T) {
	stored, err := tagger.Load("testdata/stored/v2-patterns.model")
	require.NoError(t, err)
	require.Equal(t, []string{"ner"}, stored.Layers())
}

func TestStoredWordTablesKeepTheirVectors(t *testing.T) {
	for _, version := range []string{"v1", "v2", "v3"} {
		table, err := features.LoadWordTable(filepath.Join("testdata", "stored", version+".words"), "")
		require.NoError(t, err)
		var vectors strings.Builder
		require.NoError(t, table.WriteWord2Vec(&vectors))
		require.Equal(t, storedText(t, version+".vec"), vectors.String())
	}
}

func TestStoredMapsRestoreTheirFiles(t *testing.T) {
	for kind, syntax := range map[string]tagger.Syntax{"txt": tagger.Verbatim, "eml": tagger.Verbatim, "csv": tagger.CSVCell, "jsonl": tagger.JSONValue} {
		restorer, err := tagger.NewRestorer(strings.NewReader(storedText(t, "v3-"+kind+".map")), kind)
		require.NoError(t, err)
		restore := func(text string) string {
			var restored strings.Builder
			_, err := restorer.Restore(t.Context(), &restored, strings.NewReader(text), syntax)
			require.NoError(t, err)
			return restored.String()
		}
		require.Equal(t, storedText(t, "ticket."+kind), restore(storedText(t, "v3-redacted."+kind)))
		require.Equal(t, "Dear Susan Miller", restore("Dear [PER_1]"), kind)
	}
}

func TestStoredDocumentsAreReadWhole(t *testing.T) {
	for _, name := range []string{"v2.json", "v3.json"} {
		var document tagger.Document
		require.NoError(t, json.Unmarshal([]byte(storedText(t, name)), &document))
		var again strings.Builder
		require.NoError(t, tagger.NewEncoder(&again).Encode(&document))
		require.Equal(t, storedText(t, name), again.String())
	}
}
