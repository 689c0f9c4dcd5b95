package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// This file mends the features of the converted German sentences. Their old tags, in MISC, lack
// tense, mood, degree, many genders and all features of most names, so the conversion guessed those.

// A bundle has the value of each feature.
type bundle map[string]string

func parseBundle(feats string) bundle {
	b := bundle{}
	for feature := range strings.SplitSeq(feats, "|") {
		if name, value, ok := strings.Cut(feature, "="); ok {
			b[name] = value
		}
	}
	return b
}

// String has the features in UD's order.
func (b bundle) String() string {
	var feats []string
	for _, name := range slices.SortedFunc(maps.Keys(b), func(x, y string) int { return cmp.Compare(strings.ToLower(x), strings.ToLower(y)) }) {
		if b[name] != "" {
			feats = append(feats, name+"="+b[name])
		}
	}
	return cmp.Or(strings.Join(feats, "|"), "_")
}

func (b bundle) take(other bundle, names ...string) {
	for _, name := range names {
		b[name] = other[name]
	}
}

// inflection is the features in which a noun and the words before it agree.
var inflection = []string{"Case", "Gender", "Number"}

// mendGermanFeats leaves alone the annotators' sentences, which have no old tags.
func (l *lexicon) mendGermanFeats(treebank []*corpus.Sentence) {
	usual := usualBundles(treebank)
	for _, s := range treebank {
		var noun bundle // that the word may agree with
		for t := s.Len() - 1; t >= 0; t-- {
			word, upos, old := s.Words()[t], s.Columns[uposField][t], oldTag(s, t)
			if old == "" {
				continue
			}
			b, isSure := parseBundle(s.Columns[featsField][t]), true
			if model := usual[reading{lemma: strings.ToLower(word), upos: upos}]; model != nil {
				guessed := b
				b = maps.Clone(model)
				if b["Case"] != "" && guessed["Case"] != "" {
					b.take(guessed, inflection...)
				}
			}
			hasCase := strings.Contains(old, strings.ToUpper(cmp.Or(b["Case"], "none")))
			switch upos {
			case "NOUN":
				isSure = l.mendByReadings(b, word, "NOUN", "Gender", "Number") && hasCase
				noun = nil
				if isSure {
					noun = b
				}
			case "PROPN":
				isSure, noun = hasCase, nil
			case "ADJ", "DET":
				if slices.Contains(l.readings[strings.ToLower(word)], reading{s.Columns[lemmaField][t], upos, "Degree=Pos"}) {
					b["Degree"] = "Pos"
				}
				switch {
				case b["Case"] == "":
				case noun != nil && (!hasCase || b["Case"] == noun["Case"]):
					b.take(noun, inflection...)
				default:
					isSure = hasCase
				}
				if upos == "DET" {
					if b["Number"] == "Plur" {
						b["Gender"] = "" // as the annotators mostly have it
					}
					noun = nil
				}
			case "VERB", "AUX":
				if b["VerbForm"] == "Fin" {
					isSure = l.mendByReadings(b, strings.ToLower(word), "VERB", "Mood", "Tense", "Number", "Person")
				}
				noun = nil
			case "ADV", "NUM":
			default:
				noun = nil
			}
			s.Columns[featsField][t] = b.String()
			if !isSure {
				s.Columns[featsField][t] = unknown
			}
		}
	}
}

func oldTag(s *corpus.Sentence, t int) string {
	_, tag, _ := strings.Cut(s.Columns[miscField][t], "Old=")
	return tag
}

// mendByReadings takes some features from the word's closest reading, and reports whether it has one.
// The indicative wins over the subjunctive, and the guessed tense counts for least.
func (l *lexicon) mendByReadings(b bundle, word, upos string, names ...string) bool {
	worth := map[string]int{"VerbForm": 16, "Number": 8, "Person": 8, "Case": 4, "Gender": 2, "Tense": 1}
	var best bundle
	most := -1
	for _, r := range slices.SortedFunc(slices.Values(l.lookUp(word)), func(x, y reading) int { return cmp.Compare(x.feats, y.feats) }) {
		listed, shared := parseBundle(r.feats), 0
		for name, value := range listed {
			if b[name] == value {
				shared += worth[name]
			}
		}
		if listed["Mood"] == "Ind" {
			shared += 2
		}
		if r.upos == upos && r.feats != "" && shared > most {
			best, most = listed, shared
		}
	}
	if best != nil {
		b.take(best, names...)
	}
	return best != nil
}

// usualBundles returns the annotators' commonest features for each determiner, pronoun and adverb, in small letters.
func usualBundles(treebank []*corpus.Sentence) map[reading]bundle {
	usual, counts, most := map[reading]bundle{}, map[reading]int{}, map[reading]int{}
	for _, s := range treebank {
		for t, upos := range s.Columns[uposField] {
			if oldTag(s, t) != "" || upos != "DET" && upos != "PRON" && upos != "ADV" {
				continue
			}
			word := reading{lemma: strings.ToLower(s.Words()[t]), upos: upos}
			read := reading{word.lemma, upos, s.Columns[featsField][t]}
			counts[read]++
			if counts[read] > most[word] {
				usual[word], most[word] = parseBundle(read.feats), counts[read]
			}
		}
	}
	return usual
}
