package pipeline

import (
	"encoding/json"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
)

// A model file is an archive. Its index has the tokenizer, and for each stage
// its description in JSON and the numbers of two parts: its word table, from 1
// or 0 for none, and its section. Stages share the parts that are equal.
var modelFormat = container.Format{Kind: "TAGR", Name: "model", Version: 3}

// MarshalBinary returns the bytes of a model file.
func (p *Pipeline) MarshalBinary() (data []byte, err error) {
	var tokenizer []byte
	if p.Tokenizer != nil {
		tokenizer, err = p.Tokenizer.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	descriptions := make([][]byte, len(p.Stages))
	for i, s := range p.Stages {
		descriptions[i], err = json.Marshal(s.Description)
		if err != nil {
			return nil, err
		}
	}
	archive := modelFormat.NewArchive()
	return archive.Finish(func(w *container.Writer) {
		w.Bytes(tokenizer)
		w.Int(len(p.Stages))
		for i, s := range p.Stages {
			w.Bytes(descriptions[i])
			w.Int(addTable(archive, s.Needs()))
			w.Int(archive.Add(func(w *container.Writer) { s.Model.Encode(w, archive) }))
		}
	}), nil
}

func addTable(archive *container.ArchiveWriter, needs features.Needs) int {
	if needs.Words == nil {
		return 0
	}
	if !needs.Vectors {
		needs.Words = needs.Words.WithoutVectors()
	}
	return 1 + archive.Add(needs.Words.Encode)
}
