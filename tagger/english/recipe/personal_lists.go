package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

//go:embed personal.grammar
var personalRules string

// personalGrammar joins the written rules, those for dates and amounts, and the published lists.
func personalGrammar(data folder, ordinary []*corpus.Sentence, pos *tagger.Tagger) (grammar, error) {
	g, l := parseGrammar(personalRules+amountRules), new(lists)
	err := errors.Join(
		l.readEncyclopedias(data),
		data.each("streets/faker-locations.json.gz", g.readFaker),
		data.eachRow("streets/libpostal.tsv.gz", 3, g.addLibpostal),
		data.each("pii-usaddress/train.conll.gz", g.readUSAddresses),
		g.addOrdinary(ordinary, pos),
	)
	g["given"], g["family"], g["company"], g["place"] = keep(l.given, isOneWord), keep(l.family, isOneWord), l.companies, l.places
	g["city_word"] = keep(g["en_city_name"], isOneWord)
	for _, name := range l.people {
		if words := strings.Fields(name); len(words) == 2 && !titles[words[0]] {
			g.add("common_given", words[0])
			g.add("common_family", words[1])
		}
	}
	return g, err
}

func (g grammar) add(name, choice string) { g[name] = append(g[name], choice) }

// asChoice keeps text from being read as a grammar's notation.
var asChoice = strings.NewReplacer("#", "{hash}", "{", "{open}").Replace

// readFaker adds each list of each locale, under a name such as en_GB_postcode.
func (g grammar) readFaker(r io.Reader, _ string) error {
	var locales map[string]map[string]json.RawMessage
	err := json.NewDecoder(r).Decode(&locales)
	wildcards := strings.NewReplacer("?", "{cap}", "*", "{up}")
	for locale, lists := range locales {
		for name, raw := range lists {
			var choices []string
			if json.Unmarshal(raw, &choices) != nil {
				continue // it is no list
			}
			for _, choice := range choices {
				if !strings.Contains(choice, "{{") {
					g.add(locale+"_"+name, wildcards.Replace(choice))
				}
			}
		}
	}
	return err
}

// addLibpostal adds the English words for streets and units, with their short forms.
func (g grammar) addLibpostal(cells []string) {
	if language, list := cells[0], cells[1]; language == "en" && (list == "street_types" || list == "unit_types_numbered") {
		forms := strings.Split(asChoice(cells[2]), "|")
		g[list] = append(g[list], forms[:min(2, len(forms))]...)
	}
}

// readUSAddresses adds the real addresses that have a street or a box, and nothing but an address.
func (g grammar) readUSAddresses(r io.Reader, name string) error {
	examples, err := readWordsAndLabels(r, name)
	for _, e := range examples {
		has := func(types ...string) bool {
			return slices.ContainsFunc(e.spans, func(span corpus.Span) bool { return slices.Contains(types, span.Type) })
		}
		if has("AddressNumber", "USPSBoxID") && !has("Recipient", "NotAddress") {
			g.add("usaddress", asChoice(strings.Join(e.words, " ")))
		}
	}
	return err
}

var plainWord = regexp.MustCompile(`^[a-z]{3,10}$`)

// addOrdinary adds the short sentences that have no spans, and their nouns and adjectives.
func (g grammar) addOrdinary(sentences []*corpus.Sentence, pos *tagger.Tagger) error {
	const shortest, longest = 4, 12
	words := map[string]bool{}
	for _, s := range sentences {
		if hasLabel(labelsOf(s)) {
			continue
		}
		if n := len(s.Words()); shortest <= n && n <= longest {
			g.add("ordinary", asChoice(strings.Join(s.Words(), " ")))
		}
		tagged, err := pos.TagWords(s.Words()...)
		if err != nil {
			return err
		}
		for _, token := range tagged.Tokens {
			if slices.Contains([]string{"NN", "JJ"}, token.Label("xpos")) && plainWord.MatchString(token.Text) {
				words[token.Text] = true
			}
		}
	}
	g["word"] = slices.Sorted(maps.Keys(words))
	return nil
}
