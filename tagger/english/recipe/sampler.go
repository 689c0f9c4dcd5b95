package main

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A nameSampler draws names from the lists, to stand in the corpora's sentences.
// Many are in no gazetteer, so that a model does not come to need one.
type nameSampler struct {
	random *rand.Rand

	famous, known, obscure []string // companies
	organisations          []string // of other kinds
	places                 []string
	people, given          []string
	surnames               []string // of the listed people
	family                 []string // from the list of family names
	ambiguous              []string // surnames that are better known as places or companies

	// By type, the short form of the last person and company that were named in full.
	short map[string]string
}

func newNameSampler(res resources) *nameSampler {
	c := &nameSampler{random: rand.New(rand.NewPCG(4, 4)), short: map[string]string{}}
	x := res.lexicon
	f := nameFilter{res, folded(x.places), folded(x.people), folded(x.languages, x.peoples)}
	c.addCompanies(f)
	c.addPeople(f)
	c.organisations = keep(slices.Concat(x.operators, x.institutes), func(name string) bool {
		return strings.Contains(name, " ") && !f.places[strings.ToLower(name)]
	})
	c.places = keep(x.places, func(name string) bool {
		return !isOneWord(name) || !f.isCommon(name) && x.last[strings.ToLower(name)] < 2
	})
	return c
}

func (c *nameSampler) addCompanies(f nameFilter) {
	x := f.lexicon
	for _, key := range x.companiesFrom(obscure) {
		name, fame := restoreCase(x.written[key], f.rbmTable), x.fame[key]
		doubtful := f.places[key] || f.people[key] || isOneWord(name) && (f.isCommon(name) || x.last[key] > 2)
		if len(name) < 3 || f.hasOtherUse(name) || x.first[key] > 4 || doubtful && fame < famous {
			continue
		}
		switch fame {
		case famous:
			c.famous = append(c.famous, name)
		case known:
			c.known = append(c.known, name)
		default:
			c.obscure = append(c.obscure, name)
		}
	}
}

func (c *nameSampler) addPeople(f nameFilter) {
	x := f.lexicon
	var given, surnames []string
	for _, name := range x.people {
		words := strings.Fields(name)
		if len(words) == 2 && !titles[words[0]] && !f.isKnownCompany(name) {
			c.people = append(c.people, name)
			given = append(given, words[0])
			surnames = append(surnames, words[1])
		}
	}
	c.given = slices.Concat(
		keep(given, func(word string) bool { return x.first[strings.ToLower(word)] > 1 && !f.hasOtherUse(word) }),
		keep(x.given, func(word string) bool { return f.isOnlyAName(word) && f.table.Find(word) >= 0 }),
	)
	c.family = keep(x.family, f.isOnlyAName)
	c.ambiguous = keep(surnames, func(word string) bool { return f.isMostlyPlace(word) || f.isKnownCompany(word) })
	c.surnames = keep(surnames, func(word string) bool { return !f.hasOtherUse(word) })
}

// A nameFilter finds the listed names that would mislead as examples.
type nameFilter struct {
	resources
	places, people, peoples map[string]bool // in small letters
}

// isCommon holds for a word that the plain text has more often in small letters.
func (f nameFilter) isCommon(word string) bool {
	small, capital := f.rbmTable.Find(strings.ToLower(word)), f.rbmTable.Find(word)
	return small >= 0 && (capital < 0 || small < capital)
}

func (f nameFilter) isKnownCompany(name string) bool {
	return f.lexicon.fame[strings.ToLower(name)] >= known
}

func (f nameFilter) isMostlyPlace(word string) bool {
	return smoothedShare(f.usageOf(word).names, "S-LOC") > 0.5
}

// hasOtherUse holds for a place, an adjective, a day or month, a title or a people.
func (f nameFilter) hasOtherUse(word string) bool {
	isAdjective := smoothedShare(f.usageOf(word).tags, "JJ") > 0.3
	return f.isMostlyPlace(word) || isAdjective || calendar[word] || titles[word] || f.peoples[strings.ToLower(word)]
}

// isOnlyAName holds for a word that is unlikely to be anything but a person's name.
func (f nameFilter) isOnlyAName(word string) bool {
	return isOneWord(word) && isCapitalised(word) && len(word) > 2 &&
		!f.isCommon(word) && !f.hasOtherUse(word) && !f.isKnownCompany(word)
}

// smoothedShare returns a label's share of the counts, or less where they are few.
func smoothedShare(counts map[string]int, label string) float64 {
	_, total := commonest(counts, 0)
	return float64(counts[label]) / float64(total+3)
}

func keep[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return !wanted(x) })
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (c *nameSampler) oneOf(lists ...[]string) string {
	return pick(c.random, pick(c.random, lists...)...)
}

var companyEndings = []string{" Inc.", " Inc", " , Inc.", " Corp.", " Corporation", " Co.", " & Co.", " Ltd", " Ltd.", " LLC", " , LLC", " LLP", " plc", " GmbH", " AG", " Group", " Industries Inc.", " Holdings", " Systems Ltd"}

func (c *nameSampler) organisation() string {
	percentile := c.random.IntN(100)
	switch {
	case percentile < 70:
		return c.oneOf(c.famous, c.famous, c.famous, c.famous, c.known, c.known, c.obscure)
	case percentile < 82:
		name, _ := shorten(c.oneOf(c.famous, c.obscure, c.obscure, c.surnames), nil)
		c.short["ORG"] = name
		return name + c.oneOf(companyEndings)
	case percentile < 85:
		return c.oneOf(c.surnames) + " & " + c.oneOf(c.surnames) + pick(c.random, "", "", " LLP")
	}
	return c.oneOf(c.organisations)
}

func (c *nameSampler) person() string {
	percentile := c.random.IntN(100)
	switch {
	case percentile < 20:
		return c.oneOf(c.people)
	case percentile < 70:
		c.short["PER"] = c.oneOf(c.surnames, c.surnames, c.family, c.ambiguous)
		return c.oneOf(c.given) + " " + c.short["PER"]
	case percentile < 85:
		return c.oneOf(c.given)
	}
	return c.oneOf(c.surnames)
}
