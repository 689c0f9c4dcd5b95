package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

func TestTemplatesParse(t *testing.T) {
	for _, l := range []modelConfig{draftPOS, draftNER, finalPOS, finalNER, finalExtra, finalPersonal} {
		source, err := fs.ReadFile(templates, "templates/"+l.template+".template")
		require.NoError(t, err)
		_, err = features.Parse(l.template, string(source))
		require.NoError(t, err)
	}
}

func TestConventions(t *testing.T) {
	c := conventions{
		uses:       map[string]int{"Oskish": 3, "the": 9},
		adjectives: map[string]int{"Oskish": 3},
		places:     map[string]int{"Osk": 2},
	}
	for _, test := range []struct {
		from       source
		text, want string
	}{
		{source{}, "the/B-LOC Quenby/I-LOC Isles/I-LOC", "O B-LOC I-LOC"},
		{source{}, "Dr./B-writer Ann/I-writer 's/I-writer Tides/B-book", "O B-PER O O"},
		{source{}, "Oskish/B-location_GPE and Oskish/B-ORG Rail/I-ORG", "O O B-ORG I-ORG"},
		{source{}, "Osk/B-LOC 's/I-LOC Quenby/I-LOC ,/I-LOC Varn/I-LOC", "B-LOC O B-LOC O B-LOC"},
		{source{}, "Tide/B-building_hotel Inn/I-building_hotel", "B-LOC|B-ORG I-LOC|I-ORG"},
		{source{}, "hi @ ann/B-PER", "O O"},
		{source{metonymic: true}, "Osk/B-organization won", "B-LOC|B-ORG O"},
		{source{incomplete: true}, "The Bank of Varn shut in May", "O ? ? ? O O O"},
		{source{wideSpans: true}, "The/B-ORG Osk/I-ORG Bank/I-ORG 's/I-ORG", "O B-ORG I-ORG O"},
		{source{native: true}, "the/B-LOC Isles/I-LOC", "B-LOC I-LOC"},
	} {
		var file strings.Builder
		for token := range strings.FieldsSeq(test.text) {
			word, label, _ := strings.Cut(token+"/O", "/")
			file.WriteString(word + " " + strings.TrimSuffix(label, "/O") + "\n")
		}
		examples, err := readWordsAndLabels(strings.NewReader(file.String()), "")
		require.NoError(t, err)
		require.Equal(t, test.want, strings.Join(c.labels(examples[0], test.from), " "), test.text)
	}
}

func TestGUMNamesLeaveTitlesOut(t *testing.T) {
	examples, err := readGUM(strings.NewReader(strings.ReplaceAll(`1 Mayor _ PROPN NNP _ 2 nmod:desc _ Entity=(1-person-new
2 Ann _ PROPN NNP _ 4 nsubj _ _
3 Lee _ PROPN NNP _ 2 flat _ Entity=1)
4 left _ VERB VBD _ 0 root _ _
5 sunny _ ADJ JJ _ 6 amod _ Entity=(2-place-new
6 Osk _ PROPN NNP _ 4 obj _ Entity=2)
`, " ", "\t")), "a.conllu")
	require.NoError(t, err)
	require.Equal(t, []corpus.Span{{Type: "person", Start: 1, End: 3}, {Type: "place", Start: 5, End: 6}}, examples[0].spans)
}

func TestDocREDSkipsBlanksAndBadSpans(t *testing.T) {
	examples, err := readDocRED(strings.NewReader(`[{"sents": [[" ", "Port", "Osk", "."]], "vertexSet": [[
		{"type": "LOC", "pos": [1, 3]}, {"type": "PER", "pos": [2, 3]}, {"type": "ORG", "pos": [3, 9]}]]}]`), "")
	require.NoError(t, err)
	require.Equal(t, []example{{words: []string{"Port", "Osk", "."}, spans: []corpus.Span{{Type: "LOC", End: 2}}, opensDocument: true}}, examples)
}

func TestUsageLevelsGroupWordsThatAreUsedAlike(t *testing.T) {
	table, err := features.NewWordTable(features.WordEntries{Words: []string{"bill", "Bill", "Osk"}})
	require.NoError(t, err)
	classes := map[string][]int{}
	for _, l := range usageLevels(table, []usage{
		{tags: map[string]int{"NN": 30, "VB": 9}, inside: 39}, {tags: map[string]int{"NNP": 9}, inside: 9}, {tags: map[string]int{"NNP": 50}, inside: 50},
	}) {
		classes[l.name] = l.classes
	}
	require.Equal(t, []int{0, 0, 1}, classes["case"], "a word's spellings share a class of case")
	require.Equal(t, []int{1, 0, 0}, classes["tag"], "proper nouns share a class of tag")
}

