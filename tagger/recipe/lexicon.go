package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/tagger"
)

// A lexicon has the forms of one language's words. It is empty for a language without one.
type lexicon struct {
	folder   string
	uses     map[string]int       // in the plain text, by word in small letters
	readings map[string][]reading // by form
	// compounds has a noun that is not listed inflect as its last part does.
	compounds bool
}

// A reading is one thing that a form can be. Its features are in its lexicon's own terms, but German's are UD's.
type reading struct{ lemma, upos, feats string }

var lexiconReaders = map[string]func(*lexicon) error{
	"de": (*lexicon).readGerman, "es": (*lexicon).readSpanish, "fr": (*lexicon).readFrench,
	"it": (*lexicon).readItalian, "nl": (*lexicon).readDutch, "ru": (*lexicon).readRussian,
}

// missingVerbs are too irregular for the lexicons, or for analogy. Each starts with its infinitive.
var missingVerbs = map[string][]string{
	"it": {
		`essere sono sei è siamo siete ero eri era eravamo eravate erano fui fosti fu fummo foste furono sarò sarai sarà saremo sarete saranno
		sarei saresti sarebbe saremmo sareste sarebbero sia siate siano fossi fosse fossimo fossero sii essendo`,
		`avere ho hai ha abbiamo avete hanno avevo avevi aveva avevamo avevate avevano ebbi avesti ebbe avemmo aveste ebbero avrò avrai avrà
		avremo avrete avranno avrei avresti avrebbe avremmo avreste avrebbero abbia abbiate abbiano avessi avesse avessimo avessero abbi avendo`,
	},
	"fr": {
		`être étais était étions étiez étaient fus fut fûmes fûtes furent serai seras sera serons serez seront serais serait serions seriez
		seraient sois soit soyons soyez soient fût fussent`,
		`avoir avais avait avions aviez avaient eus eut eûmes eûtes eurent aurai auras aura aurons aurez auront aurais aurait aurions auriez
		auraient aie aies ait ayons ayez aient eût eussent`,
		`aller irai iras ira irons irez iront irais irait irions iriez iraient aille ailles aillent`,
		`faire ferai feras fera ferons ferez feront ferais ferait ferions feriez feraient fis fit firent fasse fasses fassions fassiez fassent`,
	},
}

// readLexicon reads the folder lexicon-CODE. The words of the table count as used.
func (r recipe) readLexicon(treebank []*corpus.Sentence, table *features.WordTable) (*lexicon, error) {
	l := &lexicon{folder: filepath.Join(r.data, "lexicon-"+r.code), uses: map[string]int{}, readings: map[string][]reading{}}
	read := lexiconReaders[r.code]
	if read == nil {
		return l, nil
	}
	files, err := findFiles(filepath.Join(r.data, "text-"+r.code, "*.txt.gz"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := readGzip(file)
		if err != nil {
			return nil, err
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) }) {
			l.uses[word]++
		}
	}
	for row := range table.Len() {
		l.uses[strings.ToLower(table.Word(row))]++
	}
	if err := read(l); err != nil {
		return nil, fmt.Errorf("%w; README.md says how to fetch the lexicons", err)
	}
	for _, source := range r.extra {
		extra, err := r.read(source)
		if err != nil {
			return nil, err
		}
		treebank = slices.Concat(treebank, extra)
	}
	l.addVerbs(treebank)
	for _, forms := range missingVerbs[r.code] {
		lemma, _, _ := strings.Cut(forms, " ")
		for form := range strings.FieldsSeq(forms) {
			l.add(form, reading{lemma: lemma, upos: "VERB"})
		}
	}
	return l, nil
}

func (l *lexicon) add(form string, r reading) {
	if form != "" && !strings.Contains(form, " ") && !slices.Contains(l.readings[form], r) {
		l.readings[form] = append(l.readings[form], r)
	}
}

func readJSON[T any](l *lexicon, name string, into *T) error {
	data, err := os.ReadFile(filepath.Join(l.folder, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(l.folder, name), err)
	}
	return nil
}

// lookUp returns the readings of a word as it is written, or else in small letters, or else as a compound.
func (l *lexicon) lookUp(word string) []reading {
	const leastPart = 3 // bytes
	if readings := l.readings[word]; readings != nil {
		return readings
	}
	readings := l.readings[strings.ToLower(word)]
	for i := range word {
		if readings == nil && l.compounds && word == capitalised(word) && i >= leastPart && len(word)-i >= leastPart {
			readings = l.readings[capitalised(word[i:])]
		}
	}
	return readings
}

func (l *lexicon) isVerb(form string) bool {
	return slices.ContainsFunc(l.readings[form], func(r reading) bool { return r.upos == "VERB" })
}

func capitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(first)) + word[size:]
}

// lemmaUses counts how often the forms of each lemma are used. The keys have no features.
func (l *lexicon) lemmaUses() map[reading]int {
	uses := map[reading]int{}
	for form, readings := range l.readings {
		for _, lemma := range lemmasOf(readings) {
			uses[lemma] += l.uses[strings.ToLower(form)]
		}
	}
	return uses
}

// lemmasOf returns the different readings, without their features.
func lemmasOf(readings []reading) (lemmas []reading) {
	for _, r := range readings {
		r.feats = ""
		if !slices.Contains(lemmas, r) {
			lemmas = append(lemmas, r)
		}
	}
	return lemmas
}

// entries returns the forms that are used, and all of a common verb, since the text has little
// dialogue. A form's commonest lemma comes first. The treebank says which verbs are auxiliaries too.
func (l *lexicon) entries(treebank []*corpus.Sentence) (entries []tagger.LexiconEntry) {
	const commonVerb = 100 // uses
	uses, isAuxiliary := l.lemmaUses(), map[string]bool{}
	for _, s := range treebank {
		for t, lemma := range s.Columns[lemmaField] {
			isAuxiliary[lemma] = isAuxiliary[lemma] || s.Columns[uposField][t] == "AUX"
		}
	}
	for _, form := range slices.Sorted(maps.Keys(l.readings)) {
		lemmas := lemmasOf(l.readings[form])
		slices.SortFunc(lemmas, func(a, b reading) int {
			return cmp.Or(uses[b]-uses[a], cmp.Compare(a.lemma, b.lemma), cmp.Compare(a.upos, b.upos))
		})
		for _, r := range lemmas {
			isVerb := r.upos == "VERB"
			if l.uses[strings.ToLower(form)] > 0 || isVerb && uses[r] >= commonVerb {
				entries = append(entries, tagger.LexiconEntry{Form: form, UPOS: r.upos, Lemma: r.lemma})
			}
			if isVerb && isAuxiliary[r.lemma] {
				entries = append(entries, tagger.LexiconEntry{Form: form, UPOS: "AUX", Lemma: r.lemma})
			}
		}
	}
	return entries
}

// addVerbs lists the treebank's verbs that have too many forms to be slips. Some lexicons lack the commonest.
func (l *lexicon) addVerbs(treebank []*corpus.Sentence) {
	const leastForms = 3
	forms := map[string][]string{} // by lemma
	for _, s := range treebank {
		for t, lemma := range s.Columns[lemmaField] {
			form, upos := strings.ToLower(s.Words()[t]), s.Columns[uposField][t]
			if (upos == "VERB" || upos == "AUX") && !strings.ContainsAny(lemma, "_|") && !slices.Contains(forms[lemma], form) {
				forms[lemma] = append(forms[lemma], form)
			}
		}
	}
	for lemma, forms := range forms {
		verb := reading{lemma: lemma, upos: "VERB"}
		for _, form := range forms {
			if len(forms) >= leastForms && !slices.Contains(lemmasOf(l.readings[form]), verb) {
				l.add(form, verb)
			}
		}
	}
}

// mendLemmas gives a name its capitals back, and makes unknown the lemma of a listed verb
// if it is no infinitive. The model then takes the lexicon's.
func (l *lexicon) mendLemmas(treebank []*corpus.Sentence) {
	uses := l.lemmaUses()
	isInfinitive := func(lemma string) bool {
		_, listed := uses[reading{lemma: lemma, upos: "VERB"}]
		return listed || strings.Contains(lemma, particleMark)
	}
	for _, s := range treebank {
		lemmas := s.Columns[lemmaField]
		for t, word := range s.Words() {
			switch s.Columns[uposField][t] {
			case "PROPN":
				lemmas[t] = withCapitalsOf(word, lemmas[t])
			case "VERB", "AUX":
				if l.isVerb(strings.ToLower(word)) && !isInfinitive(lemmas[t]) {
					lemmas[t] = "_"
				}
			}
		}
	}
}

// withCapitalsOf mends the lemma of a name, if it has no capital.
func withCapitalsOf(name, lemma string) string {
	switch {
	case lemma != strings.ToLower(lemma):
		return lemma
	case strings.EqualFold(name, lemma):
		return name
	case name != strings.ToLower(name):
		return capitalised(lemma)
	}
	return lemma
}

// readingsLevel has words share a class if they can have the same tags.
func (l *lexicon) readingsLevel() level {
	return level{"readings", func(word string) string {
		var tags []string
		for _, r := range l.lookUp(word) {
			tags = append(tags, r.upos+" "+r.feats)
		}
		slices.Sort(tags)
		return strings.Join(slices.Compact(tags), "\n")
	}}
}
