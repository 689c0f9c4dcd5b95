package textio

// This file holds every guess about an encoding. Released behaviour depends on
// them; add none.

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// byteOrderMarks lists the byte-order marks, longer ones before their prefixes.
var byteOrderMarks = []struct {
	bytes    string
	encoding encoding.Encoding
}{
	{bom, nil},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

// detectEncoding returns the encoding of a text that starts with head, or nil for UTF-8.
func detectEncoding(head string, named encoding.Encoding) encoding.Encoding {
	for _, m := range byteOrderMarks {
		if strings.HasPrefix(head, m.bytes) {
			return m.encoding
		}
	}
	if named != nil {
		return named
	}
	// In UTF-16 every ASCII character has a zero byte, always on the same side.
	var zeros [2]int
	for i := range len(head) {
		if head[i] == 0 {
			zeros[i%2]++
		}
	}
	for side, order := range []unicode.Endianness{unicode.BigEndian, unicode.LittleEndian} {
		if n := zeros[side]; n >= max(2, len(head)/8) && zeros[1-side] <= n/8 {
			return unicode.UTF16(order, unicode.IgnoreBOM)
		}
	}
	return nil
}

// encodingAliases returns the names to try in x/text's indexes for an encoding
// as a user has named it, or nil for UTF-8.
func encodingAliases(name string) []string {
	key := strings.ToLower(name)
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(key)
	switch bare {
	case "", "utf8", "utf8sig":
		return nil
	case "utf16", "utf16le", "utf16be":
		return []string{"utf-" + bare[len("utf"):]}
	case "macroman":
		return []string{"macintosh"}
	case "cp932":
		return []string{"shift_jis"}
	}
	return []string{key, bare, strings.ReplaceAll(key, "_", "-")}
}