func TestCompaniesAreKnownWithoutTheirLegalForms(t *testing.T) {
	for name, want := range map[string][2]string{
		"Osk Systems Inc.":    {"Osk Systems", "Osk"},
		"The Varn & Co":       {"Varn", "Varn"},
		"Quenby & Quenby PLC": {"Quenby & Quenby", "Quenby & Quenby"},
		"Bank of Systems":     {"Bank of Systems", "Bank of Systems"},
	} {
		full, short := shorten(name, setOf("systems"))
		require.Equal(t, want, [2]string{full, short})
	}
}

func TestAmountsKeepTheirSigns(t *testing.T) {
	e := example{words: strings.Fields("Ann paid US $ 5 million at 3 pm"), spans: []corpus.Span{
		{Type: "PERSON", End: 1}, {Type: "MONEY", Start: 4, End: 5}, {Type: "TIME", Start: 7, End: 8},
	}}
	require.Equal(t, "O O B-MONEY I-MONEY I-MONEY I-MONEY O B-TIME I-TIME", strings.Join(extraLabels(e), " "))
}

func TestEveryFormExpands(t *testing.T) {
	g := generator{grammar: parseGrammar(amountRules), random: rand.New(rand.NewPCG(1, 1))}
	for name, choices := range g.grammar {
		for _, form := range choices {
			require.NotContains(t, joined(g.expand(form)), "{", name)
		}
	}
	require.Regexp(t, `^\d{4}-\d\d-\d\d$`, joined(g.expand("{year}-{mm}-{dd}")))
}

// named returns a sentence of words such as "Ann/B-PER", or "left" for "left/O".
func named(text string) *corpus.Sentence {
	var words, labels []string
	for token := range strings.FieldsSeq(text) {
		word, label, _ := strings.Cut(token, "/")
		words, labels = append(words, word), append(labels, cmp.Or(label, outside))
	}
	return labelled(words, 1, corpus.Layer{Name: "ner", Labels: labels})
}

func TestRunOnsEndAtStopsAndDocuments(t *testing.T) {
	sentences := []*corpus.Sentence{named("Yes ."), named("Ann/B-PER"), named("Tom/B-PER , hi !"), named("Bye"), named("Next")}
	for _, s := range sentences[1:4] {
		s.NewDocument = false
	}
	require.Equal(t, []*corpus.Sentence{named("Ann/B-PER Tom/B-PER , hi !")}, runOns(sentences))
}

func TestSwappedNamesKeepTheirKind(t *testing.T) {
	sentences := []*corpus.Sentence{named("Ann/B-PER saw Port/B-LOC Osk/I-LOC ."), named("Isle/B-LOC of/I-LOC Varn/I-LOC")}
	random, got := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 20 {
		s := swapNames(sentences, random)[0]
		got[fmt.Sprint(s.Words(), labelsOf(s))] = true
	}
	require.Equal(t, map[string]bool{
		"[Ann saw Port Osk .] [B-PER O B-LOC I-LOC O]":           true,
		"[Ann saw Isle of Varn .] [B-PER O B-LOC I-LOC I-LOC O]": true,
	}, got)
}

func TestMissingCorpusIsNamed(t *testing.T) {
	_, err := recipe{data: folder(t.TempDir())}.build(t.Context())
	require.ErrorContains(t, err, "holds no ewt/train.conllu.gz")
}

func TestWithoutLeavesCorporaOut(t *testing.T) {
	kept, err := without([]string{"crossner", "wnut17"})
	require.NoError(t, err)
	assert.Len(t, kept, len(sources)-2)
	assert.False(t, slices.ContainsFunc(kept, func(s source) bool { return s.name == "wnut17" }))
	_, err = without([]string{"wnut"})
	assert.ErrorContains(t, err, `"wnut" is no corpus`)
}

func TestIrregularFormsAreThoseInUseThatTheTreebanksLack(t *testing.T) {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = io.WriteString(w, "forbade\tforbid\tverb\tVBD\nforbids\tforbid\tverb\tVBZ\nwent\tgo\tverb\tVBD\nkine\tcow\tnoun\tNNS\n")
	require.NoError(t, w.Close())
	data := t.TempDir()
	require.NoError(t, os.CopyFS(data, fstest.MapFS{"lexicon-en/lemminflect.tsv.gz": {Data: file.Bytes()}}))
	table, err := features.NewWordTable(features.WordEntries{Words: []string{"forbade", "forbids", "went"}, Classes: [][]int{{0, 0, 0}}})
	require.NoError(t, err)
	treebank := labelled([]string{"went"}, 1, corpus.Layer{Name: "upos", Labels: []string{"VERB"}})
	forms, err := readIrregularForms(folder(data), table, []*corpus.Sentence{treebank})
	require.NoError(t, err)
	require.Len(t, forms, 1)
	require.Equal(t, [][]string{{"forbade"}, {"VERB"}, {"VBD"}, {unknown}, {"forbid"}}, forms[0].Columns)
}
