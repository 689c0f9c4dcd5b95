package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// This file reads the lexicons that are tables, with a form, a lemma, a part of speech and a note on each line.

// lexiconTags maps the tables' parts of speech to ours. The treebanks have all the other words.
var lexiconTags = map[string]string{
	"v": "VERB", "V": "VERB", "V.PTCP": "VERB", "V.CVB": "VERB", "VER": "VERB",
	"n": "NOUN", "NOM": "NOUN", "adj": "ADJ", "ADJ": "ADJ", "prop": "PROPN",
}

// eachRow reads some tables.
func (l *lexicon) eachRow(visit func(form string, r reading), names ...string) error {
	for _, name := range names {
		path := filepath.Join(l.folder, name)
		text, err := readGzip(path)
		if err != nil {
			return err
		}
		for line := range strings.Lines(text) {
			cells := strings.Split(line, "\t")
			if len(cells) != 4 {
				return fmt.Errorf("%s: %q does not have 4 columns", path, line)
			}
			if upos := lexiconTags[cells[2]]; upos != "" && !strings.Contains(cells[1], " ") {
				visit(cells[0], reading{lemma: cells[1], upos: upos})
			}
		}
	}
	return nil
}

func (l *lexicon) readSpanish() error {
	return l.eachRow(func(form string, r reading) {
		switch r.upos {
		case "VERB":
			r.lemma = strings.TrimSuffix(r.lemma, "se") // the pronoun is a word of its own
		case "PROPN":
			form = withCapitalsOf(r.lemma, form)
		}
		l.add(form, r)
	}, "wiktionary-frequent.tsv.gz", "unimorph-verbs-sample.tsv.gz")
}

// particleMark is what the Dutch treebanks put inside the lemma of a separable verb, as in "op_bellen".
const particleMark = "_"

func (l *lexicon) readDutch() error {
	marked := map[string]string{}
	err := l.eachRow(func(form string, r reading) {
		for i := 2; r.upos == "VERB" && i < min(len(form), len(r.lemma)) && form[:i] == r.lemma[:i]; i++ {
			if strings.HasPrefix(form[i:], "ge"+r.lemma[i:i+1]) && strings.Count(form, "ge") > strings.Count(r.lemma, "ge") { // "opgebeld"
				marked[r.lemma] = r.lemma[:i] + particleMark + r.lemma[i:]
			}
		}
	}, "unimorph.tsv.gz")
	if err != nil {
		return err
	}
	return l.eachRow(func(form string, r reading) {
		if lemma := marked[r.lemma]; lemma != "" && r.upos == "VERB" {
			r.lemma = lemma
		}
		l.add(form, r)
	}, "unimorph.tsv.gz")
}

var frenchInfinitive = regexp.MustCompile(`(er|ir|ïr|[dtvc]re|[iuo]re|pre)$`)

// readFrench works out the lemmas that Lexique lacks.
func (l *lexicon) readFrench() error {
	type word struct{ form, upos string }
	listed := map[word]bool{}
	if err := l.eachRow(func(form string, r reading) { listed[word{form, r.upos}] = true }, "lexique-pos.tsv.gz"); err != nil {
		return err
	}
	for w := range listed {
		has := func(ending string) bool { return listed[word{w.form + ending, w.upos}] }
		var endings []string
		switch {
		case w.upos == "VERB" && frenchInfinitive.MatchString(w.form) && !has("r"): // "montre" is of "montrer"
			endings = []string{""}
		case w.upos == "NOUN" && has("s") && !listed[word{strings.TrimSuffix(w.form, "e"), "ADJ"}]:
			endings = []string{"", "s"}
		case w.upos == "ADJ" && has("e"):
			endings = []string{"", "e", "s", "es"}
		}
		for _, ending := range endings {
			if has(ending) {
				l.add(w.form+ending, reading{lemma: w.form, upos: w.upos})
			}
		}
	}
	var verbs []string
	for w := range listed {
		if w.upos == "VERB" {
			verbs = append(verbs, w.form)
		}
	}
	return l.addByAnalogy(verbs, "unimorph-verbs-sample.tsv.gz")
}

// addByAnalogy adds a sample of verbs, and gives other forms the listed infinitive that the sample's longest
// ending leads to: as "recevions" is of "recevoir", "voulions" is of "vouloir".
func (l *lexicon) addByAnalogy(forms []string, sample string) error {
	const leastStem, leastVerbs = 3, 2
	replacements := map[string]map[string]int{} // by the ending of a form, how often a lemma has another
	err := l.eachRow(func(form string, r reading) {
		l.add(form, r)
		for i := leastStem; i <= min(len(form), len(r.lemma)) && form[:i] == r.lemma[:i]; i++ {
			if replacements[form[i:]] == nil {
				replacements[form[i:]] = map[string]int{}
			}
			replacements[form[i:]][r.lemma[i:]]++
		}
	}, sample)
	for _, form := range forms {
		for i := leastStem; i <= len(form) && !l.isVerb(form); i++ {
			counts := replacements[form[i:]]
			for _, ending := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
				r := reading{lemma: form[:i] + ending, upos: "VERB"}
				if counts[ending] >= leastVerbs && slices.Contains(l.readings[r.lemma], r) {
					l.add(form, r)
					break
				}
			}
		}
	}
	return err
}
