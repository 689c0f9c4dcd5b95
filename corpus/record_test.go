package corpus

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/shared"
)

// warnings collects what a reader warns of, a line for each.
type warnings struct{ strings.Builder }

func (w *warnings) options() Options {
	return Options{Tokenize: tokenize, Warn: func(e *ParseError) { fmt.Fprintln(w, e) }}
}

// expect checks that there is one warning, which has the given text, or else none.
func (w *warnings) expect(t *testing.T, want, name string) {
	t.Helper()
	require.Contains(t, w.String(), want, name)
	require.Equal(t, min(1, len(want)), strings.Count(w.String(), "\n"), "%s: %s", name, w)
}

func TestCasesOfTools(t *testing.T) {
	const tilda, ned, ann = "Tilda/B-PER Voss/I-PER rows/O ./O", "Ned/B-PER Arrow/I-PER walks/O ./O", "Ann/B-PER Lee/I-PER left/"
	for name, want := range map[string]struct{ sentences, warning string }{
		"42-skipped.jsonl":       {"Mira/B-PER Quill/I-PER swims/O ./O | " + ned, "left out 2 records: 1 not annotated, 1 skipped or cancelled"},
		"42-completions.jsonl":   {ned, ""},
		"42-line-break.jsonl":    {ann + "I-PER Paris/O ./O", ""},
		"42-rejected-span.jsonl": {ann + "O Paris/O ./O", "left out 1 rejected span"},
		"42-other-keys.jsonl":    {strings.Repeat("Osk/B-PER left/O | ", 3) + "Osk/B-PER left/O", ""},
		"43-utf16-offsets.jsonl": {"😀😀😀😀/O We/O saw/O Ann/O Lee/B-PER and/O Bob/O go/O", `:1: span 16-19 is read as "Lee", in runes, but is "Ann" in UTF-16`},
		"43-inside-token.jsonl":  {"Valve/O PX-7/B-UNIT -/O North-Temp/B-SENSOR failed/O ./O | See/O Regatta_/O 2031/B-DATE ./I-DATE 05/I-DATE ./I-DATE 06/I-DATE now/O ./O", ""},
		"44-array.json":          {tilda, ""},
		"44-label-studio.json":   {ned, ""},
		"44-wrapped.json":        {tilda, ""},
		"44-spacy-doc.jsonl":     {ann + "O ./O", ""},
		"45-brat.ann":            {"Tilda/B-Person Voss/I-Person rows/O to/O Quenby/B-Place ./O", ""},
	} {
		var w warnings
		sentences, err := ReadFile(casePath(name), w.options())
		require.NoError(t, err, name)
		require.Equal(t, want.sentences, brief(sentences), name)
		w.expect(t, want.warning, name)
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	for name, want := range map[string]string{
		"45-word-tag.txt":    "set Options.Format to wordtag",
		"45-conll2012.conll": "set Options.Format to conll2012",
		"45-brat.txt":        "name the .ann file",
		"46-webanno.tsv":     "WebAnno TSV, which chaintag does not read; export CoNLL 2002",
		"46-pubtator.txt":    "PubTator, which chaintag does not read; convert it to brat",
	} {
		_, err := ReadFile(casePath(name), Options{})
		require.ErrorContains(t, err, want, name)
	}
	for name, want := range map[string]string{
		"44-array.json":        "set Options.Format to json",
		"44-label-studio.json": "set Options.Format to json",
		"44-wrapped.json":      "set Options.Format to json",
		"45-brat.ann":          "name the .ann file",
	} {
		file, err := os.ReadFile(casePath(name))
		require.NoError(t, err)
		_, err = read("-", string(file), Options{Tokenize: tokenize})
		require.ErrorContains(t, err, want, name)
	}
}

const (
	oskSpan   = `{"start":0,"end":3,"text":"Osk","labels":["PER"]}`
	oskResult = `[{"type":"choices","value":{"choices":["good"]}},{"type":"labels","to_name":"text","value":` + oskSpan + `},{"type":"relation"}]`
)

// oddExports all say "Osk/B-PER rows/O", and map to the warning that they get.
var oddExports = map[string]string{
	`{"annotations":[{"result":` + oskResult + `}],"data":{"author":"Ann Lee","review":"Osk rows"},"drafts":[],"predictions":[]}`:       "",
	`{"data":{"text":"Osk rows"},"annotations":[{"result":[]},{"ground_truth":true,"result":` + oskResult + `}]}`:                       "several annotations",
	`{"id":3,"result":` + oskResult + `,"was_cancelled":false,"task":{"data":{"$undefined$":"Osk rows"}}}`:                              "",
	`{"data":{"text":"a"},"predictions":[]} {"data":{"text":"Osk rows"},"annotations":[{"result":` + oskResult + `}]}`:                  "1 not annotated",
	`{"body":"Osk rows","label":[` + oskSpan + `],"annotator":1,"annotation_id":4} {"body":"a","annotation_id":null}`:                   "1 not annotated",
	`{"Comments":[{"text":"sure?"}],"entities":[` + oskSpan + `],"text":"Osk rows"}`:                                                    "",
	`{"text":"Osk rows","names":[[0,3,"PER"]]}`:                                                                                         `spans are taken from "names"`,
	`{"text":"Osk rows","entities":[[0,3,"PER"]],"nested":[[0,8,"X"]]}`:                                                                 `spans under "nested" are not read`,
	`{"text":"Osk rows","label":[[0,4,"PER"],[0,3,"PER"]]} {"text":"Not yet","label":null}`:                                             "1 not annotated",
	`{"text":"Osk rows","label":[{"start":0,"end":3,"labels":["PER","ORG"]}]}`:                                                          "overlaps another",
	`{"text":"Osk\nrows","tokens":[{"text":"Osk"},{"text":"\n"},{"text":"rows"}],"spans":[[0,3,"PER"]],"answer":"accept"}`:              "",
	`{"text":"Osk rows","spans":{"sc":[{"start":0,"end":3,"label":"PER"}]},"tokens":[{"start":0,"end":3},{"start":4,"end":8}]}`:         "",
	`["Osk rows",{"words":["Osk","rows"],"entities":["B-PER","O"]}]`:                                                                    "",
	`{"sentence":["Osk","rows"],"tags":["B-PER","O"]}`:                                                                                  "",
	`{"features":[{"name":"tokens"}],"rows":[{"row_idx":0,"row":{"tokens":["Osk","rows"],"ner_tags":["B-PER","O"]}}],"partial":false}`:  "",
	`{"info":{"by":"me"},"classes":[{"id":1,"name":"PER"}],"annotations":[["Osk rows",{"entities":[[0,3,"PER"]]}],null],"version":1.0}`: "1 not annotated",
	`[] [["Osk rows",{"entities":[[0,3,"PER"]]}]]`:                                                                                      "",
	`{"tokens":[{"text":"Osk","start":0,"end":3,"labels":{"ner":"B-PER"}},{"text":"rows","labels":{"ner":"O"}}],"entities":[]}`:         `"entities" differs`,
}

func TestOddExports(t *testing.T) {
	for file, warning := range oddExports {
		var w warnings
		opts := w.options()
		opts.Format = JSON
		sentences, err := NewReader(iotest.OneByteReader(strings.NewReader(file)), "f", opts).ReadAll()
		require.NoError(t, err, file)
		require.Equal(t, "Osk/B-PER rows/O", brief(sentences), file)
		w.expect(t, warning, file)
	}
}

func TestTextsBeforeTheFirstAnnotatedOne(t *testing.T) {
	const bare = `{"text":"Not yet"}` + "\n"
	var w warnings
	sentences, err := read("f.jsonl", bare+bare+`{"text":"Osk rows","label":[["0","3","PER"]]}`, w.options())
	require.NoError(t, err)
	require.Equal(t, "Osk/B-PER rows/O", brief(sentences))
	w.expect(t, "2 not annotated", "")

	r := NewReader(strings.NewReader(bare+"{\n"+bare), "f.jsonl", w.options())
	for line := 1; line <= 3; line++ {
		s, err := r.Read()
		if line == 2 {
			require.ErrorContains(t, err, "f.jsonl:2: ")
			continue
		}
		require.Equal(t, line, s.Line)
	}
	_, err = r.Read()
	require.ErrorIs(t, err, io.EOF)
}

func TestSpacyDocKeepsItsSentencesAndLayers(t *testing.T) {
	const doc = `{"text":"Zoë\n\nrows","ents":[],"sents":[{"start":0,"end":5},{"start":5,"end":9}],"tokens":[
		{"id":0,"start":0,"end":3,"tag":"NNP","pos":"PROPN","morph":"Number=Sing","lemma":"Zoë"},
		{"id":1,"start":3,"end":5,"tag":"_SP","pos":"SPACE","morph":"","lemma":"\n\n"},
		{"id":2,"start":5,"end":9,"tag":"VBZ","pos":"VERB","morph":"","lemma":"row"}]}`
	sentences, err := read("f.json", doc, Options{Offsets: Bytes})
	require.NoError(t, err)
	require.Equal(t, "Zoë/O | rows/O", brief(sentences))
	require.Equal(t, []string{"word", "feats", "lemma", "xpos", "upos", "ner"}, sentences[1].Layout.Names)
	require.Equal(t, [][]string{{"rows"}, {"_"}, {"row"}, {"VBZ"}, {"VERB"}, {"O"}}, sentences[1].Columns)
}

func TestUTF16Offsets(t *testing.T) {
	const bare, quoted = `{"text":"🚣 Osk rows","label":[[3,6,"PER"]]}`, `{"text":"🚣 Osk rows","label":[{"start":3,"end":6,"text":"Osk","label":"PER"}]}`
	var w warnings
	opts := w.options()
	sentences, err := read("f", quoted, opts)
	require.NoError(t, err)
	require.Equal(t, "🚣/O Osk/B-PER rows/O", brief(sentences))
	w.expect(t, "match their texts only in UTF-16", quoted)

	_, err = read("f", `{"text":"🚣 Osk","label":[[3,6,"PER"]]}`, opts)
	require.ErrorContains(t, err, "the spans fit in utf16")

	w.Reset()
	opts.Offsets = UTF16
	sentences, err = read("f", bare, opts)
	require.NoError(t, err)
	require.Equal(t, "🚣/O Osk/B-PER rows/O", brief(sentences))
	opts.Offsets, opts.OffsetsKnown = Runes, true
	_, err = read("f", `{"text":"🚣 Osk rows","label":[[2,5,"PER"]]}`, opts)
	require.NoError(t, err)
	w.expect(t, "", "the unit is given")
}

// Whatever the tokens, the words of each span spell it, and no text is lost.
func TestSpansSurviveAnyTokens(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := make([]rune, 30)
		for i := range text {
			text[i] = []rune("ab-é人 .")[random.IntN(7)]
		}
		spans, want := [][]any{}, []string{}
		for start := random.IntN(4); start < len(text)-5; start += random.IntN(4) {
			end := start + 1 + random.IntN(5)
			if name := visible(string(text[start:end])); name != "" {
				spans, want = append(spans, []any{start, end, "X"}), append(want, name)
			}
			start = end
		}
		file, err := json.Marshal(object{"text": string(text), "label": spans})
		require.NoError(t, err)
		sentences, err := read("f.jsonl", string(file), Options{Tokenize: tokenize})
		require.NoError(t, err)
		got, words := []string{}, []string{}
		for _, s := range sentences {
			words = append(words, s.Words()...)
			for _, span := range AppendSpans(nil, s.Columns[1]) {
				got = append(got, strings.Join(s.Words()[span.Start:span.End], ""))
			}
		}
		require.Equal(t, want, got, "%s", file)
		require.Equal(t, visible(string(text)), strings.Join(words, ""), "%s", file)
	}
}

