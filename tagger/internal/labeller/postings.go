package labeller

import (
	"iter"
	"math"
	"unsafe"

	"github.com/chaintag/chaintag/internal/vec"
)

// postings holds lists of weights, each known by where it starts. A cell counts
// scores from the place at which the list is added. There are two kinds:
//
//	sparse  2·n       then n times a cell and its weight
//	dense   2·n + 1   the first cell, then the weights of n cells; both are multiples of 8
//
// The first is empty, so 0 means no weights. Every read is checked against the
// bounds, so a file needs no checking beyond its checksum.
type postings []uint32

type weight struct {
	cell  int
	value float32
}

// append adds a posting of weights that are in order of cell.
func (p postings) append(weights []weight) postings {
	const lanes = 8
	first := weights[0].cell / lanes * lanes
	length := vec.Pad(weights[len(weights)-1].cell + 1 - first)
	if len(weights) <= 3+length/6 { // beyond this, vector additions are faster
		p = append(p, uint32(2*len(weights)))
		for _, w := range weights {
			p = append(p, uint32(w.cell), math.Float32bits(w.value))
		}
		return p
	}
	p = append(p, uint32(2*length+1), uint32(first))
	p = append(p, make([]uint32, length)...)
	values := asFloats(p[len(p)-length:])
	for _, w := range weights {
		values[w.cell-first] += w.value
	}
	return p
}

func asFloats(words []uint32) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// at returns what follows a posting's header, or nothing if that is out of bounds.
func (p postings) at(posting uint32) (body []uint32, dense bool) {
	if uint(posting) >= uint(len(p)) {
		return nil, false
	}
	header, rest := p[posting], p[posting+1:]
	size := header
	if dense = header&1 != 0; dense {
		size = 1 + header/2
	}
	if uint(size) > uint(len(rest)) {
		return nil, false
	}
	return rest[:size], dense
}

// all yields the cells and weights of a posting.
func (p postings) all(posting uint32) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		body, dense := p.at(posting)
		if dense {
			for i, value := range asFloats(body[1:]) {
				if value != 0 && !yield(int(int32(body[0]))+i, value) {
					return
				}
			}
			return
		}
		for ; len(body) >= 2; body = body[2:] {
			if !yield(int(int32(body[0])), math.Float32frombits(body[1])) {
				return
			}
		}
	}
}

// add adds a posting's weights to scores[at:], as far as they fall within the
// scores. It leaves the dense ones to runs, which must be set to those scores.
func (p postings) add(scores []float32, runs *vec.Runs, at int, posting uint32) {
	body, dense := p.at(posting)
	if dense {
		runs.Add(at+int(int32(body[0])), asFloats(body[1:]))
		return
	}
	for i := 0; i+1 < len(body); i += 2 {
		if cell := at + int(int32(body[i])); uint(cell) < uint(len(scores)) {
			scores[cell] += math.Float32frombits(body[i+1])
		}
	}
}

// addScaled adds factor times a posting's weights to scores[at:].
func (p postings) addScaled(scores []float32, at int, posting uint32, factor float32) {
	for cell, value := range p.all(posting) {
		if cell += at; uint(cell) < uint(len(scores)) {
			scores[cell] += float32(factor * value) // not fused, so that all processors agree
		}
	}
}
