package words

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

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

// A shape is what stands for a word that is too rare to be known by name.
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
		file, err := os.CreateTemp("", "chaintag-words-")
		if err != nil {
			return err
		}
		_ = os.Remove(file.Name()) // where an open file can be removed, even a kill leaves nothing
		c.file, c.spool, c.types = file, bufio.NewWriterSize(file, 1<<16), map[string]*wordType{}
	}
	text, err := textio.Decode(r, c.Encoding)
	if err != nil {
		return &textio.Error{File: name, Err: err}
	}
	pieces := bufio.NewScanner(text)
	pieces.Buffer(make([]byte, 2*maxPiece), 2*maxPiece)
	pieces.Split(scanPieces)
	before, line, invalid, firstInvalid := c.tokens, 1, int64(0), 0
	for pieces.Scan() && ctx.Err() == nil {
		piece := pieces.Text()
		if n := c.addPiece(piece); n > 0 {
			invalid, firstInvalid = invalid+n, cmp.Or(firstInvalid, line)
		}
		if strings.HasSuffix(piece, "\n") || strings.HasSuffix(piece, "\r") {
			if line++; c.Tokenized {
				c.write(0)
			}
		}
	}
	c.write(0)
	if err := pieces.Err(); err != nil {
		return &textio.Error{File: name, Line: line, Err: err}
	}
	if invalid*1000 > c.tokens-before {
		return &textio.Error{File: name, Line: firstInvalid, Err: fmt.Errorf(
			"%d words are not UTF-8, the first of them here; name the text's encoding, as in Corpus.Encoding latin1", invalid)}
	}
	return cmp.Or(ctx.Err(), c.spool.Flush())
}

// addPiece adds the words of a line, and returns how many it could not read.
func (c *Corpus) addPiece(piece string) (invalid int64) {
	if isBreak(piece) {
		c.write(0)
		return 0
	}
	words := make([]string, 0, 8)
	for _, field := range fields(piece, c.Tokenized) {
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
			c.write(uint64(shapeOf(word)))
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
	c.write(uint64(t.id)*uint64(shapes) + uint64(t.shape))
}

// forgetRare leaves at most so many types. A word that comes again starts afresh.
func (c *Corpus) forgetRare(keep int) {
	for rare := int64(1); len(c.types) > keep; rare++ {
		maps.DeleteFunc(c.types, func(_ string, t *wordType) bool { return t.count <= rare })
	}
}

func (c *Corpus) write(code uint64) {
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
	err := file.Close()
	_ = os.Remove(file.Name()) // on most systems it is gone already
	return err
}
