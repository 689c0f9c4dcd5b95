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

// inventGerman writes a few sentences in each file that the German model learns from.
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
		"vector-classes/german.tsv.gz": classes.String(),
	} {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write([]byte(text))
		require.NoError(t, w.Close())
		require.NoError(t, os.MkdirAll(filepath.Join(folder, filepath.Dir(file)), 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(folder, file), zipped.Bytes(), 0o600))
	}
	return folder
}

func TestRecipeBuildsAllLayersOfALanguage(t *testing.T) {
	output := t.TempDir()
	require.NoError(t, run(recipe{data: inventGerman(t), holdOut: true}, output, []string{"german"}))
	german, err := tagger.Load(filepath.Join(output, "german", "german.model"), "upos", "feats", "lemma", "ner")
	require.NoError(t, err)
	require.Equal(t, "[Osk/PROPN/Number=Sing/Osk/B-PER rudert/VERB/Tense=Pres/rudern/O in/ADP/_/in/O dem/DET/Case=Dat/der/O]",
		fmt.Sprint(german.Tag("Osk rudert im Hafen.")[0].Tokens[:4]))
	require.Equal(t, "[Osk/PER]", fmt.Sprint(german.Tag("Osk rudert im Hafen.")[0].Entities), "other types are no names")
	require.Equal(t, 6, german.WordTable().Len(), "words with digits are left out")
	require.Equal(t, "de", german.Models()[0].Description().Language)

	require.ErrorContains(t, run(recipe{}, output, []string{"klingon"}), `no language "klingon"`)
}

func TestTreebankIsMadeDoubtfulWhereItMayBeWrong(t *testing.T) {
	treebank, err := recipe{data: inventGerman(t), holdOut: true}.readPart("ud-de/train.conllu.gz", 3)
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
