package features

import (
	"cmp"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/polyhash"
)

// This file has the functions that tell a token what the rest of its document
// knows about its word. They all start from the marks of casing(x).

// The marks of elsewhere(x) are a set of these.
const (
	seenLower = 1 << iota
	seenCapital
)

// foldShift puts the hash of a word in small letters above the note of its case.
const foldShift = 5

// elsewhereMarker says how a word is written at its other places in running
// text. A word in small letters is marked only if it has a capital somewhere.
var elsewhereMarker = extract.Marker{
	Marks: []string{"", "lower", "capital", "both"},
	Note: func(word string) uint32 {
		return uint32(polyhash.Sum(lower(word))*0x9e3779b97f4a7c15>>32)<<foldShift | noteCase(word)
	},
	Mark: func(marks []int32, in *extract.Noted) {
		markAllCasing(marks, in)
		words := len(in.Notes)
		scratch := in.Scratch(5 * words)
		families, lowers, capitals := scratch[:words], scratch[words:2*words], scratch[2*words:3*words]
		findFamilies(families, scratch[3*words:], in.Notes)
		for t, word := range in.IDs {
			lowers[families[word]] += oneIf(marks[t] == lowerCase)
			capitals[families[word]] += oneIf(isTellingCapital(marks[t]))
		}
		for t, word := range in.IDs {
			asLower := lowers[families[word]] > oneIf(marks[t] == lowerCase)
			asCapital := capitals[families[word]] > oneIf(isTellingCapital(marks[t]))
			marks[t] = oneIf(asLower && (asCapital || hasCapital(in.Notes[word])))*seenLower | oneIf(asCapital)*seenCapital
		}
	},
}

// findFamilies gives each word the first one that differs from it only in case.
// The slots are an empty hash table with room for all.
func findFamilies(families, slots []int32, notes []uint32) {
	for word, note := range notes {
		i := int(uint64(note>>foldShift) * uint64(len(slots)) >> (32 - foldShift))
		for slots[i] != 0 && notes[slots[i]-1]>>foldShift != note>>foldShift {
			i = (i + 1) % len(slots)
		}
		if slots[i] == 0 {
			slots[i] = int32(word) + 1
		}
		families[word] = slots[i] - 1
	}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func hasCapital(note uint32) bool { return note&caseBits > lowerCase }

// isTellingCapital holds for the casing of a word whose place does not explain its capital.
func isTellingCapital(mark int32) bool { return mark == titleCase || mark == upperCase }

// The sides of a token.
const before, after = -1, 1

// neighbourMarker points each capitalised token that has no capitalised
// neighbour on one side to the first that its word has there in running text:
// a bare "Miller" to the "Susan" of "Susan Miller".
func neighbourMarker(side int) *extract.Marker {
	return &extract.Marker{Note: noteCase, Mark: func(marks []int32, in *extract.Noted) { markNeighbours(marks, in, side) }}
}

func markNeighbours(marks []int32, in *extract.Noted, side int) {
	markAllCasing(marks, in)
	words := len(in.Notes)
	scratch := in.Scratch(2 * words)
	// A word that opens a sentence may be no name, so any other comes first.
	neighbours, openers := scratch[:words], scratch[words:]
	const accompanied = -1
	for start, end := range extract.Sentences(in.Ends) {
		for t := max(start, start-side); t < min(end, end-side); t++ {
			word, neighbour := in.IDs[t], in.IDs[t+side]
			if !hasCapital(in.Notes[word]) || !hasCapital(in.Notes[neighbour]) || marks[t] > opening {
				continue
			}
			found := &neighbours[word]
			if marks[t+side] == opening {
				found = &openers[word]
			}
			*found, marks[t] = cmp.Or(*found, neighbour+1), accompanied
		}
	}
	for t, word := range in.IDs {
		marks[t] = cmp.Or(neighbours[word], openers[word]) * oneIf(marks[t] != accompanied)
	}
}
