package elimination

import "container/heap"

// A queue yields variables by rising priority, ties going to the lowest number.
type queue struct {
	vars     []int // a heap
	place    []int // of each variable in vars, or -1 once taken
	priority []float64
}

func newQueue(n int, priority func(v int) float64) *queue {
	q := &queue{vars: make([]int, n), place: make([]int, n), priority: make([]float64, n)}
	for v := range n {
		q.vars[v], q.place[v], q.priority[v] = v, v, priority(v)
	}
	heap.Init(q)
	return q
}

func (q *queue) take() int {
	v := q.vars[0]
	heap.Pop(q)
	q.place[v] = -1
	return v
}

func (q *queue) update(v int, priority float64) {
	if q.place[v] >= 0 && q.priority[v] != priority {
		q.priority[v] = priority
		heap.Fix(q, q.place[v])
	}
}

func (q *queue) Len() int { return len(q.vars) }

func (q *queue) Less(i, j int) bool {
	a, b := q.vars[i], q.vars[j]
	return q.priority[a] < q.priority[b] || q.priority[a] == q.priority[b] && a < b
}

func (q *queue) Swap(i, j int) {
	q.vars[i], q.vars[j] = q.vars[j], q.vars[i]
	q.place[q.vars[i]], q.place[q.vars[j]] = i, j
}

// Push is never called: a queue starts full.
func (q *queue) Push(any) {}

func (q *queue) Pop() any {
	q.vars = q.vars[:len(q.vars)-1]
	return nil
}
