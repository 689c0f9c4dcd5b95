// Package wordtable holds a word table in the form in which it is stored, so
// that a model can use it in place. Package features documents it for users.
package wordtable

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/internal/wordfold"
)

// Limits of a table.
const (
	MaxWordBytes  = math.MaxUint8
	MaxDimensions = 1 << 14
	MaxClasses    = math.MaxUint16 + 1
	maxWords      = 1<<24 - 1
)

// A Table is immutable, and safe for concurrent use.
type Table struct {
	folded  bool
	text    string // all words, joined
	lengths []byte // of each
	starts  func() []uint32
	index   *perfect.Table // from the hash of a word to its row, plus 1

	levels     []Level
	records    string // for each word, its classes
	recordSize int
	dimensions int
	vectors    []float32 // by row

	warnings []error // from reading it; they are not stored
}

// Warn adds a warning, before the table is shared.
func (t *Table) Warn(warning error) { t.warnings = append(t.warnings, warning) }

// Warnings returns what Warn added.
func (t *Table) Warnings() []error { return t.warnings }

// A Level is one way to sort the words into classes.
type Level struct {
	Name    string // may be empty
	Classes int
	offset  int // in a record
}

// size is the bytes that a class takes.
func (l Level) size() int {
	if l.Classes > math.MaxUint8+1 {
		return 2
	}
	return 1
}

// Class returns the class that a word's record has at this level.
func (l Level) Class(record string) int {
	class := int(record[l.offset])
	if l.size() == 2 {
		class |= int(record[l.offset+1]) << 8
	}
	return min(class, l.Classes-1)
}

// Entries are what a table is made from, as features.WordEntries describes.
type Entries struct {
	Words   []string
	Classes [][]int
	Vectors []float32
	Fold    bool
	Names   []string
}

// New builds a table from a copy of e, with the words in Unicode NFC.
func New(e Entries) (*Table, error) {
	n := len(e.Words)
	if n == 0 || n > maxWords {
		return nil, fmt.Errorf("got %d words; a word table holds 1 to %d", n, maxWords)
	}
	if slices.ContainsFunc(e.Vectors, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
		return nil, errors.New("a word vector holds NaN or infinity")
	}
	t := &Table{folded: e.Fold, dimensions: len(e.Vectors) / n, vectors: slices.Clone(e.Vectors)}
	if err := t.setWords(e.Words); err != nil {
		return nil, err
	}
	if err := t.setClasses(e.Classes, e.Names); err != nil {
		return nil, err
	}
	if err := t.finish(); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Table) setWords(words []string) error {
	var text []byte
	keys, rows := make([]uint64, len(words)), make([]uint32, len(words))
	seen := make(map[uint64]bool, len(words))
	for row, word := range words {
		word = norm.NFC.String(word)
		if word == "" {
			return errors.New("a word is empty; leave it out")
		} else if len(word) > MaxWordBytes {
			return fmt.Errorf("the word %.20q… is longer than %d bytes; leave it out", word, MaxWordBytes)
		}
		start := len(text)
		if t.folded {
			text = wordfold.Append(text, word)
		} else {
			text = append(text, word...)
		}
		keys[row], rows[row] = polyhash.Sum(text[start:]), uint32(row+1)
		if seen[keys[row]] {
			return fmt.Errorf("the word %q is listed twice; keep one", text[start:])
		}
		seen[keys[row]] = true
		t.lengths = append(t.lengths, byte(len(text)-start))
	}
	t.text, t.index = string(text), perfect.New(keys, rows)
	return nil
}

func (t *Table) setClasses(levels [][]int, names []string) error {
	if len(names) > len(levels) {
		return fmt.Errorf("there are %d names for %d levels", len(names), len(levels))
	}
	for i, classes := range levels {
		if len(classes) != t.Len() || slices.Min(classes) < 0 || slices.Max(classes) >= MaxClasses {
			return fmt.Errorf("level %d must give each of the %d words a class from 0 to %d", i, t.Len(), MaxClasses-1)
		}
		t.levels = append(t.levels, Level{Classes: slices.Max(classes) + 1})
	}
	for i, name := range names {
		if name != "" && slices.Contains(names[:i], name) {
			return fmt.Errorf("two levels are named %q; rename one", name)
		}
		t.levels[i].Name = name
	}
	var records []byte
	for row := range t.Len() {
		for i, level := range t.levels {
			class := [2]byte{byte(levels[i][row]), byte(levels[i][row] >> 8)}
			records = append(records, class[:level.size()]...)
		}
	}
	t.records = string(records)
	return nil
}

