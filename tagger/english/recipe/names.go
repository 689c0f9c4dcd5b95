package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// A source is a corpus of names.
type source struct {
	name    string
	files   string
	heldOut string // further files, which -hold-out scores and does not learn
	read    format
	weight  float64

	native     bool // it follows Universal NER's conventions already
	incomplete bool // it leaves some names unmarked
	figurative bool // it often calls a country an organisation
	wide       bool // it takes "The" and "'s" into names
}

var sources = []source{
	{name: "uner-ewt", files: "uner-ewt/train.iob2.gz", heldOut: "uner-ewt/dev.iob2.gz", read: readUniversalNER, weight: 4.5, native: true},
	{name: "gum", files: "gum/[abciv]*.conllu.gz", heldOut: "gum/news.conllu.gz", read: readGUM, weight: 0.8, figurative: true},
	{name: "docred", files: "docred/*test*.json.gz docred/train_annotated.json.gz", heldOut: "docred/dev_revised.json.gz", read: readDocRED, weight: 0.55},
	{name: "crossner", files: "crossner/*.t*.txt.gz", heldOut: "crossner/*.dev.txt.gz", read: readPairs, weight: 0.6},
	{name: "fewnerd", files: "fewnerd/*.gz", read: readPairs, weight: 0.22, incomplete: true},
	{name: "wnut17", files: "wnut17/*.conll.gz", heldOut: "wnut17/emerging.test.annotated.gz", read: readPairs, weight: 0.4},
	{name: "btc", files: "btc/[abefh].conll.gz", heldOut: "btc/g.conll.gz", read: readPairs, weight: 0.4},
	{name: "masc", files: "masc/[c-fjl-t]*.conll.gz", heldOut: "masc/blog.conll.gz", read: readMASC, weight: 0.6},
	{name: "silver", files: "silver/voa.conll.gz silver/wikipedia.conll.gz", read: readPairs, weight: 0.2, wide: true},
	{name: "news", heldOut: "silver/wikinews.conll.gz", read: readEarlyNews, weight: 0.3, wide: true},
}

// without returns the sources but for those named. The first sets the
// conventions, so it stays.
func without(names []string) ([]source, error) {
	kept := slices.Clone(sources)
	for _, name := range names {
		i := slices.IndexFunc(kept, func(s source) bool { return s.name == name })
		if i < 1 {
			return nil, fmt.Errorf("%q is no corpus of names that can be left out", name)
		}
		kept = slices.Delete(kept, i, i+1)
	}
	return kept, nil
}

const eitherPlaceOrBody = "place-or-body"

// types maps the corpora's types to what Universal NER would call them. A type
// that is missing goes by the part before its "_", or else is no name.
var types = func() map[string][]string {
	m := map[string][]string{}
	for ours, theirs := range map[string]string{
		"PER": "PER PERSON person politician writer musicalartist scientist researcher",
		"LOC": "LOC GPE FAC location place country building",
		"ORG": "ORG org organization organisation politicalparty band university corporation group magazine",

		"LOC ORG":       "building_restaurant building_hotel building_hospital " + eitherPlaceOrBody,
		"PER O":         "other_god",
		"ORG O":         "academicjournal conference product product_software programlang",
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
	followers = setOf(`Democrat Republican Christian Christianity Muslim Islam Jew Judaism Hindu Hinduism Buddhist Buddhism
		Catholicism Protestant Methodist Baptist Presbyterian Anglican Lutheran Nazi Communist Marxist Arab`)
	calendar = setOf(`January February March April May June July August September October November December
		Monday Tuesday Wednesday Thursday Friday Saturday Sunday`)
	titles = setOf(`Mr Mr. Mrs Mrs. Ms Ms. Dr Dr. Sir Dame President Senator Sen. Governor Gov. Professor Prof.
		General Gen. Colonel Captain Lieutenant Admiral Judge Rev. Reverend King Queen Prince Princess Emperor Pope Minister`)
)

// conventions rewrite other corpora's labels as Universal NER's annotators would
// have given them, and leave open what cannot be known.
type conventions struct {
	pos *tagger.Tagger
	// Counts of how words are used where they do not open a sentence.
	uses, adjectives map[string]int
	places           map[string]int // times that a phrase is marked as one
}

// study notes how the examples use their words.
func (c *conventions) study(examples []example) error {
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
			if c.uses[token.Text]++; token.Label("xpos") == "JJ" {
				c.adjectives[token.Text]++
			}
		}
	}
	return nil
}

