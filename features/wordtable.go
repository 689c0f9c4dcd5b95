package features

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/wordfold"
)

// Limits of a word table.
const (
	maxTableWords      = 1<<tableRowBits - 1
	maxTableWordBytes  = math.MaxUint8
	maxTableClasses    = math.MaxUint16 + 1
	maxTableDimensions = 1 << 14

	tableRowBits = 24
)

// A WordTable says what unlabelled text has taught about each word: its class
// at several granularities, and perhaps a vector. It is immutable and safe for
// concurrent use.
type WordTable struct {
	text   string   // all words, joined
	bounds []uint32 // word i is text[bounds[i]:bounds[i+1]]
	folded bool

	// slots is an open-addressing index. A used slot holds row+1 in its low
	// bits and part of the hash above them, which spares most comparisons.
	slots []uint32
	seed  maphash.Seed

	granularities []int
	classes       []uint16 // by row, then by level
	dimensions    int
	vectors       []float32 // by row

	warnings []string // from reading it
}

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
}

// NewWordTable builds a table from a copy of e, with the words in Unicode NFC.
func NewWordTable(e WordEntries) (*WordTable, error) {
	n := len(e.Words)
	if n == 0 || n > maxTableWords {
		return nil, fmt.Errorf("got %d words; a word table holds 1 to %d", n, maxTableWords)
	}
	t := &WordTable{folded: e.Fold, dimensions: len(e.Vectors) / n, vectors: slices.Clone(e.Vectors)}
	var text []byte
	lengths := make([]byte, n)
	for i, word := range e.Words {
		if word = norm.NFC.String(word); len(word) > maxTableWordBytes {
			return nil, fmt.Errorf("the word %.20q… is longer than %d bytes; leave it out", word, maxTableWordBytes)
		}
		start := len(text)
		text = t.appendKey(text, word)
		lengths[i] = byte(len(text) - start)
	}
	if err := t.setClasses(e.Classes, n); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(t.vectors, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
		return nil, errors.New("a word vector holds NaN or infinity")
	}
	if err := errors.Join(t.setWords(string(text), lengths), t.checkSizes(n)); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *WordTable) appendKey(dst []byte, word string) []byte {
	if t.folded {
		return wordfold.Append(dst, word)
	}
	return append(dst, word...)
}

func (t *WordTable) setClasses(levels [][]int, words int) error {
	t.classes = make([]uint16, words*len(levels))
	for level, classes := range levels {
		if len(classes) != words || slices.Min(classes) < 0 || slices.Max(classes) >= maxTableClasses {
			return fmt.Errorf("level %d must give each of the %d words a class from 0 to %d", level, words, maxTableClasses-1)
		}
		t.granularities = append(t.granularities, slices.Max(classes)+1)
		for row, class := range classes {
			t.classes[row*len(levels)+level] = uint16(class)
		}
	}
	return nil
}

// setWords cuts text into words of the given lengths and indexes them.
func (t *WordTable) setWords(text string, lengths []byte) error {
	t.text, t.seed = text, maphash.MakeSeed()
	t.bounds = make([]uint32, len(lengths)+1)
	for i, length := range lengths {
		t.bounds[i+1] = t.bounds[i] + uint32(length)
	}
	if int(t.bounds[len(lengths)]) != len(text) || slices.Contains(lengths, 0) {
		return errors.New("a word is empty or cut short")
	}
	t.slots = make([]uint32, 1<<bits.Len(uint(len(lengths)*3/2)))
	// Hashing a run of words before placing them lets the cache misses overlap.
	var hashes [256]uint64
	for first := 0; first < len(lengths); first += len(hashes) {
		run := hashes[:min(len(hashes), len(lengths)-first)]
		for i := range run {
			run[i] = maphash.String(t.seed, t.Word(first+i))
		}
		for i, hash := range run {
			slot, tag := t.probe(t.Word(first+i), hash)
			if *slot != 0 {
				return fmt.Errorf("the word %q is listed twice; keep one", t.Word(first+i))
			}
			*slot = tag<<tableRowBits | uint32(first+i+1)
		}
	}
	return nil
}

func (t *WordTable) checkSizes(words int) error {
	switch {
	case !slices.IsSorted(t.granularities):
		return fmt.Errorf("the levels have %v classes; put the coarsest first", t.granularities)
	case t.dimensions > maxTableDimensions:
		return fmt.Errorf("vectors have %d dimensions; the limit is %d", t.dimensions, maxTableDimensions)
	case len(t.vectors) != words*t.dimensions:
		return fmt.Errorf("%d numbers do not make one vector for each of %d words", len(t.vectors), words)
	case len(t.classes) != words*len(t.granularities):
		return fmt.Errorf("%d classes do not match %d words", len(t.classes), words)
	}
	return nil
}

// probe returns the slot that holds key, or the empty one where it belongs.
func (t *WordTable) probe(key string, hash uint64) (slot *uint32, tag uint32) {
	tag = uint32(hash >> (32 + tableRowBits))
	for i := hash; ; i++ {
		slot = &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || *slot>>tableRowBits == tag && t.Word(int(*slot&maxTableWords)-1) == key {
			return slot, tag
		}
	}
}

// Find returns the row of word, which should be in Unicode NFC, or -1. Case
// matters. It folds word as the table's own words were, and does not allocate.
func (t *WordTable) Find(word string) int {
	if len(word) > maxTableWordBytes {
		return -1
	}
	if t.folded && wordfold.MayChange(word) {
		var buf [maxTableWordBytes]byte
		key := wordfold.Append(buf[:0], word)
		return t.find(unsafe.String(&key[0], len(key))) // string(key) would allocate for long words
	}
	return t.find(word)
}

func (t *WordTable) find(key string) int {
	slot, _ := t.probe(key, maphash.String(t.seed, key))
	return int(*slot&maxTableWords) - 1
}

// Len returns the number of words. Rows are numbered from 0.
func (t *WordTable) Len() int { return len(t.bounds) - 1 }

// Word returns the word in a row.
func (t *WordTable) Word(row int) string { return t.text[t.bounds[row]:t.bounds[row+1]] }

// Granularities returns the number of classes at each level, in ascending order.
func (t *WordTable) Granularities() []int { return slices.Clone(t.granularities) }

// Class returns a row's class at a level: a number below Granularities()[level].
func (t *WordTable) Class(row, level int) int {
	return int(t.classes[row*len(t.granularities):][:len(t.granularities)][level])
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
		if s := t.similarity(target, row); row != target && (s > 0 || t.dimensions > 0) {
			all = append(all, SimilarWord{t.Word(row), s})
		}
	}
	slices.SortStableFunc(all, func(a, b SimilarWord) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return slices.Clone(all[:max(0, min(n, len(all)))])
}

func (t *WordTable) similarity(a, b int) float64 {
	if t.dimensions == 0 {
		same := 0
		for level := range t.granularities {
			if t.Class(a, level) == t.Class(b, level) {
				same++
			}
		}
		return float64(same) / float64(max(1, len(t.granularities)))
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