// finish derives what is not stored, and checks that the sizes agree.
func (t *Table) finish() error {
	var sizes []int
	for i, level := range t.levels {
		t.levels[i].offset = t.recordSize
		t.recordSize += level.size()
		sizes = append(sizes, level.Classes)
	}
	t.starts = sync.OnceValue(func() []uint32 {
		starts := make([]uint32, t.Len()+1)
		for row, length := range t.lengths {
			starts[row+1] = min(starts[row]+uint32(length), uint32(len(t.text)))
		}
		return starts
	})
	switch words := int64(t.Len()); {
	case words == 0 || words > maxWords:
		return fmt.Errorf("it has %d words", words)
	case !slices.IsSorted(sizes):
		return fmt.Errorf("the levels have %v classes; put the coarsest first", sizes)
	case len(sizes) > 0 && (sizes[0] < 1 || sizes[len(sizes)-1] > MaxClasses):
		return fmt.Errorf("the levels have %v classes", sizes)
	case t.dimensions > MaxDimensions:
		return fmt.Errorf("vectors have %d dimensions; the limit is %d", t.dimensions, MaxDimensions)
	case int64(len(t.vectors)) != words*int64(t.dimensions):
		return fmt.Errorf("%d numbers do not make one vector for each of %d words", len(t.vectors), words)
	case int64(len(t.records)) != words*int64(t.recordSize):
		return fmt.Errorf("the classes do not match %d words", words)
	}
	return nil
}

// Find returns the row of a word, or −1.
func (t *Table) Find(word string) int { return t.rowOf(word, t.index.Get(t.keyOf(word))) }

func (t *Table) keyOf(word string) uint64 {
	if t.folded && len(word) <= MaxWordBytes && wordfold.MayChange(word) {
		var buffer [MaxWordBytes]byte
		return polyhash.Sum(wordfold.Append(buffer[:0], word))
	}
	return polyhash.Sum(word)
}

// rowOf checks what the index has for a word.
func (t *Table) rowOf(word string, indexed uint32) int {
	if len(word) > MaxWordBytes || indexed > uint32(t.Len()) {
		return -1
	}
	return int(indexed) - 1
}

// Record returns a word's classes, for [Level.Class], or "" if it has none.
func (t *Table) Record(word string) string { return t.RecordAt(t.Find(word)) }

// Records sets records[i] = Record(words[i]). It takes them through each step
// together, so that their reads of memory overlap.
func (t *Table) Records(records, words []string) {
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
			records[i], rows[i] = t.RecordAt(row), uint32(max(row, 0))
		}
		vec.Prefetch(unsafe.Slice(unsafe.StringData(t.records), len(t.records)), rows[:len(words)], t.recordSize)
		records = records[len(words):]
	}
}

// Len returns the number of words.
func (t *Table) Len() int { return len(t.lengths) }

// Word returns the word in a row.
func (t *Table) Word(row int) string {
	starts := t.starts()
	return t.text[starts[row]:starts[row+1]]
}

// Levels returns the levels, coarsest first. The caller must not change them.
func (t *Table) Levels() []Level { return t.levels }

// RecordAt is like [Table.Record] for what Find returns.
func (t *Table) RecordAt(row int) string {
	if row < 0 {
		return ""
	}
	return t.records[row*t.recordSize:][:t.recordSize]
}

// Dimensions returns the length of the vectors, or 0.
func (t *Table) Dimensions() int { return t.dimensions }

// Vector returns a row's vector, which the caller must not change.
func (t *Table) Vector(row int) []float32 {
	return slices.Clip(t.vectors[row*t.dimensions:][:t.dimensions])
}

// WithoutVectors returns a table with the same words and classes.
func (t *Table) WithoutVectors() *Table {
	bare := *t
	bare.dimensions, bare.vectors = 0, nil
	return &bare
}
