package main

import (
	"context"
	"io"
	"log"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/rbm/words"
)

// The word table has the commonest words of the plain text and of the vector
// classes, and rarer ones if they look like names.
const commonWords, textNames, vectorNames = 80_000, 130_000, 225_000

func isKept(word string, rank, lastNameRank int) bool {
	return rank < commonWords || rank < lastNameRank && isCapitalised(word) && isOneWord(word)
}

// asInTable spells a word as a word table does.
func asInTable(word string) string { return string(wordfold.Append(nil, norm.NFC.String(word))) }

// A vocabulary is a word table in the making.
type vocabulary struct {
	words  []string
	levels []level
}

// A level gives each word a class. The RBM's levels have no names.
type level struct {
	name    string
	classes []int
}

// newVocabulary joins the RBM's classes, the vector classes and what the lists say.
func newVocabulary(data folder, rbmTable *features.WordTable, x *lexicon) (*vocabulary, error) {
	v, seen := new(vocabulary), map[string]bool{}
	add := func(word string) {
		if !seen[word] {
			seen[word] = true
			v.words = append(v.words, word)
		}
	}
	for row := range rbmTable.Len() {
		if isKept(rbmTable.Word(row), row, textNames) {
			add(rbmTable.Word(row))
		}
	}
	vectors := map[string][]string{}
	err := data.eachRow("vector-classes/english.tsv.gz", 4, func(cells []string) {
		word := asInTable(cells[0])
		if vectors[word] != nil || strings.TrimSpace(word) == "" || len(word) > 40 {
			return
		}
		vectors[word] = cells[1:]
		if isKept(word, len(vectors), vectorNames) {
			add(word)
		}
	})
	for _, name := range x.companiesFrom(known) {
		if isOneWord(name) {
			add(asInTable(restoreCase(x.written[name], rbmTable)))
		}
	}
	for i, size := range rbmTable.Granularities() {
		v.addLevel("", func(word string) int {
			if row := rbmTable.Find(word); row >= 0 {
				return rbmTable.Class(row, i)
			}
			return size
		})
	}
	for i, name := range []string{"topic100", "topic500", "topic2500"} {
		v.addLevel(name, func(word string) int {
			if vectors[word] == nil {
				return 0
			}
			class, _ := strconv.Atoi(vectors[word][i])
			return class + 1
		})
	}
	v.levels = append(v.levels, x.levels(v.words)...)
	return v, err
}

func (v *vocabulary) table() (*features.WordTable, error) {
	entries := features.WordEntries{Words: v.words, Fold: true}
	coarsestFirst := func(a, b level) int { return slices.Max(a.classes) - slices.Max(b.classes) }
	for _, l := range slices.SortedStableFunc(slices.Values(v.levels), coarsestFirst) {
		entries.Names, entries.Classes = append(entries.Names, l.name), append(entries.Classes, l.classes)
	}
	return features.NewWordTable(entries)
}

func (v *vocabulary) addLevel(name string, classOf func(word string) int) {
	classes := make([]int, len(v.words))
	for row, word := range v.words {
		classes[row] = classOf(word)
	}
	v.levels = append(v.levels, level{name, classes})
}

// describeWords makes a level with a class for each description of a word, the
// commonest first. The rarest share the last class that fits in a byte.
func describeWords(name string, words int, describe func(row int) string) level {
	const lastClass = 254
	descriptions, counts := make([]string, words), map[string]int{}
	for row := range descriptions {
		descriptions[row] = describe(row)
		counts[descriptions[row]] += 1 + 20_000/(row+100) // early rows are common words
	}
	order, _ := commonest(counts, 0)
	numbers := map[string]int{}
	for rank, description := range order {
		numbers[description] = min(rank, lastClass)
	}
	classes := make([]int, words)
	for row, description := range descriptions {
		classes[row] = numbers[description]
	}
	return level{name, classes}
}

// restoreCase writes a name that a list has in capitals as running text would.
func restoreCase(name string, rbmTable *features.WordTable) string {
	const longestAcronym = 3
	words := strings.Fields(name)
	for i, word := range words {
		lower := strings.ToLower(word)
		upperRow, titleRow := rbmTable.Find(word), rbmTable.Find(headline(lower))
		isAcronym := upperRow >= 0 && (titleRow < 0 || upperRow < titleRow) || titleRow < 0 && len(word) <= longestAcronym
		if word == strings.ToUpper(word) && (!isAcronym || smallWords[lower] && i > 0) {
			words[i] = headline(lower)
		}
	}
	return strings.Join(words, " ")
}

// learnWords returns the RBM's classes for the words of the plain text, the commonest first.
func (r recipe) learnWords(ctx context.Context) (*features.WordTable, error) {
	if r.wordFile != "" {
		return features.LoadWordTable(r.wordFile, "")
	}
	log.Print("learning the word table")
	var text words.Corpus
	defer text.Close()
	if err := r.data.each(plainText, func(in io.Reader, name string) error { return text.Read(ctx, in, name) }); err != nil {
		return nil, err
	}
	return words.Train(ctx, &text, words.Options{Threads: r.threads})
}
