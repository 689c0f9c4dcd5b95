package foreign

import (
	"bytes"
	"strings"

	"github.com/chaintag/chaintag/features"
)

func (m *Model) parseWapiti(data []byte) error {
	c := &cursor{rest: data}
	kind, nonZero, hasKind := strings.Cut(c.after("#mdl#"), "#")
	if !hasKind {
		kind, nonZero = "2", kind
	}
	count := c.count(nonZero)
	reader := strings.Split(c.after("#rdr#"), "/") // patterns, columns, and whether --me was given
	m.Dialect = features.Wapiti
	m.Templates = c.netstrings(c.count(reader[0]))
	m.Labels = c.netstrings(c.count(c.after("#qrk#")))
	m.Attributes = c.netstrings(c.count(c.after("#qrk#")))
	switch {
	case c.err != nil:
		return c.err
	case kind != "0" && kind != "2": // a maximum entropy model is a CRF without pair weights
		return unsupported("is not a CRF or a maximum entropy model; train it again with -T crf")
	case len(m.Templates) == 0 || len(reader) > 2 && reader[2] != "0":
		return unsupported("was trained without patterns or with --me; write its data in CRFsuite's format and train on that")
	}
	if err := m.checkLabels(); err != nil {
		return err
	}
	m.readWapitiWeights(c, count)
	return c.close()
}

// readWapitiWeights reads lines of the form INDEX=WEIGHT. The indices run
// through the attributes' blocks in order.
func (m *Model) readWapitiWeights(c *cursor, count int) {
	id, start, last := 0, 0, -1
	for ; count > 0 && c.err == nil; count-- {
		text, value, _ := strings.Cut(c.nextLine(), "=")
		index, singles := c.count(text), 0
		for ; id < len(m.Attributes); id++ {
			var pairs int
			singles, pairs = wapitiBlock(m.Attributes[id], len(m.Labels))
			if index < start+singles+pairs {
				break
			}
			start += singles + pairs
		}
		switch cell := index - start; {
		case index <= last || id == len(m.Attributes):
			c.failf("the index %d is out of order or of range", index)
		case cell < singles:
			m.addWeight(id, cell, false, c.number(value))
		default:
			m.addWeight(id, cell-singles, true, c.number(value))
		}
		last = index
	}
}

// wapitiBlock returns how many weights of each kind an attribute has.
func wapitiBlock(name string, labels int) (singles, pairs int) {
	kind := name[:min(1, len(name))]
	if kind == "u" || kind == "*" {
		singles = labels
	}
	if kind == "b" || kind == "*" {
		pairs = labels * labels
	}
	return singles, pairs
}

// netstrings reads n strings, each written as "LENGTH:BYTES," on a line.
func (c *cursor) netstrings(n int) (list []string) {
	for len(list) < n && c.err == nil {
		length, rest, found := bytes.Cut(c.rest, []byte(":"))
		c.rest = rest
		c.line++
		if !found {
			c.fail(errCutShort)
		}
		list = append(list, string(c.take(c.count(string(length)), 1)))
		if string(c.take(2, 1)) != ",\n" {
			c.failf("a string is not as long as it says, or the line ends were changed")
		}
	}
	return list
}
