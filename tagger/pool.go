package tagger

import (
	"context"
	"runtime"
	"sync"

	"github.com/chaintag/chaintag/internal/parallel"
)

// A pool has the sessions of a tagger and of all that [Tagger.With] makes of it.
// Tagging only computes, so more sessions than cores would take memory and
// save no time: further goroutines wait for one, first come, first served.
type pool struct {
	// tickets has one for each idle session that nobody has claimed. A channel
	// hands it straight to the longest waiter, so no newcomer can overtake.
	tickets chan struct{}

	mutex sync.Mutex
	idle  []*session // a stack, as the last one used is the warmest
	made  int
}

func newPool() *pool {
	return &pool{tickets: make(chan struct{}, runtime.NumCPU())}
}

// acquire returns a session for t. Its holder must not wait for anything, or acquire another.
func (t *Tagger) acquire() *session {
	s, _ := t.acquireContext(context.Background()) // which never ends
	return s
}

// acquireContext is like acquire, but stops waiting when the context ends.
func (t *Tagger) acquireContext(ctx context.Context) (*session, error) {
	p := t.sessions
	select {
	case <-p.tickets:
		return p.pop(t), nil
	default:
	}
	if p.grow() {
		return &session{Tagger: t, states: map[*stage]*stageState{}}, nil
	}
	select {
	case <-p.tickets:
		return p.pop(t), nil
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

// pop returns an idle session, set to work for t. The caller has taken a ticket.
func (p *pool) pop(t *Tagger) *session {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	s.Tagger = t
	return s
}

func (s *session) release() {
	p := s.sessions
	p.mutex.Lock()
	p.idle = append(p.idle, s)
	p.mutex.Unlock()
	p.tickets <- struct{}{}
}
