package stage

import (
	"iter"
	"sync"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// A Vocabulary is the words that a stage learnt from, in NFC. They stay packed, as
// only scoring looks them up.
type Vocabulary struct {
	packed extract.List
	index  func() *extract.Dictionary
}

// NewVocabulary takes the words in any order.
func NewVocabulary(packed extract.List) Vocabulary {
	return Vocabulary{packed, sync.OnceValue(func() *extract.Dictionary {
		words := new(extract.Dictionary)
		_ = words.UnmarshalBinary(packed.Names()) // a damaged list knows no words
		return words
	})}
}

// IsRecorded is false for a stage that does not keep its words.
func (v Vocabulary) IsRecorded() bool { return !v.packed.IsEmpty() }

// Has reports whether a word was learnt from.
func (v Vocabulary) Has(word string) bool {
	return v.IsRecorded() && v.index().ID(wordfold.Normalise(word)) >= 0
}

// All yields the words.
func (v Vocabulary) All() iter.Seq[string] { return v.packed.All() }
