package features

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/wordfold"
)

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
	n := len(e.Words)
	if n == 0 || n > maxWords {
		return nil, fmt.Errorf("got %d words; a word table holds 1 to %d", n, maxWords)
	}
	if slices.ContainsFunc(e.Vectors, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }) {
		return nil, errors.New("a word vector holds NaN or infinity")
	}
	t := &WordTable{folded: e.Fold, dimensions: len(e.Vectors) / n, vectors: slices.Clone(e.Vectors)}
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

func (t *WordTable) setWords(words []string) error {
	spellings := make([]string, len(words))
	keys, rows := make([]uint64, len(words)), make([]uint32, len(words))
	seen := make(map[uint64]bool, len(words))
	for row, word := range words {
		word = norm.NFC.String(word)
		if word == "" {
			return errors.New("a word is empty; leave it out")
		} else if len(word) > maxWordBytes {
			return fmt.Errorf("the word %.20q… is longer than %d bytes; leave it out", word, maxWordBytes)
		}
		if t.folded && wordfold.MayChange(word) {
			word = string(wordfold.Append(nil, word))
		}
		spellings[row], keys[row], rows[row] = word, polyhash.Sum(word), uint32(row+1)
		if seen[keys[row]] {
			return fmt.Errorf("the word %q is listed twice; keep one", word)
		}
		seen[keys[row]] = true
	}
	t.length, t.index = len(words), perfect.New(keys, rows)
	t.spellBy(func() []string { return spellings })
	return nil
}

func (t *WordTable) spellBy(words func() []string) {
	t.words = sync.OnceValue(words)
	t.stored = sync.OnceValue(func() extract.List { return extract.Pack(t.words()).Compress() })
}

func (t *WordTable) setClasses(levels [][]int, names []string) error {
	if len(names) > len(levels) {
		return fmt.Errorf("there are %d names for %d levels", len(names), len(levels))
	}
	for i, classes := range levels {
		if len(classes) != t.Len() || slices.Min(classes) < 0 || slices.Max(classes) >= maxClasses {
			return fmt.Errorf("level %d must give each of the %d words a class from 0 to %d", i, t.Len(), maxClasses-1)
		}
		t.levels = append(t.levels, classLevel{classes: slices.Max(classes) + 1})
	}
	for i, name := range names {
		if name != "" && slices.Contains(names[:i], name) {
			return fmt.Errorf("two levels are named %q; rename one", name)
		}
		t.levels[i].name = name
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
func (t *WordTable) finish() error {
	for i, level := range t.levels {
		t.levels[i].offset = t.recordSize
		t.recordSize += level.size()
	}
	sizes := t.Granularities()
	switch words := int64(t.Len()); {
	case words == 0 || words > maxWords:
		return fmt.Errorf("it has %d words", words)
	case !slices.IsSorted(sizes):
		return fmt.Errorf("the levels have %v classes; put the coarsest first", sizes)
	case len(sizes) > 0 && (sizes[0] < 1 || sizes[len(sizes)-1] > maxClasses):
		return fmt.Errorf("the levels have %v classes", sizes)
	case t.dimensions > maxDimensions:
		return fmt.Errorf("vectors have %d dimensions; the limit is %d", t.dimensions, maxDimensions)
	case int64(len(t.vectors)) != words*int64(t.dimensions):
		return fmt.Errorf("%d numbers do not make one vector for each of %d words", len(t.vectors), words)
	case int64(len(t.records)) != words*int64(t.recordSize):
		return fmt.Errorf("the classes do not match %d words", words)
	}
	return nil
}
