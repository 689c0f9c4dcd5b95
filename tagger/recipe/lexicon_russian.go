package main

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file reads OpenCorpora as pymorphy2 stores it. An automaton gives each form
// the number of a paradigm and a place in that, which has an ending, a tag and a prefix.

var russianPrefixes = []string{"", "по", "наи"}

var russianTags = map[string]string{
	"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ",
	"VERB": "VERB", "INFN": "VERB", "PRTF": "VERB", "PRTS": "VERB", "GRND": "VERB",
}

var (
	russianNames = strings.Fields("Name Surn Patr Geox Orgn Trad")
	// russianFeats are the grammemes that UD has features for.
	russianFeats = strings.Fields(`ADJS COMP INFN PRTF PRTS GRND anim inan masc femn neut sing plur
		nomn gent datv accs ablt loct perf impf 1per 2per 3per pres past futr impr pssv`)
)

// readRussian keeps only the forms that are used, of five million.
func (l *lexicon) readRussian() error {
	var endings, tags []string
	if err := readJSON(l, "suffixes.json", &endings); err != nil {
		return err
	}
	if err := readJSON(l, "gramtab-opencorpora-int.json", &tags); err != nil {
		return err
	}
	paradigms, err := readRussianParadigms(filepath.Join(l.folder, "paradigms.array"))
	if err != nil {
		return err
	}
	words, err := os.ReadFile(filepath.Join(l.folder, "words.dawg"))
	if err != nil {
		return err
	}
	forms := newAutomaton(words)
	forms.walk(0, nil, '\x01', func(key []byte, state uint32) {
		form := string(key)
		plain := withoutDots(form)
		if l.uses[form]+l.uses[plain] == 0 {
			return
		}
		forms.walk(state, nil, '\n', func(encoded []byte, _ uint32) {
			numbers, _ := base64.StdEncoding.DecodeString(string(encoded))
			paradigm, place := paradigms[binary.BigEndian.Uint16(numbers)], int(binary.BigEndian.Uint16(numbers[2:]))
			n := len(paradigm) / 3
			stem := strings.TrimSuffix(strings.TrimPrefix(form, russianPrefixes[paradigm[2*n+place]]), endings[paradigm[place]])
			lemma, tag := russianPrefixes[paradigm[2*n]]+stem+endings[paradigm[0]], tags[paradigm[n+place]]
			l.addRussian(plain, withoutDots(lemma), tag)
			if form != plain {
				l.addRussian(form, lemma, tag)
			}
		})
	})
	return nil
}

// withoutDots spells a word as most texts do.
func withoutDots(word string) string { return strings.ReplaceAll(word, "ё", "е") }

func (l *lexicon) addRussian(form, lemma, tag string) {
	grammemes := strings.Split(strings.ReplaceAll(tag, " ", ","), ",")
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(grammemes, func(g string) bool { return slices.Contains(wanted, g) })
	}
	r := reading{lemma: lemma, upos: russianTags[grammemes[0]]}
	if r.upos == "" || has("Abbr", "Apro") || has("Surn", "Patr") && has("femn") { // a woman's surname is listed under the man's
		return
	}
	if r.upos == "NOUN" && has(russianNames...) {
		form, r.lemma, r.upos = capitalised(form), capitalised(lemma), "PROPN"
	}
	r.feats = strings.Join(slices.DeleteFunc(grammemes, func(g string) bool { return !slices.Contains(russianFeats, g) }), " ")
	l.add(form, r)
}

// readRussianParadigms reads 16-bit numbers: a count, and then each paradigm after its length.
func readRussianParadigms(path string) (paradigms [][]uint16, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	numbers := make([]uint16, len(data)/2)
	if _, err := binary.Decode(data, binary.LittleEndian, numbers); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for at := 1; at < len(numbers); at += 1 + int(numbers[at]) {
		paradigms = append(paradigms, numbers[at+1:][:numbers[at]])
	}
	return paradigms, nil
}

// An automaton is a double array in the format of dawgdic. For each state, it has 32 bits
// with the offset to its children, and a guide: the labels of its first child and of its next sibling.
type automaton struct{ units, guide []byte }

func newAutomaton(file []byte) automaton {
	end := 4 + 4*binary.LittleEndian.Uint32(file) // each part starts with its count of states
	return automaton{file[4:end], file[end+4:]}
}

// walk visits each key that leads from a state to the byte last, with the state after that.
func (a automaton) walk(state uint32, key []byte, last byte, visit func(key []byte, state uint32)) {
	unit := binary.LittleEndian.Uint32(a.units[4*state:])
	offset := unit >> 10 << (unit & (1 << 9) >> 6) // bit 9 multiplies it by 256
	for label := a.guide[2*state]; label != 0; {
		child := state ^ offset ^ uint32(label)
		if label == last {
			visit(key, child)
		} else {
			a.walk(child, append(key, label), last, visit)
		}
		label = a.guide[2*child+1]
	}
}
