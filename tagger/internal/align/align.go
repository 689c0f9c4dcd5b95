// Package align maps a text to the source from which it was decoded.
package align

import (
	"iter"
	"sort"
)

// A Point is a place in both a text and its source, in bytes.
type Point struct{ Text, Source int }

// Runs has the end of each run: a stretch of the source, and the text that it
// shows. If the two are equally long they match byte for byte. Otherwise the
// text stands for the source as a whole.
type Runs []Point

// Add appends a run of so many bytes.
func (r *Runs) Add(text, source int) {
	var last Point
	if len(*r) > 0 {
		last = (*r)[len(*r)-1]
	}
	*r = append(*r, Point{last.Text + text, last.Source + source})
}

// bounds returns the start and the end of run i, and whether its text matches its
// source byte for byte.
func (r Runs) bounds(i int) (start, end Point, literal bool) {
	if i > 0 {
		start = r[i-1]
	}
	end = r[i]
	return start, end, end.Text-start.Text == end.Source-start.Source
}

// reaching returns the first run whose text ends at or after an offset.
func (r Runs) reaching(offset int) int {
	return sort.Search(len(r)-1, func(i int) bool { return r[i].Text >= offset })
}

// SourceStart returns where the source of the text from an offset on starts.
func (r Runs) SourceStart(offset int) int {
	start, _, literal := r.bounds(r.reaching(offset + 1))
	if literal {
		return start.Source + offset - start.Text
	}
	return start.Source
}

// SourceEnd returns where the source of the text up to an offset ends.
func (r Runs) SourceEnd(offset int) int {
	_, end, literal := r.bounds(r.reaching(offset))
	if literal {
		return end.Source + offset - end.Text
	}
	return end.Source
}

// TextEnd returns where the text of the source up to an offset ends.
func (r Runs) TextEnd(offset int) int {
	start, end, literal := r.bounds(sort.Search(len(r)-1, func(i int) bool { return r[i].Source >= offset }))
	if literal {
		return min(end.Text, start.Text+offset-start.Source)
	}
	return end.Text
}

// Sources yields the ranges of the source that show a range of the text, which
// is not empty. Between them are the runs that show nothing.
func (r Runs) Sources(start, end int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		open := r.SourceStart(start)
		for i, last := r.reaching(start+1), r.reaching(end); i < last; i++ {
			if from, to, _ := r.bounds(i); from.Text == to.Text && from.Source < to.Source {
				if open < from.Source && !yield(open, from.Source) {
					return
				}
				open = to.Source
			}
		}
		yield(open, r.SourceEnd(end))
	}
}
