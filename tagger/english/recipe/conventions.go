package main

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

const placeOrOrganisation = "place-or-body"

// types maps the corpora's types to what Universal NER would call them. A type
// that is missing goes by the part before its "_", or else is no name.
var types = func() map[string][]string {
	m := map[string][]string{}
	for ours, theirs := range map[string]string{
		"PER": "PER PERSON Person person politician writer musicalartist scientist researcher",
		"LOC": "LOC GPE FAC Location GeopoliticalEntity location place country building",
		"ORG": "ORG Company org organization organisation politicalparty band university corporation group magazine",

		"LOC ORG":       "building_restaurant building_hotel building_hospital " + placeOrOrganisation,
		"PER O":         "other_god",
		"ORG O":         "BusinessUnit academicjournal conference product product_software programlang",
		"LOC O":         "astronomicalobject other_astronomything",
		"PER LOC ORG O": unknown,
	} {
		for typ := range strings.FieldsSeq(theirs) {
			m[typ] = strings.Fields(ours)
		}
	}
	return m
}()

var (
	joiners   = setOf("of the and for & - 's de la del du da di van von der al el")
	adherents = setOf(`Democrat Republican Christian Christianity Muslim Islam Jew Judaism Hindu Hinduism Buddhist Buddhism
		Catholicism Protestant Methodist Baptist Presbyterian Anglican Lutheran Nazi Communist Marxist Arab`)
	calendar = setOf(`January February March April May June July August September October November December
		Monday Tuesday Wednesday Thursday Friday Saturday Sunday`)
	titles = setOf(`Mr Mr. Mrs Mrs. Ms Ms. Dr Dr. Sir Dame President Senator Sen. Governor Gov. Professor Prof.
		General Gen. Colonel Captain Lieutenant Admiral Judge Rev. Reverend King Queen Prince Princess Emperor Pope Minister`)
)

// conventions rewrite other corpora's labels as Universal NER's annotators would
// have given them, with partial labels where that cannot be known.
type conventions struct {
	pos *tagger.Tagger
	// Counts of how words are used where they do not open a sentence.
	uses, adjectives map[string]int
	places           map[string]int // times that a phrase is marked as one
}

// count notes how the examples use their words.
func (c *conventions) count(examples []example) error {
	for _, e := range examples {
		s, err := c.pos.TagWords(e.words...)
		if err != nil {
			return err
		}
		for _, span := range e.spans {
			if span.Type == "LOC" {
				c.places[e.text(span)]++
			}
		}
		for _, token := range s.Tokens[1:] {
			c.uses[token.Text]++
			if token.Label("xpos") == "JJ" {
				c.adjectives[token.Text]++
			}
		}
	}
	return nil
}

// isNationality holds for words such as "French", "Catholic" and "Canadians".
func (c *conventions) isNationality(word string) bool {
	word = strings.TrimSuffix(word[strings.LastIndex(word, "-")+1:], "s")
	return adherents[word] || isCapitalised(word) && c.adjectives[word] >= 2 && 3*c.adjectives[word] > c.uses[word] && !c.isCommon(word)
}

// isCommon holds for a word that is mostly written without a capital.
func (c *conventions) isCommon(word string) bool {
	return c.uses[strings.ToLower(word)] > c.uses[word]
}

func (c *conventions) labels(e example, from source) []string {
	if from.native {
		return corpus.IOB2.Encode(e.spans, len(e.words))
	}
	labels := allOutside(len(e.words))
	if from.incomplete {
		c.markCapitalsUnknown(labels, e.words)
	}
	for _, span := range e.spans {
		if from.wideSpans {
			span = narrowed(span, e.words)
		}
		if from.metonymic && span.Type == "organization" && c.places[e.text(span)] > 1 {
			span.Type = placeOrOrganisation
		}
		c.relabel(labels[span.Start:span.End], e.words[span.Start:span.End], span.Type)
	}
	bridgeUnknowns(labels, e.words)
	return labels
}

// bridgeUnknowns makes unknown the joiners between two unknown words, as a name
// may run on through "of" or "of the".
func bridgeUnknowns(labels, words []string) {
	for t := 1; t+1 < len(labels); t++ {
		next := t
		for next < len(labels) && labels[next] == outside && joiners[words[next]] {
			next++
		}
		if next > t && next < len(labels) && labels[t-1] == unknown && labels[next] == unknown {
			fill(labels[t:next], unknown)
		}
	}
}

// markCapitalsUnknown covers the words that may be unmarked names.
func (c *conventions) markCapitalsUnknown(labels, words []string) {
	for t := len(words) - 1; t >= 0; t-- {
		word, beforeName := words[t], t+1 < len(words) && labels[t+1] == unknown
		plain := t == 0 && c.isCommon(word) || calendar[word] || titles[word] || c.isNationality(word)
		if isCapitalised(word) && (!plain || beforeName && t > 0) {
			labels[t] = unknown
		}
	}
}

// relabel writes the labels of one span.
func (c *conventions) relabel(labels, words []string, typ string) {
	general, _, _ := strings.Cut(typ, "_")
	choices, ok := types[typ]
	if !ok {
		choices = types[general]
	}
	fill(labels, outside)
	isPerson := slices.Equal(choices, []string{"PER"})
	for t, word := range words { // "Paris , France" and "Spain 's Ebro" are two places each
		if slices.Equal(choices, []string{"LOC"}) && (word == "," || word == "'s" && c.places[strings.Join(words[:t], " ")] > 1) {
			c.relabel(labels[:t], words[:t], typ)
			c.relabel(labels[t+1:], words[t+1:], typ)
			return
		}
	}
	for len(words) > 0 && (words[0] == "the" || isPerson && titles[words[0]]) {
		labels, words = labels[1:], words[1:]
	}
	if n := len(words); n > 1 && isPossessive(words[n-1]) && isPerson {
		labels, words = labels[:n-1], words[:n-1]
	}
	switch n := len(words); {
	case n == 0 || len(choices) == 0 || words[0][0] == '@': // no name
	case !isPerson && c.isNationality(words[n-1]) && (n == 1 || choices[0] == "LOC"): // "French" is none either
	case len(choices) == 4 || words[0][0] == '#' || isPerson && n == 1 && c.isCommon(words[0]):
		fill(labels, unknown)
	default:
		fill(labels, labelOf("I-", choices))
		labels[0] = labelOf("B-", choices)
	}
}

// narrowed returns a span without its article and its mark of possession.
func narrowed(span corpus.Span, words []string) corpus.Span {
	if span.End-span.Start > 1 && words[span.Start] == "The" {
		span.Start++
	}
	if span.End-span.Start > 1 && isPossessive(words[span.End-1]) {
		span.End--
	}
	return span
}

func isPossessive(word string) bool {
	return word == "'s" || word == "’s" || word == "'" || word == "’"
}

func labelOf(prefix string, choices []string) string {
	labels := slices.Clone(choices)
	for i, typ := range labels {
		if typ != outside {
			labels[i] = prefix + typ
		}
	}
	return strings.Join(labels, "|")
}

func fill(labels []string, label string) {
	for t := range labels {
		labels[t] = label
	}
}
