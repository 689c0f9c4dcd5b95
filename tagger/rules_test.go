package tagger

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

// titleTagger calls each run of capitalised words a person.
func titleTagger(t *testing.T) *Tagger {
	o := TrainOptions{Templates: templatesOf(t, "set scheme = bioes\nset c2 = 0.01\nset dense_count = 1\nbias\ntitle(word)"), Name: "ner"}
	return trained(t, sentencesOf("we/O met/O Ann/B-PER Lee/I-PER and/O Bo/B-PER ./O", "Al/B-PER B/I-PER Cy/I-PER Di/I-PER left/O"), o)
}

func with(t *testing.T, tagger *Tagger, o Options) *Tagger {
	tagger, err := tagger.With(o)
	require.NoError(t, err)
	return tagger
}

func entitiesIn(tagger *Tagger, text string) string {
	var all []string
	for _, s := range tagger.Tag(text) {
		for _, e := range s.Entities {
			all = append(all, e.String())
		}
	}
	return strings.Join(all, ", ")
}

func TestRulesWinAndTheModelLabelsAroundThem(t *testing.T) {
	plain := titleTagger(t)
	ruleLabel := with(t, plain, Options{Rules: []Rule{
		Names("ORG", "Osk", "Osk Rail", "St. John's", "AT&T"), Names("PER", "the boss", "Osk"), Pattern("ORDER", regexp.MustCompile(`PO ?\d+|x*`)),
	}})
	for text, want := range map[string]string{
		"we met Osk Rail Ann Lee":      "Osk Rail/ORG, Ann Lee/PER",
		"we met Ann Osk":               "Ann/PER, Osk/ORG",
		"ask the  boss of St. John’s":  "the  boss/PER, St. John’s/ORG",
		"osk and Oskar of AT&T":        "Oskar/PER, AT&T/ORG",
		"send PO 17 and the aPO4b now": "PO 17/ORDER, aPO4b/ORDER",
	} {
		assert.Equal(t, want, entitiesIn(ruleLabel, text))
	}
	assert.Equal(t, "Osk Rail Ann Lee/PER", entitiesIn(plain, "we met Osk Rail Ann Lee"), "the first tagger is as it was")
	assert.Equal(t, "B-PER B-ORG I-ORG O B-ORDER I-ORDER", labelled(t, ruleLabel, "Ann Osk Rail sent PO 17"))
	assert.Equal(t, []string{"ORDER", "ORG", "PER"}, ruleLabel.Types())
	assert.InDelta(t, 1, ruleLabel.Tag("Osk")[0].Entities[0].Confidence, 0)
}

func TestAMatchIsCutWhereItsSentenceEnds(t *testing.T) {
	ruleLabel := with(t, titleTagger(t), Options{Rules: []Rule{Pattern("SECRET", regexp.MustCompile(`(?s)from.*to`))}})
	assert.Equal(t, "from a/SECRET, b to/SECRET", entitiesIn(ruleLabel, "go from a\n\nb to c"))
}

func TestAnalysesKeepToRules(t *testing.T) {
	ruleLabel := with(t, titleTagger(t), Options{Rules: []Rule{Names("ORG", "Osk Rail")}})
	a, err := ruleLabel.Analyse(sentencesOf("Ann Osk Rail")[0], "")
	require.NoError(t, err)
	total := 0.0
	for path := range a.Paths() {
		assert.Equal(t, []string{"B-ORG", "I-ORG"}, path.Labels[1:])
		total += path.Probability
	}
	assert.InDelta(t, 1, total, 1e-5)
	assert.Equal(t, []string{"B-PER", "I-PER", "O", "B-ORG", "I-ORG"}, a.Labels())
	assert.Equal(t, []float64{0, 0, 0, 0, 1}, a.Marginals(2))
	assert.InDelta(t, 1, a.Confidence(corpus.Span{Type: "ORG", Start: 1, End: 3}), 0)
	assert.ErrorContains(t, a.Allow(1, "O"), `a rule gives this token the label "B-ORG"`)
	explanations, err := a.Explain()
	require.NoError(t, err)
	assert.Equal(t, Explanation{Label: "B-ORG", Probability: 1, InWords: []Statement{{Text: "your rule matches it"}}}, explanations[1])
}

func TestBadRulesAreRefused(t *testing.T) {
	names := titleTagger(t)
	for i, rule := range []Rule{{}, Pattern("X", nil), Names(""), Names("O"), Names("A B"), Names("A|B")} {
		_, err := names.With(Options{Rules: []Rule{rule}})
		assert.Error(t, err, "rule %d", i)
	}
	_, err := trained(t, sentencesOf("a/X b/Y"), TrainOptions{}).With(Options{Rules: []Rule{Names("ORG", "a")}})
	assert.ErrorContains(t, err, "needs a layer that marks entities")
	_, err = Train(t.Context(), sentencesOf("a/B-X b/O"), TrainOptions{Patterns: []string{"FAX"}})
	assert.ErrorContains(t, err, `no built-in pattern "FAX"`)
}

