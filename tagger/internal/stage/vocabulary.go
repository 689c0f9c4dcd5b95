package stage

import (
	"iter"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// A Vocabulary is the words that a stage learnt from, in NFC. They stay packed, as
// only scoring looks them up.
type Vocabulary struct {
	packed extract.Names
	index  func() *extract.Dictionary
}

// NewVocabulary takes what [extract.Pack] makes.
func NewVocabulary(packed []byte) Vocabulary {
	return Vocabulary{packed, sync.OnceValue(func() *extract.Dictionary {
		words := new(extract.Dictionary)
		_ = words.UnmarshalBinary(packed) // a damaged list knows no words
		return words
	})}
}

// IsRecorded is false for a stage that does not keep its words.
func (v Vocabulary) IsRecorded() bool { return len(v.packed) > 0 }

// Has reports whether a word was learnt from.
func (v Vocabulary) Has(word string) bool {
	return v.IsRecorded() && v.index().ID(norm.NFC.String(wordfold.Visible(word))) >= 0
}

// All yields the words.
func (v Vocabulary) All() iter.Seq[string] { return v.packed.All() }