// isNationality holds for words such as "French", "Catholic" and "Canadians".
func (c *conventions) isNationality(word string) bool {
	word = strings.TrimSuffix(word[strings.LastIndex(word, "-")+1:], "s")
	return followers[word] || isCapitalised(word) && c.adjectives[word] >= 2 && 3*c.adjectives[word] > c.uses[word] && !c.isCommon(word)
}

// isCommon holds for a word that is mostly written without a capital.
func (c *conventions) isCommon(word string) bool {
	return c.uses[strings.ToLower(word)] > c.uses[word]
}

func (c *conventions) labels(e example, from source) []string {
	if from.native {
		return corpus.IOB2.Encode(e.spans, len(e.words))
	}
	labels := slices.Repeat([]string{outside}, len(e.words))
	if from.incomplete {
		c.doubtCapitals(labels, e.words)
	}
	for _, span := range e.spans {
		if from.wide {
			span = narrowed(span, e.words)
		}
		if from.figurative && span.Type == "organization" && c.places[e.text(span)] > 1 {
			span.Type = eitherPlaceOrBody
		}
		c.relabel(labels[span.Start:span.End], e.words[span.Start:span.End], span.Type)
	}
	for t := 1; t+1 < len(labels); t++ { // a name may run on through "of" or "of the"
		next := t
		for next < len(labels) && labels[next] == outside && joiners[e.words[next]] {
			next++
		}
		if next > t && next < len(labels) && labels[t-1] == unknown && labels[next] == unknown {
			fill(labels[t:next], unknown)
		}
	}
	return labels
}

// doubtCapitals leaves open the words that may be unmarked names.
func (c *conventions) doubtCapitals(labels, words []string) {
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
	case n == 0 || len(choices) == 0 || words[0][0] == '@':
	case !isPerson && c.isNationality(words[n-1]) && (n == 1 || choices[0] == "LOC"):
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

// isMostlyUnknown holds for a sentence that would cost more time than it is worth.
func isMostlyUnknown(labels []string) bool {
	balance := 0
	for _, label := range labels {
		if label == unknown {
			balance++
		} else if label != outside {
			balance -= 2
		}
	}
	return balance > 1
}

// readNames returns the corpora of names, in Universal NER's conventions.
func readNames(data folder, sources []source, pos *tagger.Tagger) ([]part, error) {
	c := &conventions{pos, map[string]int{}, map[string]int{}, map[string]int{}}
	examples := map[string][]example{}
	for _, from := range sources {
		for _, files := range []string{from.files, from.heldOut} {
			more, err := data.examples(files, from.read)
			if err == nil {
				err = c.study(more)
			}
			if err != nil {
				return nil, err
			}
			examples[files] = more
		}
	}
	var parts []part
	for _, from := range sources {
		convert := func(files string) (sentences []*corpus.Sentence) {
			opens := false
			for _, e := range examples[files] {
				opens = opens || e.opensDocument
				if labels := c.labels(e, from); !isMostlyUnknown(labels) {
					s := labelled(e.words, from.weight, corpus.Layer{Name: "ner", Labels: labels})
					s.NewDocument, opens = opens, false
					sentences = append(sentences, s)
				}
			}
			return sentences
		}
		parts = append(parts, part{from.name, convert(from.files), convert(from.heldOut)})
	}
	return parts, nil
}
