package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// A cast draws names from the lists, to stand in the corpora's sentences. Many
// are in no gazetteer, so that a model does not come to need one.
type cast struct {
	random                          *rand.Rand
	famous, known, obscure, bodies  []string
	people, given, family, surnames []string
	places                          []string
	twoFaced                        []string // surnames that are better known as places or companies
	// What the last person and company that were named in full are called for short.
	short map[string]string
}

func newCast(m material) *cast {
	x, c := m.lexicon, &cast{random: rand.New(rand.NewPCG(4, 4)), short: map[string]string{}}
	places, people, peoples := folded(x.places), folded(x.people), folded(x.languages, x.peoples)
	// share returns how often the plain text has a word as a label, or 0 if it hardly has the word.
	share := func(word string, counts func(usage) map[string]int, label string) float64 {
		row := m.table.Find(word)
		if row < 0 {
			return 0
		}
		_, total := commonest(counts(m.usages[row]), 0)
		return float64(counts(m.usages[row])[label]) / float64(total+3)
	}
	names, tags := func(u usage) map[string]int { return u.names }, func(u usage) map[string]int { return u.tags }
	isCommon := func(word string) bool {
		small, capital := m.learnt.Find(strings.ToLower(word)), m.learnt.Find(word)
		return small >= 0 && (capital < 0 || small < capital)
	}
	isOther := func(word string) bool {
		return share(word, names, "S-LOC") > 0.5 || share(word, tags, "JJ") > 0.3 || calendar[word] || titles[word] || peoples[strings.ToLower(word)]
	}
	for _, key := range x.companiesFrom(obscure) {
		name, fame := respell(x.spelling[key], m.learnt), x.fame[key]
		doubtful := places[key] || people[key] || isOneWord(name) && (isCommon(name) || x.last[key] > 2)
		switch {
		case len(name) < 3 || isOther(name) || x.first[key] > 4 || doubtful && fame < famous:
		case fame == famous:
			c.famous = append(c.famous, name)
		case fame == known:
			c.known = append(c.known, name)
		default:
			c.obscure = append(c.obscure, name)
		}
	}
	isPlain := func(word string) bool {
		return isOneWord(word) && isCapitalised(word) && len(word) > 2 && !isCommon(word) && !isOther(word) && x.fame[strings.ToLower(word)] < known
	}
	for _, name := range x.people {
		if words := strings.Fields(name); len(words) == 2 && !titles[words[0]] && x.fame[strings.ToLower(name)] < known {
			c.people = append(c.people, name)
			c.given, c.surnames = append(c.given, words[0]), append(c.surnames, words[1])
		}
	}
	c.given = keep(c.given, func(word string) bool { return x.first[strings.ToLower(word)] > 1 && !isOther(word) })
	c.given = append(c.given, keep(x.given, func(word string) bool { return isPlain(word) && m.table.Find(word) >= 0 })...)
	c.family = keep(x.family, isPlain)
	c.twoFaced = keep(c.surnames, func(word string) bool {
		return share(word, names, "S-LOC") > 0.5 || x.fame[strings.ToLower(word)] >= known
	})
	c.surnames = keep(c.surnames, func(word string) bool { return !isOther(word) })
	c.bodies = keep(slices.Concat(x.operators, x.institutes), func(name string) bool { return strings.Contains(name, " ") && !places[strings.ToLower(name)] })
	c.places = keep(x.places, func(name string) bool {
		return !isOneWord(name) || !isCommon(name) && x.last[strings.ToLower(name)] < 2
	})
	return c
}

func keep(names []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !wanted(name) })
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (c *cast) oneOf(lists ...[]string) string { return pick(c.random, pick(c.random, lists...)...) }

var companyEndings = []string{" Inc.", " Inc", " , Inc.", " Corp.", " Corporation", " Co.", " & Co.", " Ltd", " Ltd.", " LLC", " , LLC", " LLP", " plc", " GmbH", " AG", " Group"}

func (c *cast) organisation() string {
	switch lot := c.random.IntN(100); {
	case lot < 70:
		return c.oneOf(c.famous, c.famous, c.famous, c.famous, c.known, c.known, c.obscure)
	case lot < 82:
		name, _ := shorten(c.oneOf(c.famous, c.obscure, c.obscure, c.surnames), nil)
		c.short["ORG"] = name
		return name + c.oneOf(companyEndings)
	case lot < 85:
		return c.oneOf(c.surnames) + " & " + c.oneOf(c.surnames) + pick(c.random, "", "", " LLP")
	}
	return c.oneOf(c.bodies)
}

func (c *cast) person() string {
	switch lot := c.random.IntN(100); {
	case lot < 20:
		return c.oneOf(c.people)
	case lot < 70:
		c.short["PER"] = c.oneOf(c.surnames, c.surnames, c.family, c.twoFaced)
		return c.oneOf(c.given) + " " + c.short["PER"]
	case lot < 85:
		return c.oneOf(c.given)
	}
	return c.oneOf(c.surnames)
}

