package english

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
	"github.com/chaintag/chaintag/tagger"
)

// With -v the tests in this file print the figures of docs/english.md.

func entitiesOf(t *tagger.Tagger, text string) (entities []tagger.Entity) {
	for _, s := range t.Tag(text) {
		entities = append(entities, s.Entities...)
	}
	return entities
}

// The recipe has frames like these, and lists with these companies, so this only guards against a slip.
func TestNamesInNeutralFrames(t *testing.T) {
	frames := []string{
		"%s declined to comment.", "%s would not discuss the matter.", "The article mentioned %s twice.", "We wrote to %s in March.",
		"%s has rejected the offer.", "Few people thought %s would win.", "A statement from %s followed.", "%s confirmed the news on Sunday.",
	}
	for _, c := range []struct {
		typ, names string
		floor      float64
	}{
		{"ORG", `Alphabet, Facebook, Twitter, LinkedIn, Yahoo, Xerox, Motorola, Micron, AMD, Foxconn, Xiaomi, Hitachi, Mitsubishi, Fujitsu, Canon, Nikon,
			Philips, Renault, Peugeot, Volvo, Porsche, Audi, Mazda, Subaru, Chrysler, Goodyear, Michelin, General Dynamics, BAE Systems, Southwest Airlines,
			British Airways, Air France, Union Pacific, Capital One, Standard Chartered, Societe Generale, Commerzbank, Blackstone, Bear Stearns, State Farm,
			AIG, AXA, UnitedHealth, Humana, CVS, Abbott Laboratories, Gilead, Biogen, Monsanto, Dow Chemical, Alcoa, Schlumberger, Baker Hughes, Gazprom,
			Petrobras, Saudi Aramco, Enron, Cargill, Mondelez, Diageo, Anheuser-Busch, Burger King, Pizza Hut, Sears, Nordstrom, Carrefour, Lidl, Zara,
			Gucci, Hasbro, Mattel, Electronic Arts, Viacom, Time Warner, Thomson Reuters, Infosys, Expedia, Dropbox, PricewaterhouseCoopers, Sherwin-Williams`, 0.92},
		{"PER", `Patricia Moore, Kevin Nguyen, Ali Reza, Li Na, Rohan Gupta, Hans Weber, Hiro Yamamoto, Natalia Sokolova, Kofi Annan, Emily Clark,
			Samuel Adeyemi, Freya Jensen, Pablo Herrera, Donna Black, Imran Malik, Sophie Laurent, George Clooney, Roger Federer, Richard Branson, Larry Page,
			Nancy Pelosi, Emmanuel Macron, Meryl Streep, Usain Bolt, Jerome Powell, Mario Draghi, Xi Jinping, Gerald Ford, Ellen Stanley, Tony Baker,
			Carol Hughes, Simon Wong, Awa Traore, Erik Lund, Lucia Romero, Neil Carter, Hana Kim, Karim Mansour, Eva Horvat, Sean Murphy`, 0.97},
	} {
		right, all := 0.0, 0.0
		for name := range strings.SplitSeq(c.names, ",") {
			name = strings.TrimSpace(name)
			for _, frame := range frames {
				all++
				if slices.ContainsFunc(entitiesOf(Tagger(), fmt.Sprintf(frame, name)), func(e tagger.Entity) bool { return e.Text == name && e.Type == c.typ }) {
					right++
				}
			}
		}
		t.Logf("%s: %.1f%% of %.0f", c.typ, 100*right/all, all)
		assert.GreaterOrEqual(t, right/all, c.floor, c.typ)
	}
}

// heldOutNews returns the articles of Wikinews that the recipe leaves alone.
func heldOutNews(t *testing.T) [][]*corpus.Sentence {
	const learnt = 124
	var articles [][]*corpus.Sentence
	for _, s := range readShared(t, "silver/wikinews.conll.gz") {
		if s.NewDocument {
			articles = append(articles, nil)
		}
		articles[len(articles)-1] = append(articles[len(articles)-1], s)
	}
	return articles[learnt:]
}

