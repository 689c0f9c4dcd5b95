package rbm

import "math/rand/v2"

// An aliasTable draws from a fixed distribution in constant time (Walker 1977).
// A draw picks a column uniformly, then either its own number or its alias.
type aliasTable []aliasColumn

type aliasColumn struct {
	keep  float32
	alias int32
}

func newAliasTable(odds []float64) aliasTable {
	total := sum(odds)
	table, height := make(aliasTable, len(odds)), make([]float64, len(odds))
	var short, tall []int
	shelve := func(k int) {
		if height[k] < 1 {
			short = append(short, k)
		} else {
			tall = append(tall, k)
		}
	}
	for k, odd := range odds {
		table[k], height[k] = aliasColumn{1, int32(k)}, odd*float64(len(odds))/total
		shelve(k)
	}
	for len(short) > 0 && len(tall) > 0 {
		s, t := short[len(short)-1], tall[len(tall)-1]
		short, tall = short[:len(short)-1], tall[:len(tall)-1]
		table[s] = aliasColumn{float32(height[s]), int32(t)}
		height[t] -= 1 - height[s]
		shelve(t)
	}
	return table
}

func (t aliasTable) draw(rng *rand.Rand) int {
	k := rng.IntN(len(t))
	if rng.Float32() < t[k].keep {
		return k
	}
	return int(t[k].alias)
}