var (
	// roles stand before a person's name, and are no part of it.
	roles = strings.Fields(`Plaintiff Defendant Appellant Appellee Petitioner Respondent Claimant Witness Attorney Counsel Justice Judge
		Officer Detective Sergeant Agent Inspector Patient Nurse Doctor Coach Director Manager Chairman Chairwoman Secretary
		Commissioner Councillor Mayor Representative Ambassador Professor Pastor Spokesman CEO CFO`)
	nameSplitter = strings.NewReplacer("-", " - ", "'s", " 's", "’s", " ’s")
)

// recast returns a copy of a sentence with listed names for its own. One that
// may as well be a person's as a company's becomes either. The first of each
// type is the one that earlier names, if it does.
func (c *cast) recast(s *corpus.Sentence, earlier map[string]string, isVerb func(word string) bool) *corpus.Sentence {
	return rewrite(s, func(span corpus.Span) phrase {
		before, after := "", ""
		if span.Start > 0 {
			before = s.Words()[span.Start-1]
		}
		if span.End < s.Len() {
			after = s.Words()[span.End]
		}
		typ, bare := span.Type, !isCapitalised(before) && before != "the"
		if typ != "LOC" && bare && (isVerb(after) || isPossessive(after)) && (before == "" || smallWords[before] || before == "that" || before == ",") {
			typ = pick(c.random, "PER", "ORG", "ORG", "ORG")
			if earlier["PER"] != "" && c.random.IntN(2) == 0 {
				typ = "PER"
			}
		}
		var lead, name, tail string
		switch {
		case earlier[typ] != "":
			name = earlier[typ]
			delete(earlier, typ)
		case typ == "ORG":
			name = c.organisation()
		case typ == "LOC":
			name = c.oneOf(c.places)
		default:
			name = c.person()
			if lot := c.random.IntN(100); bare && lot < 8 {
				lead, name = c.oneOf(roles), pick(c.random, name, c.oneOf(c.surnames, c.family))
			} else if bare && lot < 11 {
				name, tail = c.oneOf(c.surnames, c.family), pick(c.random, "et al.", "et al .", "et al. ( 2015 )", "et al. , 2009")
			}
		}
		start := len(strings.Fields(lead))
		words := strings.Fields(lead + " " + nameSplitter.Replace(name))
		named := []corpus.Span{{Type: typ, Start: start, End: len(words)}}
		words = append(words, strings.Fields(tail)...)
		return phrase{words, corpus.IOB2.Encode(named, len(words))}
	})
}

// withListedNames returns copies of short sentences with names from the
// lists. One that names someone in full has a sequel, which may do so for short.
func withListedNames(m material, sentences []*corpus.Sentence, copies int, weight float64) (recast []*corpus.Sentence) {
	const longest = 22
	brief := slices.DeleteFunc(slices.Clone(sentences), func(s *corpus.Sentence) bool {
		return s.Len() > longest || slices.ContainsFunc(layersOf(s)[0].Labels, corpus.IsPartial) ||
			!slices.ContainsFunc(spansIn(s), func(span corpus.Span) bool { return span.Type != "LOC" })
	})
	c := newCast(m)
	for range copies {
		earlier := c.short
		c.short = map[string]string{}
		isSequel := len(earlier) > 0
		s := c.recast(pick(c.random, brief...), earlier, m.isVerb)
		s.Weight, s.NewDocument = weight, !isSequel
		recast = append(recast, s)
	}
	return recast
}

func (m material) isVerb(word string) bool {
	row := m.table.Find(word)
	return row >= 0 && slices.Contains([]string{"VBD", "VBZ", "MD"}, m.usages[row].tagClass(1))
}

// withNeutralNames returns scraps of sentences that have a person or an
// organisation as a subject or an object, with a well-known company or a person
// in its place. Only the name itself then tells the two apart.
func withNeutralNames(m material, sentences []*corpus.Sentence, copies int, weight float64) (scraps []*corpus.Sentence) {
	const reach = 3
	var sides [][2]phrase
	for _, s := range sentences {
		words, labels := s.Words(), layersOf(s)[0].Labels
		for _, span := range spansIn(s) {
			start, end := max(span.Start-reach, 0), min(span.End+reach, len(words))
			before, after := phrase{words[start:span.Start], labels[start:span.Start]}, phrase{words[span.End:end], labels[span.End:end]}
			isSubject := span.Start == 0 && end > span.End && m.isVerb(words[span.End])
			isObject := span.Start > 0 && (m.isVerb(words[span.Start-1]) || towards[words[span.Start-1]])
			isAlone := !slices.ContainsFunc(joined(before, after).labels, func(label string) bool { return label != outside })
			if (span.Type == "PER" || span.Type == "ORG") && (isSubject || isObject) && isAlone {
				sides = append(sides, [2]phrase{before, after})
			}
		}
	}
	c := newCast(m)
	for range copies {
		typ, name := "ORG", c.oneOf(c.famous, c.famous, c.known)
		if c.random.IntN(3) == 0 {
			typ, name = "PER", c.person()
		}
		words, around := strings.Fields(nameSplitter.Replace(name)), pick(c.random, sides...)
		scrap := joined(around[0], phrase{words, spanning(typ, len(words))}, around[1])
		scraps = append(scraps, labelled(scrap.words, weight, corpus.Layer{Name: "ner", Labels: scrap.labels}))
	}
	return scraps
}

var towards = setOf("for to from with against")
