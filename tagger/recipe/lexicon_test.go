package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func writeGermanLexicon(t *testing.T, folder string) {
	require.NoError(t, os.MkdirAll(folder, 0o750))
	for name, text := range map[string]string{
		"words.json": `{"Boot": {"G": "N", "NOM": {"SIN": "Boot", "PLU": "Boote"}, "DAT": {"SIN": "Boot", "PLU": "Booten"}}}`,
		"verbs.json": `{"rudern": {"INF": "rudern", "PRÄ": {"S": {"3": "rudert"}}},
			"müssen": {"INF": "müssen", "PRÄ": {"S": {"3": "muß"}}, "KJ2": {"S": {"3": "müßte"}}},
			"abrudern": {"hasPrefix": true, "INF": "abrudern", "PA2": ["abgerudert"], "PRÄ": {"S": {"3": ["rudert", "ab"]}}}}`,
		"adjectives.json": `{"klein": {"DAT": {"DEF": {"N": "kleinen"}}}}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
}

func germanLexicon(t *testing.T, uses map[string]int) *lexicon {
	l := &lexicon{folder: t.TempDir(), uses: uses, readings: map[string][]reading{}}
	writeGermanLexicon(t, l.folder)
	require.NoError(t, l.readGerman())
	return l
}

// treebankOf makes a sentence of words that each have a form, a lemma, a UPOS, features and MISC.
func treebankOf(words ...string) []*corpus.Sentence {
	s := &corpus.Sentence{Columns: make([][]string, miscField+1)}
	var forms []string
	for _, word := range words {
		cells := strings.Fields(word)
		forms = append(forms, cells[0])
		for i, field := range []int{lemmaField, uposField, featsField, miscField} {
			s.Columns[field] = append(s.Columns[field], cells[i+1])
		}
	}
	s.Columns[0] = forms
	return []*corpus.Sentence{s}
}

func TestEntriesAreTheUsedFormsAndThoseOfCommonVerbs(t *testing.T) {
	l := germanLexicon(t, map[string]int{"booten": 1, "rudert": 1, "muss": 100})
	assert.Equal(t, []tagger.LexiconEntry{
		{Form: "Booten", UPOS: "NOUN", Lemma: "Boot"},
		{Form: "muss", UPOS: "VERB", Lemma: "müssen"}, {Form: "muß", UPOS: "VERB", Lemma: "müssen"},
		{Form: "müssen", UPOS: "VERB", Lemma: "müssen"}, {Form: "müßte", UPOS: "VERB", Lemma: "müssen"},
		{Form: "rudert", UPOS: "VERB", Lemma: "rudern"},
	}, l.entries(nil))
}

func TestSlipsInLemmasAreMended(t *testing.T) {
	treebank := treebankOf("Rudert rudert VERB _ _", "muß müssen AUX _ _", "segelt segelt VERB _ _", "UNO uno PROPN _ _", "Tildas tilda PROPN _ _", "van van PROPN _ _")
	germanLexicon(t, nil).mendLemmas(treebank)
	assert.Equal(t, strings.Fields("_ müssen segelt UNO Tilda van"), treebank[0].Columns[lemmaField])
}

func TestGuessedGermanFeatsAreMended(t *testing.T) {
	treebank := treebankOf(
		"Tilda Tilda PROPN Case=Dat|Gender=Neut Old=PROPN",
		"rudert rudern VERB Mood=Ind|Number=Sing|Person=3|Tense=Past|VerbForm=Fin Old=V,SG,3,FIN",
		"dem der DET Case=Dat|Gender=Masc|Number=Sing Old=DET,DAT",
		"kleinen klein ADJ Case=Dat|Degree=Sup|Gender=Masc|Number=Sing Old=ADJ,DAT",
		"Holzboot Holzboot NOUN Case=Dat|Gender=Masc|Number=Sing SpaceAfter=No|Old=N,DAT,SG",
		"Boot Boot NOUN Gender=Fem _",
		"segelt segeln VERB Tense=Past|VerbForm=Fin Old=V,FIN")
	l := germanLexicon(t, nil)
	l.add("segelt", reading{lemma: "segeln", upos: "VERB"}) // from the treebank, so with no features
	l.mendGermanFeats(treebank)
	assert.Equal(t, []string{
		"?", "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", "Case=Dat|Gender=Neut|Number=Sing",
		"Case=Dat|Degree=Pos|Gender=Neut|Number=Sing", "Case=Dat|Gender=Neut|Number=Sing", "Gender=Fem", "?",
	}, treebank[0].Columns[featsField])
}

func TestLexiconsGiveTheirLemmas(t *testing.T) {
	shared := os.Getenv("CHAINTAG_SHARED")
	if shared == "" {
		t.Skip("set CHAINTAG_SHARED to the folder that has data/lexicon-fr")
	}
	for code, pairs := range map[string]string{"fr": "voulions:vouloir montre:montrer prendre:prendre", "es": "vendrían:venir arrepiente:arrepentir Madrid:Madrid"} {
		l := &lexicon{folder: filepath.Join(shared, "data", "lexicon-"+code), readings: map[string][]reading{}}
		require.NoError(t, lexiconReaders[code](l))
		for pair := range strings.FieldsSeq(pairs) {
			form, lemma, _ := strings.Cut(pair, ":")
			var lemmas []string
			for _, r := range l.readings[form] {
				lemmas = append(lemmas, r.lemma)
			}
			assert.Contains(t, lemmas, lemma)
		}
	}
}
