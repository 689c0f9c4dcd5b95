package vec

import (
	"iter"
	"math"
)

// Postings holds lists of weights, each known by where it starts. Cells count
// from the place at which the list is added. There are two kinds:
//
//	sparse  2·n       then n times a cell and its weight
//	dense   2·n + 1   the first cell, then the weights of n cells; both are multiples of 8
//
// The first is empty, so 0 means no weights. Every read and write is checked
// against the bounds, so postings from a file need no other checking.
type Postings []uint32

// A Weight is something to add to a cell.
type Weight struct {
	Cell  int
	Value uint32
}

// Append adds a posting of weights that are in order of cell.
func (p Postings) Append(a Arithmetic, weights []Weight) Postings {
	first := weights[0].Cell / lanes * lanes
	length := Pad(weights[len(weights)-1].Cell + 1 - first)
	if len(weights) <= 3+length/6 { // beyond this, vector additions are faster
		p = append(p, uint32(2*len(weights)))
		for _, w := range weights {
			p = append(p, uint32(w.Cell), w.Value)
		}
		return p
	}
	p = append(p, uint32(2*length+1), uint32(first))
	p = append(p, make([]uint32, length)...)
	values := p[len(p)-length:]
	for _, w := range weights {
		values[w.Cell-first] = a.add(values[w.Cell-first], w.Value)
	}
	return p
}

// at returns what follows a posting's header, or nothing if that is out of bounds.
func (p Postings) at(posting uint32) (body []uint32, dense bool) {
	if uint(posting) >= uint(len(p)) {
		return nil, false
	}
	header, rest := p[posting], p[posting+1:]
	size, dense := header, header&1 != 0
	if dense {
		size = 1 + header/2
	}
	if uint(size) > uint(len(rest)) {
		return nil, false
	}
	return rest[:size], dense
}

// All yields the cells and weights of a posting.
func (p Postings) All(posting uint32) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		body, dense := p.at(posting)
		if dense {
			for i, value := range body[1:] {
				if value != 0 && !yield(int(body[0])+i, value) {
					return
				}
			}
			return
		}
		for ; len(body) >= 2; body = body[2:] {
			if !yield(int(body[0]), body[1]) {
				return
			}
		}
	}
}

// Add adds each posting list[k] to the cells from at + rows[k]·step on, as far as it
// falls within them. Their number, at and step are multiples of 8.
func (p Postings) Add(a Arithmetic, cells, list, rows []uint32, at, step int) {
	n := 0 // that the kernel takes: it reads ahead in the list
	if active != portable {
		n = max(min(len(list), cap(list)-lookAhead), 0)
	}
	if n > 0 && a == Shorts {
		addShortPostingsAsm(address(cells, 0), address(p, 0), address(list, 0), address(rows, n), n, at, step, len(cells), len(p))
	} else if n > 0 {
		addPostingsAsm(address(cells, 0), address(p, 0), address(list, 0), address(rows, n), n, at, step, len(cells), len(p))
	}
	p.addGo(a, cells, list[n:], rows[n:], at, step)
}

func (p Postings) addGo(a Arithmetic, cells, list, rows []uint32, at, step int) {
	for k, posting := range list {
		body, dense := p.at(posting)
		at := int64(at + int(rows[k])*step)
		if dense {
			at += int64(body[0])
			if first, end := max(-at, 0), min(int64(len(body)-1), int64(len(cells))-at); first < end {
				a.addLanes(cells[at+first:], body[1+first:1+end])
			}
			continue
		}
		for ; len(body) >= 2; body = body[2:] {
			if cell := at + int64(body[0]); uint64(cell) < uint64(len(cells)) {
				cells[cell] = a.add(cells[cell], body[1])
			}
		}
	}
}

// AddScaled adds factor times a posting of [Floats] to cells[at:].
func (p Postings) AddScaled(cells []uint32, at int, posting uint32, factor float32) {
	for cell, value := range p.All(posting) {
		if cell := at + cell; uint(cell) < uint(len(cells)) {
			cells[cell] = Floats.add(cells[cell], math.Float32bits(factor*math.Float32frombits(value)))
		}
	}
}
