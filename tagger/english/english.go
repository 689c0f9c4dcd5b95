// Package english has models for English built in: sentences, words, the layers
// "upos" and "xpos" for parts of speech, and "ner" for people, organisations
// and places. On request there are "feats" and "lemma"; "extra" for dates,
// amounts, nationalities, contact details and more; and "personal" for
// addresses, identity numbers, user names and secrets.
//
// The models are under CC BY-SA 4.0. NOTICE credits their data, and
// docs/english.md says what they are good for.
package english

import (
	_ "embed"

	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/builtin"
)

//go:embed english.model
var model string

// Tagger returns the tagger for the default layers, which it loads at the first
// call. [tagger.Tagger.With] can ask it for the others.
func Tagger() *tagger.Tagger { return loaded.Get(model) }

var loaded builtin.Tagger

// Load returns a new tagger for the named layers, or for the default ones.
// It uses the models in place, and touches only those that it needs.
func Load(layers ...string) (*tagger.Tagger, error) { return tagger.Embedded(model, layers...) }
