package features

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/internal/kmeans"
	"github.com/chaintag/chaintag/internal/wordtable"
)

// A tableLayout gathers the lines of one kind of text table.
type tableLayout interface {
	// parse checks a line and returns its word, or "" if it has none.
	parse(fields []string) (word string, err error)
	// keep adds the line last parsed to the table.
	keep()
	// finish fills in the classes and vectors of the words kept.
	finish(e *WordEntries) error
}

// guessLayout goes by most of the lines, so that a faulty one is reported as such.
func guessLayout(head [][]string) tableLayout {
	mostly := func(fits func([]string) bool) bool {
		n := 0
		for _, fields := range head {
			if fits(fields) {
				n++
			}
		}
		return 2*n > len(head)
	}
	switch {
	case mostly(isBrownLine):
		return &brownLayout{}
	case mostly(isClassLine):
		return &classLayout{}
	}
	return &vectorLayout{}
}

func isDigits(s, digits string) bool { return strings.Trim(s, digits) == "" }
func isCount(s string) bool          { return isDigits(s, "0123456789") }
func isClassLine(f []string) bool    { return len(f) == 2 && isCount(f[1]) }

func isBrownLine(f []string) bool {
	return isDigits(f[0], "01") && (len(f) == 2 || len(f) == 3 && isCount(f[2]))
}

// classLayout reads a word and its class on each line.
type classLayout struct {
	last   string
	labels []string
}

func (l *classLayout) parse(fields []string) (string, error) {
	if !isClassLine(fields) {
		return "", errors.New(`want a word and a class number, as on the other lines, such as "walk 17"`)
	}
	l.last = fields[1]
	return fields[0], nil
}

func (l *classLayout) keep() { l.labels = append(l.labels, l.last) }

func (l *classLayout) finish(e *WordEntries) error {
	e.Classes = prefixClasses(l.labels, math.MaxInt)
	return nil
}

// brownLayout reads the path to a class in a binary tree, then a word.
type brownLayout struct{ classLayout }

func (l *brownLayout) parse(fields []string) (string, error) {
	if !isBrownLine(fields) {
		return "", errors.New(`want a Brown path, a word and perhaps a count, as on the other lines, such as "0110 walk 52"`)
	}
	l.last = fields[0]
	return fields[1], nil
}

func (l *brownLayout) finish(e *WordEntries) error {
	e.Classes = prefixClasses(l.labels, 4, 6, 10, math.MaxInt)
	return nil
}

// prefixClasses numbers the labels' prefixes of each length, leaving out
// lengths that tell no more apart than the one before.
func prefixClasses(labels []string, lengths ...int) [][]int {
	var levels [][]int
	finest := 0
	for _, length := range lengths {
		numbers, classes := map[string]int{}, make([]int, len(labels))
		for i, label := range labels {
			prefix := label[:min(length, len(label))]
			if _, seen := numbers[prefix]; !seen {
				numbers[prefix] = len(numbers)
			}
			classes[i] = numbers[prefix]
		}
		if len(numbers) > finest {
			levels, finest = append(levels, classes), len(numbers)
		}
	}
	return levels
}

// vectorLayout reads a word and its vector on each line.
type vectorLayout struct {
	declared, parsed int // words, by the header and in fact
	dimensions       int
	last, vectors    []float32
}

func (l *vectorLayout) parse(fields []string) (string, error) {
	if l.dimensions == 0 {
		isHeader, err := l.start(fields)
		if isHeader || err != nil {
			return "", err
		}
	}
	// A few of GloVe's words hold spaces, but none of those ends in a number.
	split := len(fields) - l.dimensions
	if split < 1 || split > 1 && isNumber(fields[split-1]) {
		return "", fmt.Errorf("got %d numbers after the word, want %d as the first line has it", len(fields)-1, l.dimensions)
	}
	l.last = l.last[:0]
	for _, field := range fields[split:] {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return "", fmt.Errorf("%.40q is not a finite number; want a word and then its vector, with a point for decimals", field)
		}
		l.last = append(l.last, float32(x))
	}
	l.parsed++
	return strings.Join(fields[:split], " "), nil
}

// start learns the sizes from the first line, which may be word2vec's header.
func (l *vectorLayout) start(fields []string) (isHeader bool, err error) {
	l.dimensions = len(fields) - 1
	isHeader = isClassLine(fields) && isCount(fields[0])
	if isHeader {
		l.declared, _ = strconv.Atoi(fields[0]) // too many digits give the largest int
		l.dimensions, _ = strconv.Atoi(fields[1])
	}
	if l.dimensions < 1 || l.dimensions > wordtable.MaxDimensions {
		return false, fmt.Errorf("not a word table; want a file from `chaintag words train`, Brown paths, or words with vectors of 1 to %d numbers", wordtable.MaxDimensions)
	}
	return isHeader, nil
}

func isNumber(s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return err == nil && !unicode.IsLetter(rune(s[0]))
}

func (l *vectorLayout) keep() { l.vectors = append(l.vectors, l.last...) }

func (l *vectorLayout) finish(e *WordEntries) (err error) {
	if l.declared != 0 && l.declared != l.parsed {
		return fmt.Errorf("the first line promises %d words but %d follow; if the file was cut on purpose, correct that line", l.declared, l.parsed)
	}
	e.Vectors = l.vectors
	if len(e.Words) > 0 {
		e.Classes, err = kmeans.Cluster(context.Background(), l.vectors, l.dimensions, []int{32, 128, 512, 2048}, kmeans.Options{})
	}
	return err
}