// twoLayers has "ner", and on request "extra", which takes any "May" and the number after it for a date.
func twoLayers(t *testing.T) *Tagger {
	extra := trained(t, sentencesOf("on/O May/B-DATE 5/I-DATE we/O", "on/O 5/B-DATE we/O mail/O Ann/O", "May/B-DATE"), TrainOptions{
		Templates: templatesOf(t, "set scheme = bioes\nset c2 = 0.01\nset dense_count = 1\nbias\ndigit(word)\nalpha(word) & title(word)\nword"),
		Name:      "extra", OnRequest: true, Avoids: "ner", Patterns: []string{"EMAIL"},
	})
	both, err := Combine(titleTagger(t), extra)
	require.NoError(t, err)
	data, err := both.MarshalBinary()
	require.NoError(t, err)
	both, err = Parse(data)
	require.NoError(t, err)
	return both
}

func TestALayerOnRequestAvoidsAnother(t *testing.T) {
	const text = "on May 5 we mail Ann@example.com"
	usual := twoLayers(t)
	assert.Equal(t, []string{"ner"}, usual.Layers())
	assert.Equal(t, "May/PER, Ann@example.com/PER", entitiesIn(usual, text))
	all := with(t, usual, Options{Layers: []string{AllLayers}})
	assert.Equal(t, "May/PER, 5/DATE, Ann@example.com/EMAIL", entitiesIn(all, text))
	assert.Equal(t, "5/DATE, Ann@example.com/EMAIL", entitiesIn(with(t, usual, Options{Layers: []string{"extra"}}), text))
	assert.Equal(t, []string{"DATE", "EMAIL", "PER"}, all.Types())

	ruleLabel := with(t, all, Options{Rules: []Rule{Names("DATE", "May 5"), Names("STAFF", "Ann@example.com")}})
	assert.Equal(t, "[on/O/O May/O/B-DATE 5/O/I-DATE we/O/O mail/O/O Ann@example.com/B-STAFF/O]", fmt.Sprint(ruleLabel.Tag(text)[0].Tokens))
}

func TestRedactionTakesLayersOnRequest(t *testing.T) {
	for want, tagger := range map[string]*Tagger{
		"[PER] on [DATE]": twoLayers(t),
		"[PER] on 5":      with(t, twoLayers(t), Options{Layers: []string{"ner"}}),
	} {
		redactor, err := tagger.NewRedactorWith(RedactOptions{Threshold: 1})
		require.NoError(t, err)
		var got strings.Builder
		require.NoError(t, redactor.Redact(t.Context(), &got, Source{Text: "Ann on 5"}))
		assert.Equal(t, want, got.String())
	}
}

func TestALayerOnRequestGivesWayInCombine(t *testing.T) {
	combined, err := Combine(twoLayers(t), trained(t, sentencesOf("a/X b/Y"), TrainOptions{Name: "extra"}))
	require.NoError(t, err)
	assert.Equal(t, "[a/O/X]", fmt.Sprint(with(t, combined, Options{Layers: []string{AllLayers}}).Tag("a")[0].Tokens))
}

func TestReadNamesTellsListsFromTables(t *testing.T) {
	for text, isTable := range map[string]bool{
		"Osk, Inc.\nLee, Ann\n":           false,
		"\"Osk,Varn\",,\r\n\"A,B\",,\r\n": false,
		"1,000 Tides\nOsk\n":              false,
		"name,type\n\"Osk, Inc.\",ORG\n":  true,
		"name;type\nOsk;ORG\n":            true,
		"Osk\nVarn\tORG\n":                true,
	} {
		_, err := ReadNames("ORG", strings.NewReader(text), "list", "")
		assert.Equal(t, isTable, err != nil, "%q: %v", text, err)
	}
}

func TestRulesKeepToEveryScheme(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, scheme := range []corpus.Scheme{corpus.IOB1, corpus.IOB2, corpus.IOE1, corpus.IOE2, corpus.BIOES, corpus.BILOU} {
		words, labels := strings.Fields("a Bo Cy Di b Ed Fa c Gi"), strings.Fields("O B-PER I-PER I-PER O B-PER B-PER O B-PER")
		sentence := &corpus.Sentence{Columns: [][]string{words, scheme.Convert(labels)}}
		ruleLabel := with(t, trained(t, []*corpus.Sentence{sentence}, TrainOptions{}), Options{Rules: []Rule{Names("PER", "Cy"), Names("NEW", "a", "b Ed")}})
		for range 30 {
			random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
			tagged, err := ruleLabel.TagWords(words...)
			require.NoError(t, err)
			var spans []corpus.Span
			for _, e := range tagged.Entities {
				spans = append(spans, corpus.Span{Type: e.Type, Start: e.FirstToken, End: e.EndToken})
			}
			require.Equal(t, scheme.Encode(spans, len(words)), tagged.Corpus().Columns[1], "%v in %v", words, scheme)
			at := slices.Index(words, "Cy")
			require.Contains(t, spans, corpus.Span{Type: "PER", Start: at, End: at + 1})

			a, err := ruleLabel.Analyse(tagged.Corpus(), "")
			require.NoError(t, err)
			require.Contains(t, a.Marginals(slices.Index(words, "a")), 1.0)
		}
	}
}

func TestATaggerKeepsItsOwnRules(t *testing.T) {
	rules := []Rule{Names("DRUG", "aspirin")}
	tagger := with(t, titleTagger(t), Options{Rules: rules})
	rules[0] = Names("FOOD", "rice")
	assert.Equal(t, "aspirin/DRUG", entitiesIn(with(t, tagger, tagger.Options()), "take aspirin and rice"))
}
