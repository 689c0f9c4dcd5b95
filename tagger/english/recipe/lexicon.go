package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/features"
)

// A fame says how surely a name is that of a company.
type fame int

const (
	unlisted fame = iota
	obscure       // small, or known by more words
	known
	famous
)

// The ranks among traded companies down to which one is famous, and known.
const famousRank, knownRank = 1000, 3000

var legalForms = setOf("inc corp corporation co company ltd limited plc llc lp l.p llp sa s.a nv n.v ag se gmbh ab asa spa s.p.a & and com")

// A lexicon is what the lists say of each name, whatever its case.
type lexicon struct {
	*lists
	fame    map[string]fame
	written map[string]string // a company's name with its capitals
	// How often a word is the first and the last of a listed person's name,
	// counting 1 for being listed as a name of that kind.
	first, last map[string]int
}

func newLexicon(l *lists) *lexicon {
	x := &lexicon{l, map[string]fame{}, map[string]string{}, map[string]int{}, map[string]int{}}
	x.countPeople()
	x.rankCompanies()
	return x
}

func (x *lexicon) countPeople() {
	for name := range folded(x.given) {
		x.first[name]++
	}
	for name := range folded(x.family) {
		x.last[name]++
	}
	for name := range folded(x.people) {
		if words := strings.Fields(name); len(words) > 1 {
			x.first[words[0]]++
			x.last[words[len(words)-1]]++
		}
	}
}

// rankCompanies gives each company the fame of its best list, or more if several have it.
func (x *lexicon) rankCompanies() {
	trades := tradeWords(x.traded, x.companies)
	votes := map[string]int{}
	for _, list := range []struct {
		names []string
		fame  fame
	}{
		{x.companies, known}, {x.brands, known}, {x.laboratories, obscure},
		{x.traded[:min(famousRank, len(x.traded))], famous}, {x.traded[:min(knownRank, len(x.traded))], known}, {x.traded, obscure},
	} {
		voted := map[string]bool{}
		for _, name := range list.names {
			full, short := shorten(name, trades)
			for _, form := range []string{name, full, short} {
				key, rank := strings.ToLower(form), list.fame
				if form == short && short != full {
					rank--
				}
				if rank == unlisted || form == name && name != full && rank == obscure {
					continue
				}
				x.fame[key] = max(x.fame[key], rank)
				if x.written[key] == "" {
					x.written[key] = form
				}
				voted[key] = true
			}
		}
		for key := range voted {
			votes[key]++
		}
	}
	others := folded(x.people, x.places)
	for key, n := range votes {
		isDistinct := !others[key] && x.last[key] < 3
		if n > 2 || n > 1 && x.fame[key] == known && isDistinct {
			x.fame[key] = famous
		}
	}
}

// tradeWords returns the words that end many companies' names, such as "systems".
func tradeWords(lists ...[]string) map[string]bool {
	const often = 8
	counts, trades := map[string]int{}, map[string]bool{}
	for name := range folded(lists...) {
		full, _ := shorten(name, nil)
		if _, last, ok := cutLastWord(full); ok {
			counts[last]++
			trades[last] = counts[last] >= often
		}
	}
	return trades
}

// shorten returns a company's name without its legal form, and without its
// trade too: "Cisco Systems" and "Cisco" for "Cisco Systems Inc.".
func shorten(name string, trades map[string]bool) (full, short string) {
	without := func(name string, ends map[string]bool) string {
		for {
			rest, last, ok := cutLastWord(name)
			last = strings.ToLower(strings.TrimSuffix(last, "."))
			_, previous, _ := cutLastWord(rest)
			isTrade := ends[last] && !joiners[strings.ToLower(previous)] // not in "Bank of Systems"
			if !ok || !isTrade && !legalForms[last] {
				return name
			}
			name = rest
		}
	}
	full = without(strings.TrimPrefix(name, "The "), nil)
	return full, without(full, trades)
}

func cutLastWord(name string) (rest, last string, ok bool) {
	space := strings.LastIndex(name, " ")
	return name[:max(0, space)], name[space+1:], space > 0
}

// folded returns the set of the names in small letters.
func folded(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		set[strings.ToLower(name)] = true
	}
	return set
}

// companiesFrom returns, in small letters, the companies with at least some fame.
func (x *lexicon) companiesFrom(least fame) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(x.fame)), func(name string) bool { return x.fame[name] < least })
}

// isOneWord holds for a name that is surely one token. The word table has those,
// at less cost than a gazetteer.
func isOneWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// gazetteers returns the names of several words.
func (x *lexicon) gazetteers() []features.Gazetteer {
	people, places, companies := folded(x.people), folded(x.places), folded(x.companiesFrom(known))
	maps.DeleteFunc(companies, func(name string, _ bool) bool { return x.fame[name] < famous && (people[name] || places[name]) })
	var all []features.Gazetteer
	add := func(name string, phrases map[string]bool) {
		all = append(all, features.Gazetteer{Name: name, Phrases: slices.DeleteFunc(slices.Sorted(maps.Keys(phrases)), isOneWord)})
	}
	famousNames := folded(x.companiesFrom(famous))
	for _, name := range x.companiesFrom(famous) {
		famousNames[strings.Replace(name, " ", "-", 1)] = true // the SEC writes no hyphens
	}
	add("famous", famousNames)
	add("companies", companies)
	add("bodies", folded(x.organisations, x.operators))
	add("places", places)
	return all
}

// levels returns what the lists say of each word alone.
func (x *lexicon) levels(words []string) []level {
	organisations, acronyms, works := folded(x.organisations, x.operators), folded(x.acronyms), folded(x.works, x.products)
	places, towns, peoples := folded(x.places), folded(x.towns), folded(x.languages, x.peoples)
	describe := func(name string, class func(word string) string) level {
		return describeWords(name, len(words), func(row int) string { return class(strings.ToLower(words[row])) })
	}
	return []level{
		describe("person", func(word string) string {
			return fmt.Sprint(step(x.first[word], 1, 2, 5, 30), step(x.last[word], 1, 2, 5))
		}),
		describe("company", func(word string) string { return fmt.Sprint(x.fame[word]) }),
		describe("lists", func(word string) string {
			return fmt.Sprint(organisations[word], acronyms[word], works[word], places[word], places[word] || towns[word], peoples[word] || peoples[word+" language"])
		}),
	}
}

// step returns how many of the ascending limits n has reached.
func step(n int, limits ...int) int {
	reached, _ := slices.BinarySearch(limits, n+1)
	return reached
}
