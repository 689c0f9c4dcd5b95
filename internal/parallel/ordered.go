package parallel

import (
	"iter"
	"sync"
)

// Ordered turns a stream of items into bytes on several threads, and writes
// the bytes in the order of the items. Each thread makes its own converter.
//
// A thread takes up to batch items at once, but never waits to fill a batch,
// so a slow stream is answered item by item. On the first error all that came
// before it has been written; the goroutine that reads items ends when the
// stream next yields.
func Ordered[T any](threads, batch int, items iter.Seq2[T, error], newConverter func() func(dst []byte, item T) ([]byte, error), write func([]byte) error) error {
	threads = Threads(threads)
	p := pipeline[T]{
		queue:   make(chan T, 2*threads*batch),
		results: make(chan *result, 4*threads),
		stop:    make(chan struct{}),
	}
	defer close(p.stop)
	go p.read(items)
	var workers sync.WaitGroup
	for range threads {
		workers.Go(func() { p.work(batch, newConverter()) })
	}
	go func() {
		workers.Wait()
		close(p.results)
	}()
	for r := range p.results {
		<-r.done
		if err := write(r.bytes); err != nil {
			return err
		} else if r.err != nil {
			return r.err
		}
		p.spent.Put(r)
	}
	return p.readErr
}

type pipeline[T any] struct {
	queue   chan T
	readErr error      // set before the queue closes
	taking  sync.Mutex // keeps results in the order of the queue
	results chan *result
	spent   sync.Pool
	stop    chan struct{}
}

type result struct {
	bytes []byte
	err   error
	done  chan struct{}
}

func (p *pipeline[T]) read(items iter.Seq2[T, error]) {
	defer close(p.queue)
	for item, err := range items {
		if p.readErr = err; err != nil {
			return
		}
		select {
		case p.queue <- item:
		case <-p.stop:
			return
		}
	}
}

func (p *pipeline[T]) work(size int, convert func([]byte, T) ([]byte, error)) {
	batch := make([]T, 0, size)
	for {
		var r *result
		if batch, r = p.take(batch[:0]); r == nil {
			return
		}
		for _, item := range batch {
			more, err := convert(r.bytes, item)
			if r.err = err; err != nil {
				break
			}
			r.bytes = more
		}
		r.done <- struct{}{}
	}
}

// take returns the next items and the result to put their bytes in, or no
// result if the work is over.
func (p *pipeline[T]) take(batch []T) ([]T, *result) {
	p.taking.Lock()
	defer p.taking.Unlock()
	for item := range p.queue {
		if batch = append(batch, item); len(batch) == cap(batch) || len(p.queue) == 0 {
			break
		}
	}
	if len(batch) == 0 {
		return nil, nil
	}
	r, _ := p.spent.Get().(*result)
	if r == nil {
		r = &result{done: make(chan struct{}, 1)}
	}
	r.bytes = r.bytes[:0]
	select {
	case p.results <- r:
		return batch, r
	case <-p.stop:
		return nil, nil
	}
}
