package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// The teacher is wrong where it doubts.
const taughtSentence = `# newdoc
# text = Wim Bos zeilt naar Delft.
1	Wim	_	PROPN	_	_	_	_	_	ner=B-PER
2	Bos	_	PROPN	_	_	_	_	_	ner=I-PER|ner_p=0.90
3	zeilt	_	VERB	_	Tense=Past	_	_	_	ner=O
4	naar	_	ADP	_	_	_	_	_	ner=O
5	Delft	_	PROPN	_	_	_	_	_	SpaceAfter=No|ner=B-LOC
6	.	_	PUNCT	_	_	_	_	_	ner=O

# newdoc
# text = Wim Bos zeilt zeilt
1	Wim	_	PROPN	_	_	_	_	_	ner=O|ner_p=0.40
2	Bos	_	PROPN	_	_	_	_	_	ner=I-PER
3	zeilt	_	INTJ	_	Odd=Yes	_	_	_	ner=B-ORG|upos_p=0.50|feats_p=0.20|ner_p=0.50
4	zeilt	_	INTJ	_	Odd=Yes	_	_	_	ner=I-ORG|upos_p=0.50|feats_p=0.20|ner_p=0.50

`

// inventGerman writes a few sentences in each file that the German model learns from, and in Dutch's treebanks and teacher's.
func inventGerman(t *testing.T) (folder string) {
	var treebank, names, classes strings.Builder
	for i := range 60 {
		name := []string{"Tilda", "Osk", "Petra"}[i%3]
		fmt.Fprintf(&treebank, `# text = %[1]s rudert im Hafen.
1	%[1]s	%[1]s	PROPN	_	Number=Sing	_	_	_	_
2	rudert	rudern	VERB	_	Tense=Pres	_	_	_	_
3-4	im	_	_	_	_	_	_	_	_
3	in	in	ADP	_	_	_	_	_	_
4	dem	der	DET	_	Case=Dat	_	_	_	_
5	Hafen	Hafen|Häfen	NOUN	_	Case=Dat	_	_	_	SpaceAfter=No
6	.	.	PUNCT	_	_	_	_	_	_

`, name)
		fmt.Fprintf(&names, "%s\tB-Person\nrudert\tO\nim\tO\nHafen\tB-OTH\n.\tO\n\n", name)
	}
	for i, word := range strings.Fields("in dem rudert Hafen Tilda Osk 1999") {
		fmt.Fprintf(&classes, "%s\t%d\t%d\t%d\t%d\n", word, i/4, i/3, i/2, i)
	}
	folder = t.TempDir()
	for file, text := range map[string]string{
		"ud-de/train.conllu.gz": treebank.String(), "ud-de/dev.conllu.gz": treebank.String(),
		"ner-de/train.conll.gz": names.String(), "ner-de/dev.conll.gz": names.String(),
		"ud-de-more/train-converted.conllu.gz": treebank.String(),
		"vector-classes/dutch.tsv.gz":          classes.String(),
		"vector-classes/german.tsv.gz":         classes.String(), "text-de/wikipedia.txt.gz": strings.Repeat("Tilda rudert im Hafen. Der Wind weht.\n", 20),
		"ud-nl/train.conllu.gz": treebank.String(), "ud-nl/dev.conllu.gz": treebank.String(),
		"ud-nl/train-2017.conllu.gz": treebank.String(), "ud-nl/train-converted.conllu.gz": treebank.String(),
		"text-nl/wikipedia.txt.gz": "Hij zeilde.", "lexicon-nl/unimorph.tsv.gz": "zeilde\tzeilen\tV\tPST\n",
		"silver-nl/0000.conllu.gz": strings.Repeat(taughtSentence, 60),
	} {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write([]byte(text))
		require.NoError(t, w.Close())
		require.NoError(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(file)), 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(folder, file), zipped.Bytes(), 0o600))
	}
	writeGermanLexicon(t, filepath.Join(folder, "lexicon-de"))
	return folder
}

