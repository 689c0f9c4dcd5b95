package features

// An attribute is looked up by the polynomial hash of its name, modulo 2⁶⁴. The
// hash of a concatenation follows from those of its pieces in two operations,
// so tagging never builds a name, and yet names mean just what they mean to
// CRF++ and Wapiti. Two names that share a hash share their weights: among ten
// million attributes, the chance of any such pair is about 1 in 400,000.
//
// Files hold names, not hashes, so this is no part of any format.
const hashBase = 0x9e3779b97f4a7c15

// extend returns the hash of a string with one more byte.
func extend(key uint64, c byte) uint64 { return key*hashBase + uint64(c) + 1 }

// A piece is the hash of a string, and hashBase to the power of its length.
type piece struct{ hash, power uint64 }

func hashOf(s string) piece {
	p := piece{0, 1}
	for i := range len(s) {
		p = piece{extend(p.hash, s[i]), p.power * hashBase}
	}
	return p
}

// after returns the hash of the string whose hash is key, followed by p.
func (p piece) after(key uint64) uint64 { return key*p.power + p.hash }
