package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

func TestTemplatesParse(t *testing.T) {
	for _, l := range []lesson{draftPOS, draftNER, finalPOS, finalNER} {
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
		{source{figurative: true}, "Osk/B-organization won", "B-LOC|B-ORG O"},
		{source{incomplete: true}, "The Bank of Varn shut in May", "O ? ? ? O O O"},
		{source{native: true}, "the/B-LOC Isles/I-LOC", "B-LOC I-LOC"},
	} {
		var file strings.Builder
		for token := range strings.FieldsSeq(test.text) {
			word, label, _ := strings.Cut(token+"/O", "/")
			file.WriteString(word + " " + strings.TrimSuffix(label, "/O") + "\n")
		}
		examples, err := readPairs(strings.NewReader(file.String()), "")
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
	require.Equal(t, []example{{words: []string{"Port", "Osk", "."}, spans: []corpus.Span{{Type: "LOC", End: 2}}}}, examples)
}

func TestUsageLevelsHaveTheSizesThatTemplatesAskFor(t *testing.T) {
	table, err := features.NewWordTable(features.WordEntries{Words: []string{"bill", "Bill", "Osk"}, Classes: [][]int{{0, 1, 127}}})
	require.NoError(t, err)
	table, err = withUsage(table, []usage{
		{tags: map[string]int{"NN": 30, "VB": 9}, inside: 39}, {tags: map[string]int{"NNP": 9}, inside: 9}, {tags: map[string]int{"NNP": 50}, inside: 50},
	})
	require.NoError(t, err)
	require.Equal(t, []int{caseClasses, tagClasses, typeClasses, 128, nameClasses, tagsClasses}, table.Granularities())
	require.Equal(t, table.Class(0, 0), table.Class(1, 0), "a word's spellings share a class of case")
	require.NotEqual(t, table.Class(1, 0), table.Class(2, 0))
	require.Equal(t, table.Class(1, 1), table.Class(2, 1), "proper nouns share a class of tag")
	require.NotEqual(t, table.Class(0, 1), table.Class(1, 1))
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
	sentences[4].NewDocument = true
	require.Equal(t, []*corpus.Sentence{named("Ann/B-PER Tom/B-PER , hi !")}, runOns(sentences))
}

func TestSwappedNamesKeepTheirKind(t *testing.T) {
	sentences := []*corpus.Sentence{named("Ann/B-PER saw Port/B-LOC Osk/I-LOC ."), named("Isle/B-LOC of/I-LOC Varn/I-LOC")}
	random, got := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 20 {
		s := swapNames(sentences, random)[0]
		got[fmt.Sprint(s.Words(), layersOf(s)[0].Labels)] = true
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
