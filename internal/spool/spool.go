// Package spool keeps bytes for later: in memory while they are few, and then
// in a temporary file.
package spool

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

const maxMemory = 4 << 20

// A Spool is written once, and may then be read many times. The zero value is
// empty. It must be closed.
type Spool struct {
	file   *os.File
	inFile int64  // how many bytes the file has
	tail   []byte // the bytes after those
}

func (s *Spool) Write(p []byte) (int, error) {
	s.tail = append(s.tail, p...)
	if len(s.tail) < maxMemory {
		return len(p), nil
	}
	if err := s.spill(); err != nil {
		return 0, fmt.Errorf("what does not fit in memory needs a temporary file: %w; set TMPDIR (on Windows, TMP) to a folder with room", err)
	}
	return len(p), nil
}

func (s *Spool) spill() error {
	if s.file == nil {
		file, err := TempFile()
		if err != nil {
			return err
		}
		s.file = file
	}
	n, err := s.file.Write(s.tail)
	s.inFile += int64(n)
	s.tail = s.tail[:0]
	return err
}

// Reader returns a reader of all that has been written.
func (s *Spool) Reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.tail)
	}
	return io.MultiReader(io.NewSectionReader(s.file, 0, s.inFile), bytes.NewReader(s.tail))
}

func (s *Spool) size() int64 { return s.inFile + int64(len(s.tail)) }

// readAt fills p with what one call of Write put at an offset.
func (s *Spool) readAt(p []byte, offset int64) error {
	if offset >= s.inFile {
		copy(p, s.tail[offset-s.inFile:])
		return nil
	}
	if _, err := s.file.ReadAt(p, offset); err != nil {
		return fmt.Errorf("reading a temporary file back: %w", err)
	}
	return nil
}

// Close discards the bytes.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted
	}
}
