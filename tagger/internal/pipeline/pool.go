package pipeline

import (
	"context"
	"runtime"
	"sync"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A pool has the sessions of a pipeline and of all that [Pipeline.With] makes of it.
// Tagging only computes, so more sessions than cores would take memory and
// save no time: further goroutines wait for one, first come, first served.
type pool struct {
	// tickets has one for each idle session that nobody has claimed. A channel
	// hands it straight to the longest waiter, so no newcomer can overtake.
	tickets chan struct{}

	mutex sync.Mutex
	idle  []*Session // a stack, as the last one used is the warmest
	made  int
}

func newPool() *pool {
	return &pool{tickets: make(chan struct{}, runtime.NumCPU())}
}

// Acquire returns a session for p. Its holder must not wait for anything, or acquire another.
func (p *Pipeline) Acquire() *Session {
	s, _ := p.AcquireContext(context.Background()) // which never ends
	return s
}

// AcquireContext is like Acquire, but stops waiting when the context ends.
func (p *Pipeline) AcquireContext(ctx context.Context) (*Session, error) {
	select {
	case <-p.sessions.tickets:
		return p.sessions.pop(p), nil
	default:
	}
	if p.sessions.grow() {
		return &Session{pipeline: p, workers: map[*stage.Stage]stage.Worker{}}, nil
	}
	select {
	case <-p.sessions.tickets:
		return p.sessions.pop(p), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// grow counts one more session, or reports false if each core has one.
func (p *pool) grow() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.made >= parallel.Cores() {
		return false
	}
	p.made++
	return true
}

// pop returns an idle session, set to work for a pipeline. The caller has taken a ticket.
func (p *pool) pop(owner *Pipeline) *Session {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	s.pipeline = owner
	return s
}

// Release gives the session back.
func (s *Session) Release() {
	p := s.pipeline.sessions
	p.mutex.Lock()
	p.idle = append(p.idle, s)
	p.mutex.Unlock()
	p.tickets <- struct{}{}
}
