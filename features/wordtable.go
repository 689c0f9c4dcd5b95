package features

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/wordtable"
)

// A WordTable says what unlabelled text has taught about each word: its class
// at several levels, and perhaps a vector. It is immutable and safe for
// concurrent use.
type WordTable wordtable.Table

func (t *WordTable) stored() *wordtable.Table { return (*wordtable.Table)(t) }

// WordEntries is what a [WordTable] is made from.
type WordEntries struct {
	// Words are distinct, and at most 255 bytes long.
	Words []string
	// Classes[level][i] is the class of Words[i], from 0 to 65,535.
	// Levels go from the fewest classes to the most.
	Classes [][]int
	// Vectors holds equally many numbers for each word in turn. It may be empty.
	Vectors []float32
	// Fold makes all ASCII digits alike, and curly quotes like straight ones.
	Fold bool
	// Names[level] is what templates may call a level, as in class(word, "tag").
	// Names may be empty or left out.
	Names []string
}

// NewWordTable builds a table from a copy of e, with the words in Unicode NFC.
func NewWordTable(e WordEntries) (*WordTable, error) {
	t, err := wordtable.New(wordtable.Entries(e))
	return (*WordTable)(t), err
}

// Find returns the row of word, which should be in Unicode NFC, or -1. Case
// matters. It folds word as the table's own words were, and does not allocate.
func (t *WordTable) Find(word string) int { return t.stored().Find(word) }

// Len returns the number of words. Rows are numbered from 0.
func (t *WordTable) Len() int { return t.stored().Len() }

// Word returns the word in a row.
func (t *WordTable) Word(row int) string { return t.stored().Word(row) }

// Granularities returns the number of classes at each level, in ascending order.
func (t *WordTable) Granularities() (sizes []int) {
	for _, level := range t.stored().Levels() {
		sizes = append(sizes, level.Classes)
	}
	return sizes
}

// levelNames returns the name of each level, or "" where it has none.
func (t *WordTable) levelNames() (names []string) {
	for _, level := range t.stored().Levels() {
		names = append(names, level.Name)
	}
	return names
}

// Class returns a row's class at a level: a number below Granularities()[level].
func (t *WordTable) Class(row, level int) int {
	return t.stored().Levels()[level].Class(t.stored().RecordAt(row))
}

// Dimensions returns the length of the vectors, or 0 if the table has none.
func (t *WordTable) Dimensions() int { return t.stored().Dimensions() }

// Vector returns a row's vector, which the caller must not change.
func (t *WordTable) Vector(row int) []float32 { return t.stored().Vector(row) }

// WithoutVectors returns a table with the same words and classes, which is
// far smaller when stored.
func (t *WordTable) WithoutVectors() *WordTable { return (*WordTable)(t.stored().WithoutVectors()) }

// A SimilarWord is one result of [WordTable.Similar].
type SimilarWord struct {
	Word string
	// Similarity is the cosine of the two vectors. In a table without vectors
	// it is the share of levels at which the two words have the same class.
	Similarity float64
}

// Similar returns up to n other words, most like word first, or nil if word is
// not in the table.
func (t *WordTable) Similar(word string, n int) []SimilarWord {
	target := t.Find(norm.NFC.String(word))
	if target < 0 {
		return nil
	}
	all := make([]SimilarWord, 0, t.Len())
	for row := range t.Len() {
		if s := t.similarity(target, row); row != target && (s > 0 || t.Dimensions() > 0) {
			all = append(all, SimilarWord{t.Word(row), s})
		}
	}
	slices.SortStableFunc(all, func(a, b SimilarWord) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return slices.Clone(all[:max(0, min(n, len(all)))])
}

func (t *WordTable) similarity(a, b int) float64 {
	if t.Dimensions() == 0 {
		same, levels := 0, len(t.stored().Levels())
		for level := range levels {
			if t.Class(a, level) == t.Class(b, level) {
				same++
			}
		}
		return float64(same) / float64(max(1, levels))
	}
	var xy, xx, yy float64
	other := t.Vector(b)
	for i, value := range t.Vector(a) {
		x, y := float64(value), float64(other[i])
		xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
	}
	if xy == 0 {
		return 0
	}
	return xy / math.Sqrt(xx*yy)
}
