package words

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/spool"
	"github.com/chaintag/chaintag/internal/textio"
)

const (
	maxWordBytes = 255       // as in a word table
	maxTypes     = 4_000_000 // counted at once; past it the rarest are forgotten
)

// A Corpus gathers text to learn from. It keeps only word counts in memory, and
// the text as about two bytes a word in a temporary file, which Close removes.
// The zero Corpus is ready for use.
type Corpus struct {
	// Encoding names that of the text; empty means UTF-8 or UTF-16.
	Encoding string
	// Tokenized says that the text has one sentence a line, with spaces between
	// all tokens. Otherwise it is prose, with blank lines between paragraphs.
	Tokenized bool

	types  map[string]*wordType
	lastID int
	tokens int64
	file   *os.File
	spool  *bufio.Writer // a uvarint for each token: its type's id × shapes + its shape
}

type wordType struct {
	id    int // from 1
	count int64
	shape shape
}

// A shape is what stands for a word that is too rare to have a row in the table.
type shape int

const (
	boundary shape = iota // no word, but the edge of a paragraph
	lower
	title
	upper
	number
	symbol
	shapes
)

func shapeOf(word string) shape {
	first, size := utf8.DecodeRuneInString(word)
	switch {
	case unicode.IsDigit(first):
		return number
	case !unicode.IsLetter(first):
		return symbol
	case !unicode.IsUpper(first):
		return lower
	case size < len(word) && !strings.ContainsFunc(word, unicode.IsLower):
		return upper
	}
	return title
}

// Tokens returns the number of tokens read so far.
func (c *Corpus) Tokens() int64 { return c.tokens }

// Read adds the text of r, which may be gzipped. The name is for messages.
// Stray invalid bytes are passed over, but many of them are an error.
func (c *Corpus) Read(ctx context.Context, r io.Reader, name string) error {
	if c.file == nil {
		file, err := spool.TempFile()
		if err != nil {
			return err
		}
		c.file, c.spool, c.types = file, bufio.NewWriterSize(file, 1<<16), map[string]*wordType{}
	}
	text, err := textio.Decode(r, c.Encoding)
	if err != nil {
		return &textio.Error{File: name, Err: err}
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, 2*maxLineBytes), 2*maxLineBytes)
	lines.Split(scanLines)
	before := c.tokens
	lineNumber, firstInvalid := 1, 0
	var invalid int64
	for lines.Scan() && ctx.Err() == nil {
		line := lines.Text()
		n := c.addLine(line)
		if n > 0 {
			invalid += n
			firstInvalid = cmp.Or(firstInvalid, lineNumber)
		}
		if strings.HasSuffix(line, "\n") || strings.HasSuffix(line, "\r") {
			lineNumber++
			if c.Tokenized {
				c.write(0, boundary)
			}
		}
	}
	c.write(0, boundary)
	if err := lines.Err(); err != nil {
		return &textio.Error{File: name, Line: lineNumber, Err: err}
	}
	if invalid*1000 > c.tokens-before {
		return &textio.Error{File: name, Line: firstInvalid, Err: advice.Errorf(
			"%d words are not UTF-8, the first of them here; name the text's encoding, as in %v latin1", invalid, advice.CorpusEncoding)}
	}
	return cmp.Or(ctx.Err(), c.spool.Flush())
}

// addLine adds the words of a line, and returns how many it could not read.
func (c *Corpus) addLine(line string) (invalid int64) {
	if isParagraphBreak(line) {
		c.write(0, boundary)
		return 0
	}
	words := make([]string, 0, 8)
	for _, field := range fields(line, c.Tokenized) {
		switch {
		case !utf8.ValidString(field):
			invalid++
		case c.Tokenized:
			c.add(field)
		default:
			for _, word := range appendWords(words, field) {
				c.add(word)
			}
		}
	}
	return invalid
}

func (c *Corpus) add(word string) {
	c.tokens++
	t := c.types[word]
	if t == nil {
		if len(word) > maxWordBytes {
			c.write(0, shapeOf(word))
			return
		}
		if len(c.types) == maxTypes {
			c.forgetRare(maxTypes / 2)
		}
		c.lastID++
		t = &wordType{id: c.lastID, shape: shapeOf(word)}
		c.types[strings.Clone(word)] = t
	}
	t.count++
	c.write(t.id, t.shape)
}

// forgetRare leaves at most so many types. A word that comes again starts afresh.
func (c *Corpus) forgetRare(keep int) {
	for rare := int64(1); len(c.types) > keep; rare++ {
		maps.DeleteFunc(c.types, func(_ string, t *wordType) bool { return t.count <= rare })
	}
}

// write spools a token. Its id is 0 if it has no type.
func (c *Corpus) write(id int, s shape) {
	code := uint64(id)*uint64(shapes) + uint64(s)
	c.spool.Write(binary.AppendUvarint(c.spool.AvailableBuffer(), code))
}

// replay calls visit with the id and shape of each token, and with 0 for the id
// of a boundary or of an overlong word.
func (c *Corpus) replay(ctx context.Context, visit func(id int, s shape)) error {
	in := bufio.NewReaderSize(io.NewSectionReader(c.file, 0, 1<<62), 1<<16)
	for i := 0; ; i++ {
		code, err := binary.ReadUvarint(in)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if i%(1<<20) == 0 {
			err = cmp.Or(err, ctx.Err())
		}
		if err != nil {
			return err
		}
		visit(int(code/uint64(shapes)), shape(code%uint64(shapes)))
	}
}

// Close empties the corpus and removes its temporary file.
func (c *Corpus) Close() error {
	file := c.file
	*c = Corpus{Encoding: c.Encoding, Tokenized: c.Tokenized}
	if file == nil {
		return nil
	}
	return file.Close()
}
