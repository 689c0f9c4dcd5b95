package crf

import (
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// A linker collects which attributes each row of scores has, and turns that into links.
type linker struct {
	rows, rare []use // of weight rows, and of attributes that have none
	spare      []use // for sorting
}

// A use says that a source adds to a row of scores.
type use struct {
	source, row uint32
	value       float32
}

func (k *linker) addAttribute(p *projection, row int, a Attribute) {
	if from := p.attributeRows[a.ID]; from != None {
		k.rows = append(k.rows, use{uint32(from), uint32(row), a.Value})
	} else {
		k.rare = append(k.rare, use{uint32(a.ID), uint32(row), a.Value})
	}
}

// addItem links a row of scores to what item t has of the projection's kind.
func (k *linker) addItem(p *projection, row int, it *items, t int, bundles *lists[Attribute]) {
	for _, b := range it.bundlesAt(p.kind, t) {
		if from := p.bundleRows[b]; from != None {
			k.rows = append(k.rows, use{uint32(from), uint32(row), 1})
			continue
		}
		for _, a := range bundles.at(int(b)) {
			k.addAttribute(p, row, a)
		}
	}
	for a := range it.attributesAt(p.kind, t) {
		k.addAttribute(p, row, a)
	}
}

// finish puts the links so far in l, whose memory it reuses, and starts afresh.
func (k *linker) finish(p *projection, l *links) {
	k.sort(&k.rows)
	l.rows.reset(k.rows, len(k.rows))
	for _, u := range k.rows {
		l.rows.append(u.row, u.source, u.value)
	}

	k.sort(&k.rare)
	count := 0
	for _, u := range k.rare {
		from, to := p.weightRange(p.kind, int32(u.source))
		count += int(to - from)
	}
	l.cells.reset(k.rare, count)
	for rest := k.rare; len(rest) > 0; {
		n := 1 // the uses of one attribute
		for n < len(rest) && rest[n].source == rest[0].source {
			n++
		}
		from, to := p.weightRange(p.kind, int32(rest[0].source))
		for i := from; i < to; i++ {
			for _, u := range rest[:n] {
				l.cells.append(u.row*uint32(p.rows.Stride)+p.cells[i], i, u.value)
			}
		}
		rest = rest[n:]
	}
	k.rows, k.rare = k.rows[:0], k.rare[:0]
}

// sort orders uses by source. It is a stable radix sort, a byte at a time.
func (k *linker) sort(list *[]use) {
	var bits uint32
	for _, u := range *list {
		bits |= u.source
	}
	for shift := 0; bits>>shift > 0; shift += 8 {
		var next [257]int32
		for _, u := range *list {
			next[u.source>>shift&255+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		sorted := vec.Resize(k.spare, len(*list))
		for _, u := range *list {
			digit := u.source >> shift & 255
			sorted[next[digit]] = u
			next[digit]++
		}
		*list, k.spare = sorted, *list
	}
}

// reset empties the list, and makes room for n links of the uses.
func (l *linkList) reset(uses []use, n int) {
	l.links = vec.Resize(l.links, n)[:0]
	if slices.ContainsFunc(uses, func(u use) bool { return u.value != 1 }) {
		l.values = vec.Resize(l.values, n)[:0]
	} else {
		l.values = nil
	}
}

func (l *linkList) append(to, from uint32, value float32) {
	l.links = append(l.links, vec.Link{To: to, From: from})
	if l.values != nil {
		l.values = append(l.values, value)
	}
}
