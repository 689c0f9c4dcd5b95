package features

import "github.com/chaintag/chaintag/internal/extract"

// A Gazetteer is a named list of phrases, such as places. Templates read it
// with listed(word, "name").
type Gazetteer struct {
	Name    string
	Phrases []string // with spaces between their tokens
}

const maxPhrase = extract.MaxPhrase
