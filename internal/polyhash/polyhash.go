// Package polyhash is the polynomial hash of strings, modulo 2⁶⁴, by which
// models find attributes, words and phrases. Stored files depend on it.
//
// The hash of a concatenation follows from those of its parts in two
// operations, so tagging never builds an attribute's name, and yet names mean
// just what they mean to CRF++ and Wapiti. Two names that share a hash share
// their weights: among ten million, the chance of any such pair is about 1 in
// 400,000.
package polyhash

const base = 0x9e3779b97f4a7c15

// Extend returns the hash of a string with one more byte.
func Extend(hash uint64, c byte) uint64 { return hash*base + uint64(c) + 1 }

// Sum returns the hash of a string.
func Sum[T string | []byte](s T) (hash uint64) {
	for i := range len(s) {
		hash = Extend(hash, s[i])
	}
	return hash
}

// A Digest is the hash of a string, in a form that can be appended to another.
type Digest struct {
	Hash  uint64
	Power uint64 // the base, raised to the string's length
}

// Of returns the digest of a string.
func Of(s string) Digest {
	d := Digest{0, 1}
	for i := range len(s) {
		d = Digest{Extend(d.Hash, s[i]), d.Power * base}
	}
	return d
}

// After returns the hash of the string with the given hash, followed by d's.
func (d Digest) After(hash uint64) uint64 { return hash*d.Power + d.Hash }