func TestSkipBad(t *testing.T) {
	const good = `{"text":"Osk rows","label":[[0,3,"PER"]]}`
	for name, file := range map[string]string{
		"syntax.jsonl":   good + "\n{\"text\":\n" + good,
		"encoding.jsonl": good + "\n{\"text\":\"Zo\xeb\"}\n" + good,
		"span.json":      "[" + good + ",\n" + `{"text":"a",` + "\n" + `"label":[[0,9,"X"]]},` + good + "]",
		"ragged.conll":   "Osk B-PER\nrows\n\nOsk B-PER\nrows O\n\nOsk B-PER\nrows O\n",
	} {
		var w warnings
		opts := w.options()
		_, err := read(name, file, opts)
		require.ErrorContains(t, err, name+":2: ")
		opts.SkipBad = true
		sentences, err := read(name, file, opts)
		require.NoError(t, err, name)
		require.Equal(t, "Osk/B-PER rows/O | Osk/B-PER rows/O", brief(sentences), name)
		w.expect(t, name+":2: skipped: ", name)
	}
}

func TestRealSpansAreAllRead(t *testing.T) {
	sentences, err := ReadFile(shared.Path(t, "data/ner-fr/train.jsonl.gz"), Options{Tokenize: tokenize})
	require.NoError(t, err)
	var spans []Span
	for _, s := range sentences {
		spans = AppendSpans(spans, s.Columns[1])
	}
	require.Len(t, spans, 18224) // as the corpus's description has it
}

// fuzzFormat checks that what a parser accepts is sound, and can be written.
func fuzzFormat(f *testing.F, format Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		opts := Options{Format: format, Tokenize: tokenize, SkipBad: true, Warn: func(*ParseError) {}}
		sentences, _ := read("f", file, opts)
		requireSound(t, sentences)
	})
}

func requireSound(t *testing.T, sentences []*Sentence) {
	for _, s := range sentences {
		require.Positive(t, s.Len())
		for _, column := range s.Columns {
			require.Len(t, column, s.Len())
		}
		tokens := s.Tokens()
		require.Equal(t, s.Len(), tokens[len(tokens)-1].End)
		require.NotEmpty(t, Append(Append(nil, s, JSONL), s, CoNLLU))
	}
}

func FuzzJSON(f *testing.F) {
	seeds := slices.Collect(maps.Keys(oddExports))
	slices.Sort(seeds)
	fuzzFormat(f, JSON, seeds...)
}
