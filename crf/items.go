package crf

import (
	"iter"

	"github.com/chaintag/chaintag/internal/spool"
)

// A kind tells attributes that score one label (a node) from those that score a pair.
type kind int

const (
	nodeKind kind = iota
	pairKind
	kinds
)

// A sequence is the header of a training sequence. It stays in memory, while its items may be in a file.
type sequence struct {
	length int
	weight float32
	gold   bool // whether each item has exactly one label
	place  spool.Place
}

// items are those of one sequence, in the form that is stored.
type items struct {
	bundles            lists[Bundle]
	plain              [kinds]lists[int32] // the attributes of value 1
	valued             [kinds]lists[Attribute]
	labels, candidates lists[int32]
}

// set copies a sequence in, and reuses the memory of the last.
func (it *items) set(sequence []Item) {
	it.bundles.reset()
	it.labels.reset()
	it.candidates.reset()
	for _, item := range sequence {
		it.bundles.add(item.Bundles)
		addLabels(&it.labels, item.Labels)
		addLabels(&it.candidates, item.Candidates)
	}
	for k := range kinds {
		it.plain[k].reset()
		it.valued[k].reset()
	}
	for t, item := range sequence {
		if t == 0 { // no label comes before it
			item.Pairs = nil
		}
		it.add(nodeKind, item.Attributes)
		it.add(pairKind, item.Pairs)
	}
}

func addLabels(to *lists[int32], labels []int) {
	for _, y := range labels {
		to.all = append(to.all, int32(y))
	}
	to.end()
}

// favour adds the bonus to the scores of some candidates.
func favour(scores []float32, candidates []int32) {
	for _, y := range candidates {
		scores[y] += CandidateBonus
	}
}

func (it *items) add(k kind, attributes []Attribute) {
	plain, valued := &it.plain[k], &it.valued[k]
	for _, a := range attributes {
		if a.Value == 1 {
			plain.all = append(plain.all, a.ID)
		} else {
			valued.all = append(valued.all, a)
		}
	}
	plain.end()
	valued.end()
}

func (it *items) encode(r spool.Record) spool.Record {
	r = it.bundles.encode(r)
	r = it.labels.encode(r)
	r = it.candidates.encode(r)
	for k := range kinds {
		r = it.plain[k].encode(r)
		r = it.valued[k].encode(r)
	}
	return r
}

func (it *items) decode(r spool.Record) {
	it.bundles.decode(&r)
	it.labels.decode(&r)
	it.candidates.decode(&r)
	for k := range kinds {
		it.plain[k].decode(&r)
		it.valued[k].decode(&r)
	}
}

// has reports whether any item has attributes of a kind.
func (it *items) has(k kind) bool {
	return it.plain[k].all != nil || it.valued[k].all != nil || k == nodeKind && it.bundles.all != nil
}

func (it *items) bundlesAt(k kind, t int) []Bundle {
	if k == pairKind {
		return nil
	}
	return it.bundles.at(t)
}

// attributesAt yields those of item t that are in no bundle.
func (it *items) attributesAt(k kind, t int) iter.Seq[Attribute] {
	return func(yield func(Attribute) bool) {
		for _, id := range it.plain[k].at(t) {
			if !yield(Attribute{id, 1}) {
				return
			}
		}
		for _, a := range it.valued[k].at(t) {
			if !yield(a) {
				return
			}
		}
	}
}
