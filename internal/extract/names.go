package extract

import (
	"encoding/binary"
	"iter"
)

// Names is a front-coded list of strings. Each is a byte for the length of the
// prefix that it shares with the one before, then the length of the rest as a
// uvarint, then the rest. Sorted names take about six bytes each.
type Names []byte

const maxShared = 255

func appendName[T string | []byte](names Names, last, name T) Names {
	shared := 0
	for shared < min(len(name), len(last), maxShared) && name[shared] == last[shared] {
		shared++
	}
	names = binary.AppendUvarint(append(names, byte(shared)), uint64(len(name)-shared))
	return append(names, name[shared:]...)
}

// each calls visit with each name in turn, and reports whether it came to the
// end: visit may stop it, and so does a malformed name.
func (n Names) each(visit func(name []byte) bool) bool {
	var name []byte
	for len(n) > 0 {
		shared := int(n[0])
		own, size := binary.Uvarint(n[1:])
		if size <= 0 || shared > len(name) || own > uint64(len(n)-1-size) {
			return false
		}
		name = append(name[:shared], n[1+size:][:own]...)
		if !visit(name) {
			return false
		}
		n = n[1+size+int(own):]
	}
	return true
}

// All yields the names, as far as they are well-formed.
func (n Names) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		n.each(func(name []byte) bool { return yield(string(name)) })
	}
}
