package extract

import (
	"bytes"
	"compress/flate"
	"io"
	"iter"

	"github.com/chaintag/chaintag/internal/container"
)

// A List is names that tagging never reads. A file has them compressed, from
// version 3 on, and they stay so until they are wanted.
type List struct {
	data       []byte
	compressed bool
}

// maxListBytes bounds what a damaged list can grow to.
const maxListBytes = 1 << 30

// Pack returns a list of the strings.
func Pack(list []string) List {
	var names Names
	last := ""
	for _, name := range list {
		names = appendName(names, last, name)
		last = name
	}
	return List{data: names}
}

// IsEmpty reports whether there are no names.
func (l List) IsEmpty() bool { return len(l.data) == 0 }

// Names returns the list, as far as it is well-formed.
func (l List) Names() Names {
	if !l.compressed {
		return l.data
	}
	names, _ := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(l.data)), maxListBytes))
	return names
}

// All yields the names.
func (l List) All() iter.Seq[string] { return l.Names().All() }

// Compress returns the list as a file has it.
func (l List) Compress() List {
	const level = 4 // higher ones take twice as long, and gain little
	if l.compressed || l.IsEmpty() {
		return l
	}
	var data bytes.Buffer
	compressor, _ := flate.NewWriter(&data, level) // writing to memory cannot fail
	_, _ = compressor.Write(l.data)
	_ = compressor.Close()
	return List{data.Bytes(), true}
}

// Encode writes the list.
func (l List) Encode(w *container.Writer) { w.Bytes(l.Compress().data) }

// DecodeList reads a list, which keeps r's memory.
func DecodeList(r *container.Reader) List {
	return List{r.Bytes(), r.Version >= 3}
}