func TestRecipeBuildsAllLayersOfALanguage(t *testing.T) {
	data, output := inventGerman(t), filepath.Join(t.TempDir(), "NAME.model")
	classes := filepath.Join(t.TempDir(), "german.words")
	require.NoError(t, run(recipe{data: data, holdOut: true, keptWords: classes}, output, []string{"german"}))
	earlier := language{name: "german"}.modelPath(output)
	german, err := tagger.Load(earlier, "upos", "feats", "lemma", "ner")
	require.NoError(t, err)
	require.Equal(t, "[Osk/PROPN/Number=Sing/Osk/B-PER rudert/VERB/Tense=Pres/rudern/O in/ADP/_/in/O dem/DET/Case=Dat/der/O]",
		fmt.Sprint(german.Tag("Osk rudert im Hafen.")[0].Tokens[:4]))
	require.Equal(t, "[Osk/PER]", fmt.Sprint(german.Tag("Osk rudert im Hafen.")[0].Entities), "other types are no names")
	table := german.WordTable()
	require.Equal(t, -1, table.Find("1999"), "the vectors' words with digits are left out")
	const finest, topic = 7, 8
	require.Equal(t, []int{2048, 5}, []int{table.Class(table.Find("Osk"), finest), table.Class(table.Find("Osk"), topic)}, "the text lacks it")
	require.Equal(t, 2048, table.Class(table.Find("Wind"), topic), "the vectors lack it")
	require.Less(t, table.Class(table.Find("Wind"), finest), 2048)
	require.Equal(t, "de", german.Models()[0].Description().Language)

	require.ErrorContains(t, run(recipe{}, output, []string{"klingon"}), `no language "klingon"`)
	require.ErrorContains(t, run(recipe{}, earlier, nil), "put NAME in -o")
	require.ErrorContains(t, run(recipe{data: data, teacher: data}, output, []string{"german"}), "silver-de")

	t.Run("and another from the teacher, with the earlier words and tokenizer", func(t *testing.T) {
		require.NoError(t, run(recipe{data: data, teacher: data, keptWords: classes, keptTokenizer: earlier}, output, []string{"dutch"}))
		dutch, err := tagger.Load(language{name: "dutch"}.modelPath(output), "upos", "feats", "ner")
		require.NoError(t, err)
		tagged := dutch.Tag("Wim Bos zeilt naar Delft.")[0]
		require.Equal(t, "[Wim Bos/PER Delft/LOC]", fmt.Sprint(tagged.Entities))
		require.Equal(t, "zeilt/VERB/Tense=Past/O", fmt.Sprint(tagged.Tokens[2]))
		require.Equal(t, "zeilt/VERB/Tense=Past/O", fmt.Sprint(dutch.Tag("Wim Bos zeilt zeilt")[0].Tokens[3]), "doubted labels teach nothing")
		require.NotEqual(t, -1, dutch.WordTable().Find("Wind"), "only the German text has it")
	})
}

func TestTreebankIsMadeDoubtfulWhereItMayBeWrong(t *testing.T) {
	treebank, err := recipe{data: inventGerman(t), holdOut: true}.readPart("ud-de/train.conllu.gz", "", 3)
	require.NoError(t, err)
	require.Len(t, treebank.train, 110)
	require.Len(t, treebank.heldOut, 10)
	converted, trusted := treebank.train[0], treebank.train[60]
	converted.Columns[uposField][4], trusted.Columns[uposField][4] = "PROPN", "PROPN"
	doubted := withDoubtfulProperNouns([]*corpus.Sentence{converted, trusted})
	require.Equal(t, strings.Fields("PROPN VERB ADP DET PROPN|NOUN PUNCT"), doubted[0].Columns[1])
	require.Equal(t, trusted.Columns[uposField], doubted[1].Columns[1])
	require.Equal(t, strings.Fields("Tilda rudern in der _ ."), withSingleLemmas(treebank.train)[0].Columns[lemmaField])
}

func TestContractionsAreLearntWholeToo(t *testing.T) {
	tokens := []corpus.Token{{Form: "alla", End: 2}, {Form: "Spezia", Start: 2, End: 3}, {Form: "dal", Start: 3, End: 5}}
	apart := corpus.NewSentence(strings.Fields("a la Spezia da il"), tokens, corpus.Layer{Name: "ner", Labels: strings.Fields("O B-LOC I-LOC O O")})
	both := withWrittenTokens([]*corpus.Sentence{apart, apart})
	require.Equal(t, [][]string{{"alla", "Spezia", "dal"}, {"B-LOC", "I-LOC", "O"}}, both[0].Columns)
	require.Equal(t, 5, both[1].Len())
}
