package crf

import "github.com/chaintag/chaintag/internal/spool"

// lists holds many short lists in one slice: list t is all[ends[t]:ends[t+1]].
type lists[T any] struct {
	ends []int32
	all  []T
}

func (l *lists[T]) len() int { return len(l.ends) - 1 }

func (l *lists[T]) at(t int) []T {
	if l.all == nil {
		return nil
	}
	return l.all[l.ends[t]:l.ends[t+1]]
}

func (l *lists[T]) reset() { l.ends, l.all = append(l.ends[:0], 0), l.all[:0] }

// add appends a whole list.
func (l *lists[T]) add(list []T) {
	l.all = append(l.all, list...)
	l.end()
}

// end makes a list of what has been appended to all since the last.
func (l *lists[T]) end() { l.ends = append(l.ends, int32(len(l.all))) }

// encode leaves out the ends of lists that are all empty.
func (l *lists[T]) encode(r spool.Record) spool.Record {
	r = spool.Append(r, l.all)
	if len(l.all) == 0 {
		return r
	}
	return spool.Append(r, l.ends)
}

func (l *lists[T]) decode(r *spool.Record) {
	l.all = spool.Next[T](r)
	if l.all != nil {
		l.ends = spool.Next[int32](r)
	}
}
