package main

import (
	"cmp"
	"slices"

	"github.com/chaintag/chaintag/features"
)

// A level is one of the word table's, on which the words that it describes alike share a class.
type level struct {
	name     string
	describe func(word string) string
}

// withLevels returns a copy of the table with further levels.
func withLevels(table *features.WordTable, further ...level) (*features.WordTable, error) {
	type column struct {
		name    string
		classes []int
	}
	words := make([]string, table.Len())
	for row := range words {
		words[row] = table.Word(row)
	}
	var columns []column
	for i, name := range table.LevelNames() {
		classes := make([]int, len(words))
		for row := range classes {
			classes[row] = table.Class(row, i)
		}
		columns = append(columns, column{name, classes})
	}
	for _, l := range further {
		columns = append(columns, column{l.name, l.classify(words)})
	}
	slices.SortStableFunc(columns, func(a, b column) int { return cmp.Compare(slices.Max(a.classes), slices.Max(b.classes)) })
	entries := features.WordEntries{Words: words, Fold: true}
	for _, c := range columns {
		entries.Names, entries.Classes = append(entries.Names, c.name), append(entries.Classes, c.classes)
	}
	return features.NewWordTable(entries)
}

// classify numbers the descriptions of the words. Rare ones share the number 0.
func (l level) classify(words []string) (classes []int) {
	const leastWords = 10
	descriptions, counts := make([]string, len(words)), map[string]int{}
	for i, word := range words {
		descriptions[i] = l.describe(word)
		counts[descriptions[i]]++
	}
	numbers := map[string]int{}
	for _, description := range descriptions {
		if numbers[description] == 0 && counts[description] >= leastWords {
			numbers[description] = len(numbers) + 1
		}
		classes = append(classes, numbers[description])
	}
	return classes
}
