package main

import (
	"encoding/json"
	"strings"
)

// This file reads the German and Italian lexicons, which have a paradigm in JSON for each lemma.

// A paradigm has each form by its path, such as "DAT PLU".
type paradigm map[string]string

// UnmarshalJSON flattens nested objects. It leaves out a verb apart from its particle, which has the plain lemma.
func (p *paradigm) UnmarshalJSON(data []byte) error {
	var tree any
	*p = paradigm{}
	err := json.Unmarshal(data, &tree)
	p.collect("", tree)
	return err
}

func (p *paradigm) collect(path string, tree any) {
	switch tree := tree.(type) {
	case string:
		(*p)[path] = tree
	case []any:
		if len(tree) == 1 || len(tree) > 1 && path == "PA2" {
			p.collect(path, tree[0])
		}
	case map[string]any:
		for key, branch := range tree {
			p.collect(strings.TrimSpace(path+" "+key), branch)
		}
	}
}

// readParadigms gives each form the features that its path and its word's gender stand for.
func (l *lexicon) readParadigms(featsOf func(upos, path, gender string) string) error {
	for name, upos := range map[string]string{"words.json": "NOUN", "verbs.json": "VERB", "adjectives.json": "ADJ"} {
		var paradigms map[string]paradigm
		if err := readJSON(l, name, &paradigms); err != nil {
			return err
		}
		for lemma, forms := range paradigms {
			gender := forms["G"]
			delete(forms, "G")
			if forms["NOM SIN"] == "" && forms["INF"] == "" {
				forms[""] = lemma
			}
			for path, form := range forms {
				r := reading{l.usualSpelling(lemma), upos, featsOf(upos, path, gender)}
				l.add(form, r)
				l.add(l.usualSpelling(form), r)
			}
		}
	}
	return nil
}

// usualSpelling has "ss" for the "ß" that German has lost since its lexicon was made, as in "muß".
func (l *lexicon) usualSpelling(word string) string {
	reformed := strings.ReplaceAll(word, "ß", "ss")
	if reformed != word && l.uses[strings.ToLower(reformed)] > l.uses[strings.ToLower(word)] {
		return reformed
	}
	return word
}

func (l *lexicon) readItalian() error {
	return l.readParadigms(func(_, path, gender string) string { return gender + path })
}

var germanFeats = map[string]string{
	"NOM": "Case=Nom", "AKK": "Case=Acc", "DAT": "Case=Dat", "GEN": "Case=Gen",
	"M": "Gender=Masc", "F": "Gender=Fem", "N": "Gender=Neut",
	"SIN": "Number=Sing", "S": "Number=Sing", "PLU": "Number=Plur", "P": "Number=Plur",
	"1": "Person=1", "2": "Person=2", "3": "Person=3",
	"PRÄ": "Mood=Ind|Tense=Pres|VerbForm=Fin", "PRT": "Mood=Ind|Tense=Past|VerbForm=Fin",
	"KJ1": "Mood=Sub|Tense=Pres|VerbForm=Fin", "KJ2": "Mood=Sub|Tense=Past|VerbForm=Fin",
	"IMP": "Mood=Imp|Person=2|VerbForm=Fin",
	"INF": "VerbForm=Inf", "EIZ": "VerbForm=Inf", "PA1": "VerbForm=Part", "PA2": "VerbForm=Part",
}

func (l *lexicon) readGerman() error {
	l.compounds = true
	return l.readParadigms(func(upos, path, gender string) string {
		if upos == "ADJ" { // its ending says the rest
			return "Degree=Pos"
		}
		var feats []string
		for key := range strings.FieldsSeq(path + " " + gender) {
			feats = append(feats, germanFeats[key])
		}
		return strings.Join(feats, "|")
	})
}
