package foreign

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/features"
)

// Both forms of a CRF++ model hold a cost factor. crf_test overrides it with 1,
// so it is not read.

func (m *Model) parseCRFPPText(data []byte) error {
	if first, _, _ := bytes.Cut(data, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // written on Windows
	}
	c := &cursor{rest: data}
	version := c.count(c.after("version: "))
	if c.err == nil && version != 100 {
		return unsupported(fmt.Sprintf("has version %d, and chaintag reads version 100", version))
	}
	block := func() (lines []string) {
		for line := c.nextLine(); line != ""; line = c.nextLine() {
			lines = append(lines, line)
		}
		return lines
	}
	c.after("cost-factor: ")
	count := c.count(c.after("maxid: "))
	block() // the rest of the header
	m.Labels = block()
	m.Templates = block()
	var starts []int
	for line := c.nextLine(); line != ""; line = c.nextLine() {
		start, name, _ := strings.Cut(line, " ")
		starts = append(starts, c.count(start))
		m.Attributes = append(m.Attributes, name)
	}
	var weights []float64
	for len(weights) < count && c.err == nil {
		weights = append(weights, c.number(c.nextLine()))
	}
	if err := c.close(); err != nil {
		return err
	}
	return m.addBlocks(starts, count, func(i int) float64 { return weights[i] })
}

func (m *Model) parseCRFPPBinary(data []byte) error {
	c := &cursor{rest: data}
	c.take(1, 4+4+8) // version, type, cost factor
	count := c.uint32()
	c.uint32() // the number of columns
	trieSize := c.uint32()
	list := func() []string {
		return strings.FieldsFunc(string(c.take(c.uint32(), 1)), func(r rune) bool { return r == 0 })
	}
	m.Labels = list()
	m.Templates = list()
	trie := doubleArray(c.take(trieSize, 1))
	weights := c.take(count, 4)
	if err := c.close(); err != nil {
		return err
	}
	attributes, starts, err := trie.entries()
	if err != nil {
		return err
	}
	m.Attributes = attributes
	return m.addBlocks(starts, count, func(i int) float64 { return float64(math.Float32frombits(le.Uint32(weights[4*i:]))) })
}

// addBlocks gives each attribute the block of weights that begins at its start.
func (m *Model) addBlocks(starts []int, count int, weight func(int) float64) error {
	if err := m.checkLabels(); err != nil {
		return err
	}
	m.Dialect = features.CRFPP
	unclaimed := count
	for id, name := range m.Attributes {
		size, pair := len(m.Labels), strings.HasPrefix(name, "B")
		if pair {
			size *= size
		}
		unclaimed -= size
		if unclaimed < 0 || starts[id] > count-size {
			return fmt.Errorf("the weights of %.40q are missing", name)
		}
		for cell := range size {
			m.addWeight(id, cell, pair, weight(starts[id]+cell))
		}
	}
	if unclaimed > 0 {
		return fmt.Errorf("%d weights belong to no feature", unclaimed)
	}
	return nil
}

// A doubleArray is a trie of cells (base, check). From the node with base b,
// byte c leads to cell b+c+1 if its check is b. A key ends at the node if cell b
// itself has that check, and then its value is −base−1.
type doubleArray []byte

func (d doubleArray) base(cell int) int  { return int(int32(le.Uint32(d[8*cell:]))) }
func (d doubleArray) check(cell int) int { return int(le.Uint32(d[8*cell+4:])) }

// entries lists the keys and their values, by climbing from each end to the root.
func (d doubleArray) entries() (keys []string, values []int, err error) {
	cells := len(d) / 8
	cellWithBase := make([]int32, cells)
	for cell := range cells {
		if b := d.base(cell); 0 < b && b < cells {
			cellWithBase[b] = int32(cell)
		}
	}
	// Keys share their beginnings, but not a hundredfold. The bound ends a cycle too.
	budget := 100 * len(d)
	var key []byte
	for end := 1; end < cells; end++ {
		if d.check(end) != end || d.base(end) >= 0 {
			continue
		}
		key = key[:0]
		for b := end; b != d.base(0); budget-- {
			cell := int(cellWithBase[b])
			b = d.check(cell)
			c := cell - b - 1
			if b < 0 || c < 0 || c > math.MaxUint8 || budget < 0 || len(key) > cells {
				return nil, nil, errors.New("its index of features is malformed")
			}
			key = append(key, byte(c))
		}
		slices.Reverse(key)
		keys, values = append(keys, string(key)), append(values, -d.base(end)-1)
	}
	return keys, values, nil
}
