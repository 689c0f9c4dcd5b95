package features

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/kmeans"
)

// A tableLayout is one kind of text table.
type tableLayout int

const (
	vectorLayout tableLayout = iota // a word and its vector
	classLayout                     // a word and its class
	brownLayout                     // the path to a class in a binary tree, then a word
)

// guessLayout goes by most of the lines, so that a faulty one is reported as such.
func guessLayout(head []tableLine) tableLayout {
	mostly := func(fits func([]string) bool) bool {
		n := 0
		for _, line := range head {
			if fits(line.fields) {
				n++
			}
		}
		return 2*n > len(head)
	}
	switch {
	case mostly(isBrownLine):
		return brownLayout
	case mostly(isClassLine):
		return classLayout
	}
	return vectorLayout
}

func isDigits(s, digits string) bool { return strings.Trim(s, digits) == "" }
func isCount(s string) bool          { return isDigits(s, "0123456789") }
func isClassLine(f []string) bool    { return len(f) == 2 && isCount(f[1]) }

func isBrownLine(f []string) bool {
	return isDigits(f[0], "01") && (len(f) == 2 || len(f) == 3 && isCount(f[2]))
}

// A textTable gathers the lines of a file.
type textTable struct {
	WordEntries
	layout tableLayout
	seen   map[string]bool
	labels []string // by word, unless there are vectors

	dimensions       int
	declared, parsed int // vectors, by the header and in fact
}

// add checks a line, and keeps what it says if its word is new.
func (t *textTable) add(fields []string) error {
	switch {
	case t.layout == vectorLayout && t.dimensions == 0:
		return t.startVectors(fields)
	case t.layout == vectorLayout:
		return t.addVector(fields)
	case t.layout == classLayout && !isClassLine(fields):
		return errors.New(`want a word and a class number, as on the other lines, such as "walk 17"`)
	case t.layout == brownLayout && !isBrownLine(fields):
		return errors.New(`want a Brown path, a word and perhaps a count, as on the other lines, such as "0110 walk 52"`)
	}
	word, label := fields[0], fields[1]
	if t.layout == brownLayout {
		word, label = label, word
	}
	if t.addWord(word) {
		t.labels = append(t.labels, label)
	}
	return nil
}

// addWord reports whether a word is new and fit for a table, and then adds it.
func (t *textTable) addWord(word string) bool {
	word = norm.NFC.String(word)
	if t.seen[word] || len(word) > maxWordBytes || !utf8.ValidString(word) {
		return false
	}
	word = strings.Clone(word) // lets go of the line
	t.seen[word] = true
	t.Words = append(t.Words, word)
	return true
}

// startVectors learns the sizes from the first line, which may be word2vec's header.
func (t *textTable) startVectors(fields []string) error {
	t.dimensions = len(fields) - 1
	isHeader := isClassLine(fields) && isCount(fields[0])
	if isHeader {
		t.declared, _ = strconv.Atoi(fields[0]) // too many digits give the largest int
		t.dimensions, _ = strconv.Atoi(fields[1])
	}
	switch {
	case t.dimensions < 1 || t.dimensions > maxDimensions:
		return fmt.Errorf("not a word table; want a file from `chaintag words train`, Brown paths, or words with vectors of 1 to %d numbers", maxDimensions)
	case isHeader:
		return nil
	}
	return t.addVector(fields)
}

func (t *textTable) addVector(fields []string) error {
	// A few of GloVe's words hold spaces, but none of those ends in a number.
	split := len(fields) - t.dimensions
	if split < 1 || split > 1 && isNumber(fields[split-1]) {
		return fmt.Errorf("got %d numbers after the word, want %d as the first line has it", len(fields)-1, t.dimensions)
	}
	t.parsed++
	isNew := t.addWord(strings.Join(fields[:split], " "))
	for _, field := range fields[split:] {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return fmt.Errorf("%.40q is not a finite number; want a word and then its vector, with a point for decimals", field)
		}
		if isNew {
			t.Vectors = append(t.Vectors, float32(x))
		}
	}
	return nil
}

func isNumber(s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return err == nil && !unicode.IsLetter(rune(s[0]))
}

// finish finds the classes of the words, and builds the table.
func (t *textTable) finish() (*WordTable, error) {
	switch {
	case t.layout == classLayout:
		t.Classes = prefixClasses(t.labels, math.MaxInt)
	case t.layout == brownLayout:
		t.Classes = prefixClasses(t.labels, 4, 6, 10, math.MaxInt)
	case t.declared != 0 && t.declared != t.parsed:
		return nil, fmt.Errorf("the first line promises %d words but %d follow; if the file was cut on purpose, correct that line", t.declared, t.parsed)
	default:
		t.Classes = kmeans.Cluster(t.Vectors, t.dimensions, []int{32, 128, 512, 2048}, kmeans.Options{})
	}
	return NewWordTable(t.WordEntries)
}

// prefixClasses numbers the labels' prefixes of each length, leaving out
// lengths that tell no more apart than the one before.
func prefixClasses(labels []string, lengths ...int) [][]int {
	var levels [][]int
	finest := 0
	for _, length := range lengths {
		prefixes := make([]string, len(labels))
		for i, label := range labels {
			prefixes[i] = label[:min(length, len(label))]
		}
		if classes, count := kmeans.Number(prefixes); count > finest {
			levels, finest = append(levels, classes), count
		}
	}
	return levels
}