func TestANameKeepsItsTypeInAnArticle(t *testing.T) {
	repeated, mixed := 0.0, 0.0
	for _, article := range heldOutNews(t) {
		types := map[string][]string{}
		for _, s := range tagCorpus(t, article) {
			for _, e := range s.Entities {
				types[e.Text] = append(types[e.Text], e.Type)
			}
		}
		for _, given := range types {
			if len(given) > 1 {
				repeated++
			}
			if slices.Min(given) != slices.Max(given) {
				mixed++
			}
		}
	}
	t.Logf("%.1f%% of %.0f repeated names have two types", 100*mixed/repeated, repeated)
	assert.Less(t, mixed/repeated, 0.02)
}

func logTypes(t *testing.T, name string, report *score.Report) {
	t.Logf("%s: F1 %.1f", name, 100*report.F1)
	for _, typ := range slices.Sorted(maps.Keys(report.Labels)) {
		c := report.Labels[typ]
		t.Logf("| `%s` | %d | %.0f | %.0f | %.0f |", typ, c.Gold, 100*c.Precision, 100*c.Recall, 100*c.F1)
	}
}

func TestExtraAgreesWithItsTeacher(t *testing.T) {
	extra, err := Load("extra")
	require.NoError(t, err)
	others := strings.Fields("PERSON ORG GPE LOC FAC CARDINAL ORDINAL PRODUCT EVENT WORK_OF_ART EMAIL URL PHONE IP CARD IBAN")
	evaluation, err := extra.Evaluate(t.Context(), slices.Concat(heldOutNews(t)...), tagger.EvalOptions{Score: score.Options{Ignore: others}})
	require.NoError(t, err)
	logTypes(t, "news", evaluation.Report)
	assert.Greater(t, evaluation.Report.F1, 0.82)
	for typ, c := range evaluation.Report.Labels {
		if typ != "LANGUAGE" { // the teacher calls the "Polish" of "Polish language" NORP
			assert.GreaterOrEqual(t, c.Precision, 0.6, typ)
		}
	}
}

func TestALaterMentionFollowsTheFullName(t *testing.T) {
	for text, want := range map[string]string{
		"Jane Austin runs the lab. Austin liked the results.":       "[Jane Austin/PER Austin/PER]",
		"Quorvex Industries Inc. makes pumps. Quorvex did not say.": "[Quorvex Industries Inc./ORG Quorvex/ORG]",
	} {
		assert.Equal(t, want, fmt.Sprint(entitiesOf(Tagger(), text)))
	}
}

func TestAllLayers(t *testing.T) {
	all, err := Tagger().With(tagger.Options{Layers: []string{tagger.AllLayers}})
	require.NoError(t, err)
	for text, want := range map[string]string{
		"Plaintiff Ortiz cites Brandt et al. and takes Metformin.":    "[Ortiz/PER Brandt/PER]",
		"Wells Fargo paid $45.50 on 2024-03-15 at 14:30, up 3.5%.":    "[Wells Fargo/ORG $45.50/MONEY 2024-03-15/DATE 14:30/TIME 3.5%/PERCENT]",
		"Call (555) 010-4477 or mail Ann.Lee@example.com.":            "[(555) 010-4477/PHONE Ann.Lee@example.com/EMAIL]",
		"See https://example.com/a?b=1, or example.org, on 10.0.0.1.": "[https://example.com/a?b=1/URL example.org/URL 10.0.0.1/IP]",
		"Use 4111-1111-1111-1111 or GB82 WEST 1234 5698 7654 32.":     "[4111-1111-1111-1111/CARD GB82 WEST 1234 5698 7654 32/IBAN]",
	} {
		assert.Equal(t, want, fmt.Sprint(entitiesOf(all, text)))
	}
}
