package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/corpus"
)

// This file reads the text that the teacher has labelled; see teacher/README.md.

// leastProbability is how sure the teacher must be of a label, for it to be known.
const leastProbability = 0.8

const unknown = "?"

func (r recipe) readTaught() (taught []*corpus.Sentence, err error) {
	if r.teacher == "" {
		return nil, nil
	}
	files, err := findFiles(filepath.Join(r.teacher, "silver-"+r.code, "*.conllu.gz"))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		sentences, err := corpus.ReadFile(file, corpus.Options{})
		if err != nil {
			return nil, err
		}
		taught = append(taught, sentences...)
	}
	return r.scripts.inBoth(taught), nil
}

// findFiles is like filepath.Glob, but it is an error to find none.
func findFiles(pattern string) ([]string, error) {
	files, err := filepath.Glob(pattern)
	if err == nil && files == nil {
		err = fmt.Errorf("no file is named like %s; README.md lists the data", pattern)
	}
	return files, err
}

// lessons returns the teacher's sentences with one layer, or none if they have no weight.
func lessons(taught []*corpus.Sentence, layer string, weight float64) (sentences []*corpus.Sentence) {
	if weight == 0 {
		return nil
	}
	for _, s := range taught {
		lesson := s.WithLayers(trusted(s, layer))
		lesson.Weight = weight
		sentences = append(sentences, lesson)
	}
	return sentences
}

// featsLessons are like lessons, but keep the parts of speech that features are chosen with, and the blank lemmas.
func featsLessons(taught []*corpus.Sentence, weight float64) []*corpus.Sentence {
	sentences := lessons(taught, "feats", weight)
	for i, s := range sentences {
		sentences[i] = s.WithLayers(
			corpus.Layer{Name: "upos", Labels: taught[i].Columns[uposField]},
			corpus.Layer{Name: "feats", Labels: s.Columns[1]},
			corpus.Layer{Name: "lemma", Labels: taught[i].Columns[lemmaField]},
		)
	}
	return sentences
}

// trusted returns a layer of the teacher's, in which the labels that it doubts are unknown.
func trusted(s *corpus.Sentence, layer string) corpus.Layer {
	labels, _ := s.Column(layer) // training reports a layer that is missing
	labels = slices.Clone(labels)
	probabilities, _ := s.Column(layer + "_p") // only those of doubted labels are given
	for t, text := range probabilities {
		if p, err := strconv.ParseFloat(text, 64); err == nil && p < leastProbability {
			labels[t] = unknown
		}
	}
	return corpus.Layer{Name: layer, Labels: labels}
}
