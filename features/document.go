package features

import (
	"cmp"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
)

// This file has the functions that look at the other occurrences of a token's
// word in its document. They all start from the marks of casing(x).

// The marks of elsewhere(x) are a set of these.
const (
	seenLower = 1 << iota
	seenCapital
)

// foldShift is where a note of elsewhere(x) has the hash of the case-folded word.
// The bits below are those of noteCase.
const foldShift = 5

// elsewhereMarker says how a word is written at its other places in running
// text. A word in small letters is marked only if it has a capital somewhere.
var elsewhereMarker = extract.Marker{
	Marks: []string{"", "lower", "capital", "both"},
	Note:  noteFolded,
	Mark:  markElsewhere,
}

func noteFolded(word string, hash uint64) uint32 {
	if !isSmallLetters(word) {
		hash = polyhash.Sum(lower(word))
	}
	return uint32(hash*0x9e3779b97f4a7c15>>32)<<foldShift | noteCase(word, 0)
}

func markElsewhere(marks []int32, in *extract.MarkerInput) {
	markAllCasing(marks, in)
	words := len(in.Notes)
	scratch := in.Scratch(5 * words)
	folded := scratch[:words] // by word: the one that stands for all its case variants
	// By such a word: how many tokens are in small letters, and how many have a capital.
	lowers, capitals := scratch[words:2*words], scratch[2*words:3*words]
	groupCaseVariants(folded, scratch[3*words:], in.Notes)
	for t, word := range in.IDs {
		lowers[folded[word]] += oneIf(marks[t] == lowerCase)
		capitals[folded[word]] += oneIf(isInformativeCapital(marks[t]))
	}
	for t, word := range in.IDs { // a token does not count for itself
		asLower := lowers[folded[word]] > oneIf(marks[t] == lowerCase)
		asCapital := capitals[folded[word]] > oneIf(isInformativeCapital(marks[t]))
		capitalAnywhere := asCapital || hasCapital(in.Notes[word])
		marks[t] = oneIf(asLower && capitalAnywhere)*seenLower | oneIf(asCapital)*seenCapital
	}
}

// groupCaseVariants sets folded[word] to the first word that differs from it only
// in case. The slots are an empty open-addressing table with room for all words.
func groupCaseVariants(folded, slots []int32, notes []uint32) {
	for word, note := range notes {
		hash := note >> foldShift
		i := int(uint64(hash) * uint64(len(slots)) >> (32 - foldShift))
		for slots[i] != 0 && notes[slots[i]-1]>>foldShift != hash {
			i = (i + 1) % len(slots)
		}
		if slots[i] == 0 {
			slots[i] = int32(word) + 1
		}
		folded[word] = slots[i] - 1
	}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func hasCapital(note uint32) bool { return note&caseBits > lowerCase }

// isInformativeCapital holds for the casing of a word whose place does not explain its capital.
func isInformativeCapital(mark int32) bool { return mark == titleCase || mark == upperCase }

// The sides of a token.
const before, after = -1, 1

// neighbourMarker points each capitalised token that has no capitalised
// neighbour on one side to the first that its word has there in running text:
// a bare "Miller" to the "Susan" of "Susan Miller".
func neighbourMarker(side int) *extract.Marker {
	return &extract.Marker{Note: noteCase, Mark: func(marks []int32, in *extract.MarkerInput) { markNeighbours(marks, in, side) }}
}

func markNeighbours(marks []int32, in *extract.MarkerInput, side int) {
	markAllCasing(marks, in)
	words := len(in.Notes)
	scratch := in.Scratch(2 * words)
	// By word, its first capitalised neighbour plus 1. One that opens a sentence
	// may be no name, so it is kept apart, and used only if there is no other.
	neighbours, openers := scratch[:words], scratch[words:]
	const hasNeighbour = -1
	for start, end := range extract.Sentences(in.Ends) {
		for t := max(start, start-side); t < min(end, end-side); t++ {
			word, neighbour := in.IDs[t], in.IDs[t+side]
			// The marks after opening are those of sentences written all one way.
			if !hasCapital(in.Notes[word]) || !hasCapital(in.Notes[neighbour]) || marks[t] > opening {
				continue
			}
			found := &neighbours[word]
			if marks[t+side] == opening {
				found = &openers[word]
			}
			*found = cmp.Or(*found, neighbour+1)
			marks[t] = hasNeighbour
		}
	}
	for t, word := range in.IDs {
		marks[t] = cmp.Or(neighbours[word], openers[word]) * oneIf(marks[t] != hasNeighbour)
	}
}
