package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word of a name has no accents. It may have the capitals of ASCII, which its hash ignores.
type word struct {
	text string
	hash hash
}

func (w word) equals(other word) bool { return w.hash == other.hash }
func (w word) isIn(set []hash) bool   { return slices.Contains(set, w.hash) }

// A hash is FNV-1a of 64 bits. It lets names be compared and joined without building strings.
type hash uint64

const emptyHash hash = 14695981039346656037

func (h hash) with(text string) hash {
	const prime, caseBit = 1099511628211, 'a' - 'A'
	for _, c := range []byte(text) {
		if 'A' <= c && c <= 'Z' {
			c += caseBit
		}
		h = (h ^ hash(c)) * prime
	}
	return h
}

func hashOf(parts ...string) hash {
	h := emptyHash
	for _, part := range parts {
		h = h.with(part)
	}
	return h
}

func setOf(words string) (set []hash) {
	for w := range strings.FieldsSeq(words) {
		set = append(set, hashOf(w))
	}
	return set
}

var (
	titles      = setOf("mr mrs ms miss mx dr prof sir dame rev herr frau mme mlle sra dra")
	generations = setOf("jr sr ii iii iv")
	articles    = setOf("the")
	joiners     = setOf("the of and for on de du des der la und fur")
	legalForms  = setOf("inc incorporated corp corporation co company ltd limited plc llc lp llp sa se nv bv ag gmbh spa srl pty pte bhd")
	// descriptors are left out of a company's name after its first mention.
	descriptors = setOf("group holding holdings industries technologies technology systems enterprises international motor motors platforms pharmaceuticals communications")
)

// IsTitle reports whether a word in small letters goes with a name and is no part of it, as "dr" and "jr" do.
func IsTitle(word string) bool {
	return slices.Contains(titles, hashOf(word)) || slices.Contains(generations, hashOf(word))
}

// appendWords appends those of a name, without a possessive.
func appendWords(dst []word, text string) []word {
	text = strings.TrimSuffix(strings.TrimSuffix(text, "'s"), "’s")
	if !isASCII(text) {
		text = Fold(text)
	}
	start := 0
	for i, r := range text {
		if !isInWord(r) {
			dst = appendWord(dst, text[start:i])
			start = i + len(initial(text[i:]))
		}
	}
	return appendWord(dst, text[start:])
}

func appendWord(dst []word, text string) []word {
	if text == "" {
		return dst
	}
	return append(dst, word{text, emptyHash.with(text)})
}

func isInWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N)
}

func isASCII(text string) bool {
	return !slices.ContainsFunc([]byte(text), func(c byte) bool { return c >= utf8.RuneSelf })
}

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}
