package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
)

// A classedWord is a line of what vector_classes.py writes.
type classedWord struct {
	text    string
	rank    int // by frequency
	classes []int
}

// chooseWords returns the word table, and the words for the tokenizer.
func (r recipe) chooseWords(treebank []*corpus.Sentence) (table *features.WordTable, listed []string, err error) {
	if r.vectors == "" {
		return nil, nil, nil
	}
	words, err := readClasses(filepath.Join(r.data, "vector-classes", r.vectors+".tsv.gz"))
	if err != nil {
		return nil, nil, err
	}
	for _, w := range words[:min(r.listedWords, len(words))] {
		listed = append(listed, w.text)
	}
	favourNames(words, treebank)
	entries := features.WordEntries{Classes: make([][]int, len(words[0].classes))}
	for _, w := range words[:min(r.words, len(words))] {
		entries.Words = append(entries.Words, w.text)
		for level, class := range w.classes {
			entries.Classes[level] = append(entries.Classes[level], class)
		}
	}
	table, err = features.NewWordTable(entries)
	return table, listed, err
}

// favourNames sorts the words by rank / (1 + 10·p), where p is the share of
// proper nouns in their class. A rare name needs its class more than a rare verb does.
func favourNames(words []classedWord, treebank []*corpus.Sentence) {
	const level, favour = 2, 10
	isName := map[string]bool{}
	for _, s := range treebank {
		for t, word := range s.Words() {
			isName[word] = isName[word] || s.Columns[uposField][t] == "PROPN"
		}
	}
	names, all := map[int]float64{}, map[int]float64{}
	for _, w := range words {
		if name, seen := isName[w.text]; seen {
			all[w.classes[level]]++
			if name {
				names[w.classes[level]]++
			}
		}
	}
	place := func(w classedWord) float64 {
		share := (names[w.classes[level]] + 0.2) / (all[w.classes[level]] + 2) // smoothed towards a tenth
		return float64(w.rank) / (1 + float64(favour*share))
	}
	slices.SortStableFunc(words, func(a, b classedWord) int { return cmp.Compare(place(a), place(b)) })
}

// readClasses leaves out words with digits, which are many and are known by their shape.
func readClasses(path string) (words []classedWord, err error) {
	const maxBytes = 60
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(text)
	for lines.Scan() {
		fields := strings.Split(lines.Text(), "\t")
		w := classedWord{text: fields[0], rank: len(words)}
		if strings.ContainsAny(w.text, "0123456789") || !norm.NFC.IsNormalString(w.text) || len(w.text) > maxBytes {
			continue
		}
		for _, field := range fields[1:] {
			class, err := strconv.Atoi(field)
			if err != nil {
				return nil, err
			}
			w.classes = append(w.classes, class)
		}
		words = append(words, w)
	}
	return words, lines.Err()
}
