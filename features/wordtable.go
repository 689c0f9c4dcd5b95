package features

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// Limits of a word table.
const (
	maxWordBytes  = math.MaxUint8
	maxDimensions = 1 << 14
	maxClasses    = math.MaxUint16 + 1
	maxWords      = 1<<24 - 1
)

// A WordTable says what unlabelled text has taught about each word: its class
// at several levels, and perhaps a vector. It is immutable and safe for
// concurrent use. It keeps the form in which it is stored, so that a model
// can use it in place.
type WordTable struct {
	folded bool
	length int
	words  func() []string     // tagging needs only the index
	stored func() extract.List // the same
	index  *perfect.Table      // from the hash of a word to its row, plus 1

	levels     []classLevel // coarsest first
	records    string       // for each word, its classes
	recordSize int
	dimensions int
	vectors    []float32 // by row

	warnings []error // from reading it; they are not stored
}

// A classLevel is one way to sort the words into classes.
type classLevel struct {
	name    string // may be empty
	classes int
	offset  int // in a record
}

// size is the bytes that a class takes.
func (l classLevel) size() int {
	if l.classes > math.MaxUint8+1 {
		return 2
	}
	return 1
}

// class returns the class that a word's record has at this level.
func (l classLevel) class(record string) int {
	class := int(record[l.offset])
	if l.size() == 2 {
		class |= int(record[l.offset+1]) << 8
	}
	return min(class, l.classes-1)
}

// Find returns the row of word, which should be in Unicode NFC, or -1. Case
// matters. It folds word as the table's own words were, and does not allocate.
func (t *WordTable) Find(word string) int { return t.rowOf(word, t.index.Get(t.keyOf(word))) }

func (t *WordTable) keyOf(word string) uint64 {
	if t.folded && len(word) <= maxWordBytes && wordfold.MayChange(word) {
		var buffer [maxWordBytes]byte
		return polyhash.Sum(wordfold.Append(buffer[:0], word))
	}
	return polyhash.Sum(word)
}

// rowOf checks what the index has for a word.
func (t *WordTable) rowOf(word string, indexed uint32) int {
	if len(word) > maxWordBytes || indexed > uint32(t.Len()) {
		return -1
	}
	return int(indexed) - 1
}

// findRecord returns a word's classes, for classLevel.class, or "" if it has none.
func (t *WordTable) findRecord(word string) string { return t.recordAt(t.Find(word)) }

// findRecords sets records[i] = findRecord(words[i]). It takes them through each step
// together, so that their reads of memory overlap.
func (t *WordTable) findRecords(records, words []string) {
	const batch = 32
	var keys [batch]uint64
	var rows [batch]uint32
	for words := range slices.Chunk(words, batch) {
		for i, word := range words {
			keys[i] = t.keyOf(word)
		}
		t.index.GetAll(rows[:], keys[:len(words)])
		for i, word := range words {
			row := t.rowOf(word, rows[i])
			records[i], rows[i] = t.recordAt(row), uint32(max(row, 0))
		}
		vec.Prefetch(unsafe.Slice(unsafe.StringData(t.records), len(t.records)), rows[:len(words)], t.recordSize)
		records = records[len(words):]
	}
}

// Len returns the number of words. Rows are numbered from 0.
func (t *WordTable) Len() int { return t.length }

// Word returns the word in a row.
func (t *WordTable) Word(row int) string {
	if words := t.words(); row < len(words) || row >= t.length {
		return words[row]
	}
	return "" // its file was damaged
}

// recordAt is like findRecord for what Find returns.
func (t *WordTable) recordAt(row int) string {
	if row < 0 {
		return ""
	}
	return t.records[row*t.recordSize:][:t.recordSize]
}

// Dimensions returns the length of the vectors, or 0 if the table has none.
func (t *WordTable) Dimensions() int { return t.dimensions }

// Vector returns a row's vector, which the caller must not change.
func (t *WordTable) Vector(row int) []float32 {
	return slices.Clip(t.vectors[row*t.dimensions:][:t.dimensions])
}

// WithoutVectors returns a table with the same words and classes, which is
// far smaller when stored.
func (t *WordTable) WithoutVectors() *WordTable {
	bare := *t
	bare.dimensions, bare.vectors = 0, nil
	return &bare
}

// Granularities returns the number of classes at each level, in ascending order.
func (t *WordTable) Granularities() (sizes []int) {
	for _, level := range t.levels {
		sizes = append(sizes, level.classes)
	}
	return sizes
}

// LevelNames returns the name of each level of classes, or "" where it has none.
func (t *WordTable) LevelNames() (names []string) {
	for _, level := range t.levels {
		names = append(names, level.name)
	}
	return names
}

// Class returns a row's class at a level: a number below Granularities()[level].
func (t *WordTable) Class(row, level int) int {
	return t.levels[level].class(t.recordAt(row))
}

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
		same, levels := 0, len(t.levels)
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
