package labeller

import "github.com/chaintag/chaintag/internal/vec"

// A demand says what must be read for the tokens of a stretch that get scores.
// Templates whose offsets span a width read position p for the tokens from p − width to p.
type demand struct {
	places  int        // in the stretch, if all are demanded; else 0
	scored  []uint32   // otherwise, in order
	counted []uint32   // 0, 1, 2, …
	byWidth [][]uint32 // empty until it is asked for
}

// all demands every one of n tokens.
func (d *demand) all(n int) { d.places = n }

// none demands no token, until some are added.
func (d *demand) none() {
	d.places, d.scored = 0, d.scored[:0]
	for width := range d.byWidth {
		d.byWidth[width] = d.byWidth[width][:0]
	}
}

// add demands those of a sentence's tokens that are not settled. It starts at the given place.
func (d *demand) add(settled []uint32, place int) {
	d.scored = appendUnsettled(d.scored, settled, place)
}

// appendRange extends 0, 1, 2, … to at least n numbers.
func appendRange(numbers []uint32, n int) []uint32 {
	for len(numbers) < n {
		numbers = append(numbers, uint32(len(numbers)))
	}
	return numbers
}

// positions returns those that are read at a width, in order.
func (d *demand) positions(width int) []uint32 {
	if d.places > 0 {
		d.counted = appendRange(d.counted, d.places+width)
		return d.counted[:d.places+width]
	}
	if width == 0 {
		return d.scored
	}
	for len(d.byWidth) <= width {
		d.byWidth = append(d.byWidth, nil)
	}
	if len(d.byWidth[width]) == 0 {
		d.byWidth[width] = spread(d.byWidth[width], d.scored, width)
	}
	return d.byWidth[width]
}

// spread returns each t to t + width, once and in order, in the memory of dst.
func spread(dst, tokens []uint32, width int) []uint32 {
	if len(tokens) == 0 {
		return dst
	}
	dst = vec.Resize(dst, int(tokens[len(tokens)-1])+width+1)
	count, next := 0, 0 // the first position that is not listed
	for _, t := range tokens {
		count -= max(next-int(t), 0) // those are written again, which spares a branch
		for i := range dst[count : count+width+1] {
			dst[count+i] = t + uint32(i)
		}
		count, next = count+width+1, int(t)+width+1
	}
	return dst[:count]
}
