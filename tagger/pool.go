package tagger

import (
	"sync"

	"github.com/chaintag/chaintag/internal/parallel"
)

// A pool has the sessions of a tagger and of all that [Tagger.With] makes of it.
// Tagging only computes, so more sessions than cores would take memory and
// save no time: further goroutines wait for one.
type pool struct {
	mutex    sync.Mutex
	released sync.Cond
	idle     []*session
	made     int
}

func newPool() *pool {
	p := new(pool)
	p.released.L = &p.mutex
	return p
}

// acquire returns a session for t. Its holder must not wait for anything, or acquire another.
func (t *Tagger) acquire() *session {
	s := t.sessions.take()
	s.Tagger = t
	return s
}

func (p *pool) take() *session {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.idle) == 0 {
		if p.made < parallel.Cores() {
			p.made++
			return &session{states: map[*stage]*stageState{}}
		}
		p.released.Wait()
	}
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return s
}

func (s *session) release() {
	p := s.sessions
	p.mutex.Lock()
	p.idle = append(p.idle, s)
	p.mutex.Unlock()
	p.released.Signal()
}
