package tagger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/atomicfile"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/tagger/internal/foreign"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A model file holds the tokenizer, the word tables, and for each stage its
// description in JSON, the number of its word table and its body. Bodies and
// tables are whole containers, so those that are not wanted can be skipped.
var (
	modelFormat = container.Format{Kind: "TAGR", Name: "model", Version: 1}
	bodyFormat  = container.Format{Kind: "STAG", Name: "model", Version: 1}
)

// Load reads a model file of chaintag, CRFsuite, CRF++ or Wapiti, which may be
// gzipped. If layers are named, it loads only what they need.
func Load(path string, layers ...string) (*Tagger, error) {
	data, err := os.ReadFile(path)
	return parseFile(path, data, err, layers)
}

// LoadFS is like [Load] for a file system, such as an embed.FS.
func LoadFS(fsys fs.FS, path string, layers ...string) (*Tagger, error) {
	data, err := fs.ReadFile(fsys, path)
	return parseFile(path, data, err, layers)
}

func parseFile(path string, data []byte, err error, layers []string) (*Tagger, error) {
	if err != nil {
		return nil, err
	}
	t, err := Parse(data, layers...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Parse is like [Load] for the bytes of a file. It does not keep them.
func Parse(data []byte, layers ...string) (*Tagger, error) {
	data, err := foreign.Expand(data)
	if err != nil {
		return nil, err
	}
	if t, err := parseForeign(data, layers); !errors.Is(err, foreign.ErrUnknown) {
		return t, err
	}
	r, err := modelFormat.NewReader(data)
	if err != nil {
		return nil, err
	}
	tokenizerData := r.Bytes()
	tables := []func() (*features.WordTable, error){func() (*features.WordTable, error) { return nil, nil }}
	for range r.Count(1) {
		data := r.Bytes()
		tables = append(tables, sync.OnceValues(func() (*features.WordTable, error) { return features.ParseWordTable(data) }))
	}
	var stages []*stage
	decoders := map[*stage]func() error{}
	for range r.Count(3) {
		s := new(stage)
		description, table, body := r.Bytes(), r.Int(), r.Bytes()
		if json.Unmarshal(description, &s.Description) != nil || table >= len(tables) || len(s.Layers) == 0 || len(s.Columns) != len(s.Layers) {
			r.Failf("a description is malformed")
			break
		}
		stages, decoders[s] = append(stages, s), func() error { return s.decode(body, tables[table]) }
	}
	if len(stages) == 0 {
		r.Failf("it has no layers")
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	t, err := newTagger(nil, stages...).With(Options{Layers: layers})
	if err != nil {
		return nil, err
	}

	errs := make([]error, len(t.stages)+1)
	var decoding sync.WaitGroup
	for i, s := range t.stages {
		decoding.Go(func() { errs[i] = decoders[s]() })
	}
	if len(tokenizerData) > 0 {
		t.tokenizer, errs[len(t.stages)] = tokenize.Parse(tokenizerData)
	}
	decoding.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return t, nil
}

// decode completes a stage that has its description.
func (s *stage) decode(body []byte, table func() (*features.WordTable, error)) error {
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() { _, _ = table() }) // it is needed last, and slow to load
	r, err := bodyFormat.NewReader(body)
	if err != nil {
		return err
	}
	labels, err := newLabelSet(r.Texts(), &s.Description)
	if err != nil {
		r.Failf("%v", err)
		return r.Err()
	}
	dialect, source, columns := features.Dialect(r.Text()), r.Text(), r.Texts()
	env := features.Environment{Verbatim: s.Origin != "", CheckColumn: func(name string) error {
		if !slices.Contains(columns, name) {
			return errors.New("the column is not listed")
		}
		return nil
	}}
	for range r.Count(2) {
		env.Gazetteers = append(env.Gazetteers, features.Gazetteer{Name: r.Text(), Phrases: r.Texts()})
	}
	words := slices.Clone(r.Bytes())
	model := labeller.Decode(r, nil, len(labels.inner), labels.constraint())
	if err := r.Close(); err != nil {
		return err
	}
	if env.Words, err = table(); err != nil {
		return err
	}
	var compiled []string
	if dialect != "" {
		templates, err := features.ParseAs(dialect, "templates", source)
		if err == nil {
			model.Plan, err = templates.Compile(env)
		}
		if err != nil {
			r.Failf("%v", err)
			return r.Err()
		}
		compiled = model.Plan.Columns()
	}
	if !slices.Equal(compiled, columns) || len(columns) != len(s.Inputs) {
		r.Failf("its templates and its inputs disagree")
	}
	*s = *newStage(s.Description, labels, model, words)
	return r.Err()
}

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
	w := modelFormat.NewWriter()
	var tokenizer []byte
	if t.tokenizer != nil {
		if tokenizer, err = t.tokenizer.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	w.Bytes(tokenizer)
	tables, numbers, err := t.wordTables()
	if err != nil {
		return nil, err
	}
	w.Int(len(tables))
	for _, table := range tables {
		w.Bytes(table)
	}
	w.Int(len(t.stages))
	for i, s := range t.stages {
		description, err := json.Marshal(s.Description)
		if err != nil {
			return nil, err
		}
		w.Bytes(description)
		w.Int(numbers[i])
		w.Bytes(s.encode())
	}
	return w.Finish(), nil
}

// wordTables returns the distinct tables, and for each stage the number of its
// table from 1, or 0.
func (t *Tagger) wordTables() (tables [][]byte, numbers []int, err error) {
	numbers = make([]int, len(t.stages))
	for i, s := range t.stages {
		needs := s.needs()
		if needs.Words == nil {
			continue
		} else if !needs.Vectors {
			needs.Words = needs.Words.WithoutVectors()
		}
		table, err := needs.Words.MarshalBinary()
		if err != nil {
			return nil, nil, err
		}
		if numbers[i] = 1 + slices.IndexFunc(tables, func(other []byte) bool { return bytes.Equal(other, table) }); numbers[i] == 0 {
			tables = append(tables, table)
			numbers[i] = len(tables)
		}
	}
	return tables, numbers, nil
}

func (s *stage) needs() features.Needs {
	if s.model.Plan == nil {
		return features.Needs{}
	}
	return s.model.Plan.Needs()
}

func (s *stage) encode() []byte {
	w := bodyFormat.NewWriter()
	w.Texts(s.labels.inner)
	var dialect, source string
	var columns []string
	if plan := s.model.Plan; plan != nil {
		dialect, source, columns = string(plan.Templates().Dialect()), plan.Templates().Source(), plan.Columns()
	}
	w.Text(dialect)
	w.Text(source)
	w.Texts(columns)
	w.Int(len(s.needs().Gazetteers))
	for _, g := range s.needs().Gazetteers {
		w.Text(g.Name)
		w.Texts(g.Phrases)
	}
	w.Bytes(s.packedWords)
	s.model.Encode(w)
	return w.Finish()
}
