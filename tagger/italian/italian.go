// Package italian has models for Italian built in: sentences, words, and the
// layers "upos", "feats", "lemma" and "ner".
//
// The models are under CC BY-SA 4.0. NOTICE credits their data, and
// docs/languages.md says what they are good for.
package italian

import (
	_ "embed"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/builtin"
)

//go:embed italian.model
var model string

var loaded builtin.Tagger

// Tagger returns the tagger for all layers, which it loads at the first call.
func Tagger() *tagger.Tagger { return loaded.Get(model) }

// Load returns a new tagger for the named layers, or for all.
func Load(layers ...string) (*tagger.Tagger, error) { return tagger.Embedded(model, layers...) }
