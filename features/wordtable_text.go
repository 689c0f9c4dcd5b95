package features

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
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

// layoutLines is how many lines decide the layout.
const layoutLines = 100

// Warnings tells of the lines that [ReadWordTable] left out though they may matter.
func (t *WordTable) Warnings() []error { return slices.Clone(t.warnings) }

// tableLines lets through the lines whose word is cut inside a character, as
// word2vec cuts long words at a number of bytes.
type tableLines struct {
	*textio.Lines
	cut, firstCut int // how many there are, and the line of the first
}

// A tableLine is a line that is not blank.
type tableLine struct {
	fields []string
	number int
}

// all yields the lines that have not been read yet.
func (l *tableLines) all(yield func(tableLine) bool) {
	for l.Next() || l.recoverCutWord() {
		if fields := tableFields(l.Text()); len(fields) > 0 && !yield(tableLine{fields, l.Number()}) {
			return
		}
	}
}

func (l *tableLines) recoverCutWord() bool {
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
	var head []tableLine
	for line := range lines.all {
		head = append(head, line)
		if len(head) == layoutLines {
			break
		}
	}
	if len(head) == 0 {
		return nil, cmp.Or[error](lines.Err(), &textio.Error{File: name, Err: errors.New("the word table is empty")})
	}
	text := textTable{layout: guessLayout(head), seen: map[string]bool{}}
	for _, part := range []iter.Seq[tableLine]{slices.Values(head), lines.all} {
		for line := range part {
			if err := text.add(line.fields); err != nil {
				return nil, &textio.Error{File: name, Line: line.number, Err: err}
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	t, err := text.finish()
	if err != nil {
		return nil, &textio.Error{File: name, Err: err}
	}
	if lines.cut > 0 {
		t.warnings = append(t.warnings, advice.Errorf("%s:%d: skipped %s cut inside a character, the first here; if the file is not UTF-8, set %v",
			name, lines.firstCut, textio.Plural(lines.cut, "word"), advice.Encoding))
	}
	return t, nil
}

// tableFields splits at ASCII blanks only, as other spaces occur inside words.
func tableFields(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
}
