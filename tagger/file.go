package tagger

import (
	"encoding/json"

	"github.com/chaintag/chaintag/internal/atomicfile"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/wordtable"
)

// A model file is an archive. Its index has the tokenizer, and for each stage
// its description in JSON and the numbers of two parts: its word table, from 1
// or 0 for none, and its body. A body names further parts, which hold its
// gazetteers and their indexes. Stages share the parts that are equal.
var modelFormat = container.Format{Kind: "TAGR", Name: "model", Version: 2}

// Save writes the models to a file, which it replaces atomically.
func (t *Tagger) Save(path string) error {
	data, err := t.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, data)
}

// MarshalBinary returns the bytes of a model file. It holds all that the
// models need, but not the tagger's [Options]. Equal models give equal bytes.
func (t *Tagger) MarshalBinary() (data []byte, err error) {
	var tokenizer []byte
	if t.tokenizer != nil {
		tokenizer, err = t.tokenizer.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	descriptions := make([][]byte, len(t.available))
	for i, s := range t.available {
		descriptions[i], err = json.Marshal(s.Description)
		if err != nil {
			return nil, err
		}
	}
	archive := modelFormat.NewArchive()
	return archive.Finish(func(w *container.Writer) {
		w.Bytes(tokenizer)
		w.Int(len(t.available))
		for i, s := range t.available {
			w.Bytes(descriptions[i])
			w.Int(s.addTable(archive))
			w.Int(archive.Add(func(w *container.Writer) { s.encode(w, archive) }))
		}
	}), nil
}

func (s *stage) addTable(archive *container.ArchiveWriter) int {
	needs := s.needs()
	if needs.Words == nil {
		return 0
	}
	if !needs.Vectors {
		needs.Words = needs.Words.WithoutVectors()
	}
	return 1 + archive.Add((*wordtable.Table)(needs.Words).Encode)
}

func (s *stage) encode(w *container.Writer, archive *container.ArchiveWriter) {
	if s.lemmatizer != nil {
		s.lemmatizer.Encode(w)
		return
	}
	var dialect, source string
	program := new(extract.Program)
	if s.plan != nil {
		templates := s.plan.Templates()
		dialect, source = string(templates.Dialect()), templates.Source()
		program = extract.ProgramOf(s.plan)
	}
	w.Texts(s.labels.inner)
	w.Text(dialect)
	w.Text(source)
	w.Texts(program.Columns)
	w.Int(len(program.Gazetteers))
	for _, g := range program.Gazetteers {
		w.Text(g.Name)
		w.Int(archive.Add(func(w *container.Writer) { w.Bytes(g.Phrases) }))
	}
	for _, index := range program.Indexes {
		w.Int(archive.Add(index.Table.Encode))
	}
	w.Bytes(s.packedWords)
	s.model.Encode(w)
	if s.tagset != nil {
		s.tagset.Encode(w)
	}
}
