package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// A classedWord is a line of what vector_classes.py writes.
type classedWord struct {
	text    string
	rank    int   // by frequency
	classes []int // at each of the levels
}

// readVectorClasses leaves out words with digits or curly quotes, which are many and are known by their shape.
func (r recipe) readVectorClasses() (words []classedWord, err error) {
	const maxBytes = 60
	if r.vectors == "" {
		return nil, nil
	}
	path := filepath.Join(r.data, "vector-classes", r.vectors+".tsv.gz")
	text, err := readGzip(path)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) != 1+len(levels) {
			return nil, fmt.Errorf("%s: %q is not a word and %d classes; make the file with vector_classes.py", path, line, len(levels))
		}
		w := classedWord{text: fields[0], rank: len(words)}
		folded := string(wordfold.Append(nil, norm.NFC.String(w.text)))
		if folded != w.text || strings.Contains(w.text, "0") || len(w.text) > maxBytes {
			continue
		}
		for _, field := range fields[1:] {
			class, err := strconv.Atoi(field)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			w.classes = append(w.classes, class)
		}
		words = append(words, w)
	}
	return words, nil
}

// wordList returns the commonest words, for the tokenizer of a script without spaces.
func (r recipe) wordList() (list []string, err error) {
	if r.listedWords == 0 {
		return nil, nil
	}
	words, err := r.readVectorClasses()
	for _, w := range words[:min(r.listedWords, len(words))] {
		list = append(list, r.scripts.spellings(w.text)...)
	}
	return list, err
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
