package features

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/kmeans"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/internal/wordtable"
)

// LoadWordTable reads the file at path with [ReadWordTable].
func LoadWordTable(path, encoding string) (*WordTable, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return ReadWordTable(f, path, encoding)
}

// ReadWordTable reads a table that [WordTable.Save] wrote, or text, perhaps
// gzipped, in one of these layouts:
//
//	0110 walk 52       Brown paths; the count is optional
//	walk 17            class numbers, as from mkcls or word2vec -classes
//	walk 0.21 -0.4 …   GloVe vectors, or word2vec's with their header line
//
// Brown paths give classes by their first 4, 6 and 10 digits and by all of
// them; vectors give 32, 128, 512 and 2,048 classes by k-means. Of two lines
// for one word the first counts. Words over 255 bytes are left out, and so
// are those cut inside a character; see [WordTable.Warnings].
//
// The name is for messages. An empty encoding means UTF-8 or UTF-16.
func ReadWordTable(r io.Reader, name, encoding string) (*WordTable, error) {
	r, err := textio.Gunzip(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	in := bufio.NewReader(r)
	head, _ := in.Peek(1024) // a read error comes again below
	if binaryWord2Vec().Match(head) {
		return nil, fmt.Errorf("%s: these vectors are in word2vec's binary format; save them as text", name)
	}
	if !isStoredFile(head) {
		return readTextTable(&tableLines{Lines: textio.NewLines(in, name, encoding)}, name)
	}
	data, err := io.ReadAll(in)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	t, err := ParseWordTable(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

// binaryWord2Vec matches a header line followed by control bytes.
var binaryWord2Vec = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d+ \d+\n(?s:.*)[\x00-\x08]`) })

// isStoredFile tells chaintag's files of every kind from text about the word "chaintag".
func isStoredFile(head []byte) bool {
	return wordTableFormat.Matches(head) || strings.HasPrefix(string(head), "chaintag") && slices.Contains(head[:min(16, len(head))], 0)
}

// A tableLayout gathers the lines of one kind of text table.
type tableLayout interface {
	// parse checks a line and returns its word, or "" if it has none.
	parse(fields []string) (word string, err error)
	// keep adds the line last parsed to the table.
	keep()
	// finish fills in the classes and vectors of the words kept.
	finish(e *WordEntries) error
}

// layoutLines is how many lines decide the layout.
const layoutLines = 100

// Warnings tells of the lines that [ReadWordTable] left out though they may matter.
func (t *WordTable) Warnings() []string { return slices.Clone(t.stored().Warnings()) }

// tableLines lets through the lines whose word is cut inside a character, as
// word2vec cuts long words at a number of bytes.
type tableLines struct {
	*textio.Lines
	cut, firstCut int // how many there are, and the line of the first
}

func (l *tableLines) Next() bool {
	if l.Lines.Next() {
		return true
	}
	if !hasCutWord(l.Text()) || l.Recover() == nil {
		return false
	}
	l.cut++
	l.firstCut = cmp.Or(l.firstCut, l.Number())
	return true
}

// hasCutWord reports whether a line is UTF-8 but for the end of one field.
func hasCutWord(line string) bool {
	invalid := slices.DeleteFunc(tableFields(line), utf8.ValidString)
	if len(invalid) != 1 {
		return false
	}
	rest := invalid[0]
	for utf8.FullRuneInString(rest) {
		r, size := utf8.DecodeRuneInString(rest)
		if r == utf8.RuneError && size == 1 {
			return false
		}
		rest = rest[size:]
	}
	return true
}

func readTextTable(lines *tableLines, name string) (*WordTable, error) {
	var head [][]string
	var numbers []int
	for len(head) < layoutLines && lines.Next() {
		if fields := tableFields(lines.Text()); len(fields) > 0 {
			head, numbers = append(head, fields), append(numbers, lines.Number())
		}
	}
	if len(head) == 0 {
		return nil, cmp.Or[error](lines.Err(), &textio.Error{File: name, Err: errors.New("the word table is empty")})
	}
	var e WordEntries
	layout, seen := guessLayout(head), map[string]bool{}
	add := func(fields []string, line int) error {
		word, err := layout.parse(fields)
		if err != nil {
			return &textio.Error{File: name, Line: line, Err: err}
		}
		word = norm.NFC.String(word)
		if word != "" && !seen[word] && len(word) <= wordtable.MaxWordBytes && utf8.ValidString(word) {
			word = strings.Clone(word) // lets go of the line
			seen[word], e.Words = true, append(e.Words, word)
			layout.keep()
		}
		return nil
	}
	for i, fields := range head {
		if err := add(fields, numbers[i]); err != nil {
			return nil, err
		}
	}
	for lines.Next() {
		if fields := tableFields(lines.Text()); len(fields) > 0 {
			if err := add(fields, lines.Number()); err != nil {
				return nil, err
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if err := layout.finish(&e); err != nil {
		return nil, &textio.Error{File: name, Err: err}
	}
	t, err := NewWordTable(e)
	if err != nil {
		return nil, &textio.Error{File: name, Err: err}
	}
	if lines.cut > 0 {
		t.stored().Warn(fmt.Sprintf("%s:%d: skipped %s cut inside a character, the first here; if the file is not UTF-8, set Options.Encoding",
			name, lines.firstCut, textio.Plural(lines.cut, "word")))
	}
	return t, nil
}

// tableFields splits at ASCII blanks only, as other spaces occur inside words.
func tableFields(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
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
	promised, parsed int // words, by the header and in fact
	dimensions       int
	last, vectors    []float32
}

func (l *vectorLayout) parse(fields []string) (string, error) {
	if l.dimensions == 0 {
		if isHeader, err := l.start(fields); isHeader || err != nil {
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
	if isHeader = isClassLine(fields) && isCount(fields[0]); isHeader {
		l.promised, _ = strconv.Atoi(fields[0]) // too many digits give the largest int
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
	if l.promised != 0 && l.promised != l.parsed {
		return fmt.Errorf("the first line promises %d words but %d follow; if the file was cut on purpose, correct that line", l.promised, l.parsed)
	}
	e.Vectors = l.vectors
	if len(e.Words) > 0 {
		e.Classes, err = kmeans.Cluster(context.Background(), l.vectors, l.dimensions, []int{32, 128, 512, 2048}, kmeans.Options{})
	}
	return err
}
