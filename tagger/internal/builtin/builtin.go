// Package builtin loads the model that a language's package embeds.
package builtin

import (
	"sync"

	"github.com/chaintag/chaintag/tagger"
)

// A Tagger is loaded when it is first wanted. The zero value is ready to use.
type Tagger struct {
	once   sync.Once
	tagger *tagger.Tagger
	err    error
}

// Get returns the tagger for the default layers of a model, which must be the same at each call.
func (b *Tagger) Get(model string) *tagger.Tagger {
	b.once.Do(func() { b.tagger, b.err = tagger.Embedded(model) })
	if b.err != nil {
		panic("chaintag: this build is broken: " + b.err.Error())
	}
	return b.tagger
}
