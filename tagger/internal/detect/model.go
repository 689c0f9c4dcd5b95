package detect

import (
	_ "embed" // for the model
	"encoding/binary"
	"math"
	"slices"
)

// The model is a table with a row for each of the commonest features, and is used
// where it lies. A row has four bits for each language, and ends with the rest of
// its feature's hash.
//
//go:embed detect.model
var model string

const (
	// Rows is how many features the model can have.
	Rows     = 1 << 16
	rowBytes = 32
	// step is the log likelihood that one unit of a weight stands for.
	step      = 0.7
	maxWeight = 15
)

// Row returns the only place in the model that a feature can have.
func (f Feature) Row() int { return int(f % Rows) }

func (f Feature) check() uint16 { return uint16(f / Rows) }

// Encode returns a model in which each feature has these weights, by language.
func Encode(weights map[Feature][]float32) []byte {
	table := make([]byte, Rows*rowBytes)
	for f, byLanguage := range weights {
		row, best := table[f.Row()*rowBytes:][:rowBytes], slices.Max(byLanguage)
		for l, weight := range byLanguage {
			row[l/2] |= byte(max(0, maxWeight+(weight-best)/step+0.5)) << (l % 2 * 4)
		}
		binary.LittleEndian.PutUint16(row[rowBytes-2:], f.check())
	}
	return table
}

// A tally sums rows, many weights at a time: in the eight bytes of an integer for
// as long as those can hold them, and then in its four halfwords.
type tally struct {
	rows      int // in the bytes
	bytes     [rowBytes / 8][2]uint64
	halfwords [rowBytes / 8][4]uint64
	fetched   byte // keeps the compiler from dropping the reads of fetch
}

// fetch starts to bring a feature's row into the cache.
func (t *tally) fetch(f Feature) {
	t.fetched |= model[f.Row()*rowBytes] | model[(f.Row()+1)*rowBytes-1]
}

// add reports whether the model has the feature.
func (t *tally) add(f Feature) bool {
	const nibbles = 0x0f0f0f0f0f0f0f0f
	row := []byte(model[f.Row()*rowBytes:][:rowBytes])
	if binary.LittleEndian.Uint16(row[rowBytes-2:]) != f.check() {
		return false
	}
	for i := range t.bytes {
		weights := binary.LittleEndian.Uint64(row[8*i:])
		t.bytes[i][0] += weights & nibbles
		t.bytes[i][1] += weights >> 4 & nibbles
	}
	t.rows++
	if t.rows == math.MaxUint8/maxWeight {
		t.carry()
	}
	return true
}

func (t *tally) carry() {
	const even = 0x00ff00ff00ff00ff
	for i := range t.bytes {
		low, high, sums := t.bytes[i][0], t.bytes[i][1], &t.halfwords[i]
		sums[0] += low & even
		sums[1] += high & even
		sums[2] += low >> 8 & even
		sums[3] += high >> 8 & even
	}
	t.rows, t.bytes = 0, [len(t.bytes)][2]uint64{}
}

// totals returns the sum of each language's weights.
func (t *tally) totals() (totals [2 * rowBytes]uint16) {
	t.carry()
	for i := range t.halfwords {
		for j, sums := range &t.halfwords[i] {
			at := totals[16*i+j:]
			at[0], at[4], at[8], at[12] = uint16(sums), uint16(sums>>16), uint16(sums>>32), uint16(sums>>48)
		}
	}
	return totals
}
