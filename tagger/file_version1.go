package tagger

import (
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
)

// openVersion1 reads a file that has the tokenizer, the word tables, and for
// each stage its description, the number of its table and its body. Those are
// whole containers.
func openVersion1(data []byte, layers []string) (*Tagger, error) {
	bodyFormat := container.Format{Kind: "STAG", Name: "model", Version: 1}
	r, err := modelFormat.NewReader(data)
	if err != nil {
		return nil, err
	}
	tokenizer := r.Bytes()
	tables := []func() (*features.WordTable, error){func() (*features.WordTable, error) { return nil, nil }}
	for range r.Count(1) {
		table := r.Bytes()
		tables = append(tables, sync.OnceValues(func() (*features.WordTable, error) { return features.ParseWordTable(table) }))
	}
	var stages []storedStage
	for range r.Count(3) {
		s, table, body := readDescription(r), r.Int(), r.Bytes()
		if table >= len(tables) {
			r.Failf("a word table is missing")
		}
		stages = append(stages, storedStage{s, func() error {
			words, err := tables[table]()
			if err != nil {
				return err
			}
			r, err := bodyFormat.NewReader(body)
			if err != nil {
				return err
			}
			return s.decode(r, words, nil)
		}})
	}
	return assemble(r, tokenizer, stages, layers)
}
