package parallel

import (
	"cmp"
	"iter"
	"sync"
)

// batchBytes is how much input is worth handing to a thread at once.
const batchBytes = 32 << 10

// A Worker deals with a batch of items. It works beside the others until it
// calls awaitTurn, and from then on alone and in the order of the items: that
// is when it may write. If an earlier batch has failed, awaitTurn returns that
// error.
type Worker[T any] func(batch []T, awaitTurn func() error) error

// Ordered shares a stream of items among threads, each with a worker of its
// own, and returns the error that comes first in the stream. Size gives an
// item's bytes, by which batches are filled and reading ahead is bounded.
//
// No thread waits for a batch to fill, so a slow stream is answered item by
// item. After an error, the goroutine that reads items ends when the stream
// next yields.
func Ordered[T any](threads int, items iter.Seq2[T, error], size func(T) int, newWorker func() Worker[T]) error {
	threads = min(Threads(threads), Cores()) // more would only take memory
	q := &queue[T]{limit: threads * 2 * batchBytes}
	q.filled.L, q.drained.L = &q.Mutex, &q.Mutex
	q.lastDone = make(chan error, 1)
	q.lastDone <- nil
	go q.read(items, size)
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() { q.work(newWorker) })
	}
	workers.Wait()
	if err := <-q.lastDone; err != nil {
		return err
	}
	return q.readErr
}

// A queue holds the items that have been read but not taken.
type queue[T any] struct {
	sync.Mutex
	filled, drained sync.Cond
	batches         []batch[T]
	bytes, limit    int
	closed          bool
	readErr         error
	lastDone        chan error // gets the outcome of all batches taken so far
}

type batch[T any] struct {
	items []T
	bytes int
}

func (q *queue[T]) read(items iter.Seq2[T, error], size func(T) int) {
	for item, err := range items {
		if err != nil {
			q.close(err)
			return
		}
		if !q.add(item, size(item)) {
			return
		}
	}
	q.close(nil)
}

// add waits until there is room for more, and reports whether more is wanted.
func (q *queue[T]) add(item T, bytes int) bool {
	const overhead = 64 // so that empty items fill a batch too
	bytes += overhead
	q.Lock()
	defer q.Unlock()
	if n := len(q.batches); n == 0 || q.batches[n-1].bytes >= batchBytes {
		q.batches = append(q.batches, batch[T]{})
		q.filled.Signal()
	}
	last := &q.batches[len(q.batches)-1]
	last.items = append(last.items, item)
	last.bytes += bytes
	q.bytes += bytes
	for q.bytes >= q.limit && !q.closed {
		q.drained.Wait()
	}
	return !q.closed
}

func (q *queue[T]) close(readErr error) {
	q.Lock()
	defer q.Unlock()
	if !q.closed {
		q.closed, q.readErr = true, readErr
	}
	q.filled.Broadcast()
	q.drained.Broadcast()
}

// take returns the next batch, or nil if there are no more. The outcome of those
// before it will arrive on before, and its own must be sent to done.
func (q *queue[T]) take() (items []T, before <-chan error, done chan<- error) {
	q.Lock()
	defer q.Unlock()
	for len(q.batches) == 0 {
		if q.closed {
			return nil, nil, nil
		}
		q.filled.Wait()
	}
	first := q.batches[0]
	q.batches[0] = batch[T]{}
	q.batches = q.batches[1:]
	q.bytes -= first.bytes
	q.drained.Signal()
	before = q.lastDone
	q.lastDone = make(chan error, 1)
	return first.items, before, q.lastDone
}

func (q *queue[T]) work(newWorker func() Worker[T]) {
	worker := sync.OnceValue(newWorker) // a short stream needs few
	for {
		items, before, done := q.take()
		if items == nil {
			return
		}
		awaitTurn := sync.OnceValue(func() error { return <-before })
		err := worker()(items, awaitTurn)
		err = cmp.Or(awaitTurn(), err)
		done <- err
		if err != nil {
			q.close(nil)
			return
		}
	}
}
