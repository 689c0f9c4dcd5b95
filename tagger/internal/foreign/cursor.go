package foreign

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
)

var le = binary.LittleEndian

// A cursor reads a file from the front. After an error it gives only zeros.
type cursor struct {
	rest []byte
	line int // the last one read, in a text file
	err  error
}

// fail stops the reading, and keeps the first error.
func (c *cursor) fail(err error) {
	c.rest = nil
	if c.err != nil {
		return
	}
	c.err = err
	if c.line > 0 {
		c.err = fmt.Errorf("line %d: %w", c.line, err)
	}
}

func (c *cursor) failf(format string, args ...any) { c.fail(fmt.Errorf(format, args...)) }

// take returns the next count records of the given size.
func (c *cursor) take(count, size int) (taken []byte) {
	if count < 0 || count > len(c.rest)/size {
		c.fail(errCutShort)
		return nil
	}
	taken, c.rest = c.rest[:count*size], c.rest[count*size:]
	return taken
}

func (c *cursor) uint32() int {
	if b := c.take(1, 4); b != nil {
		return int(le.Uint32(b))
	}
	return 0
}

// nextLine returns a line, which must have its end.
func (c *cursor) nextLine() string {
	line, rest, whole := bytes.Cut(c.rest, []byte("\n"))
	c.rest = rest
	c.line++
	if !whole {
		c.fail(errCutShort)
		return ""
	}
	return string(line)
}

// after returns the rest of a line that starts with the prefix.
func (c *cursor) after(prefix string) string {
	line := c.nextLine()
	rest, ok := strings.CutPrefix(line, prefix)
	if !ok {
		c.failf("got %.40q, want %q", line, prefix)
	}
	return rest
}

func (c *cursor) count(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		c.failf("%.40q is not a count", text)
		return 0
	}
	return n
}

func (c *cursor) number(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		c.failf("%.40q is not a weight", text)
	}
	return x
}

// close reports any error, or anything but white space that is left over.
func (c *cursor) close() error {
	if len(bytes.TrimSpace(c.rest)) > 0 {
		c.failf("there is more after the last weight")
	}
	return c.err
}
