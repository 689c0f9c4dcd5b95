package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/tagger/internal/foreign"
	"github.com/chaintag/chaintag/tagger/internal/stage"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Open reads a model file of any version, or another tool's whose text is in the
// named encoding. If layers are named, it reads only what they need.
func Open(store container.Store, encoding string, layers []string) (*Pipeline, error) {
	version, err := modelFormat.VersionOf(store)
	if err != nil {
		return nil, err
	}
	if version >= 2 {
		return openArchive(store, layers)
	}
	data, err := store.Fetch(0, store.Size)
	if err != nil {
		return nil, err
	}
	data, err = foreign.Expand(data)
	if err != nil {
		return nil, err
	}
	if p, err := openForeign(data, encoding, layers); !errors.Is(err, foreign.ErrUnknown) {
		return p, err
	}
	if version, _ := modelFormat.VersionOf(InPlace(data)); version >= 2 { // it was gzipped
		return openArchive(InPlace(data), layers)
	}
	return openVersion1(data, layers)
}

// InPlace returns a store whose parts are slices of data.
func InPlace(data []byte) container.Store {
	return container.Store{Size: int64(len(data)), Fetch: func(offset, size int64) ([]byte, error) { return data[offset:][:size:size], nil }}
}

func openForeign(data []byte, encoding string, layers []string) (*Pipeline, error) {
	m, err := foreign.Parse(data)
	if err != nil {
		return nil, err
	}
	s, err := stage.Import(m, encoding)
	if err != nil {
		return nil, fmt.Errorf("the %s model cannot be used: %w", m.Tool, err)
	}
	return New(nil, s).With(Options{Layers: layers})
}

func openArchive(store container.Store, layers []string) (*Pipeline, error) {
	archive, err := modelFormat.OpenArchive(store)
	if err != nil {
		return nil, err
	}
	parts := &sharedParts{Archive: archive, read: map[int]container.Reader{}, tables: map[int]*features.WordTable{}}
	r := archive.Index()
	contents := newIndex(r.Bytes())
	for range r.Count(3) {
		s, table, section := readDescription(r), r.Int(), r.Int()
		contents.add(s, func() (*stage.Section, error) {
			words, err := parts.table(table)
			return &stage.Section{Reader: archive.Part(section), WordTable: words, Part: parts.part}, err
		})
	}
	return contents.load(r, layers)
}

// openVersion1 reads a file that has the tokenizer, the word tables, and for each stage
// its description, the number of its table and its section. Those are whole containers.
func openVersion1(data []byte, layers []string) (*Pipeline, error) {
	sectionFormat := container.Format{Kind: "STAG", Name: "model", Version: 1}
	r, err := modelFormat.NewReader(data)
	if err != nil {
		return nil, err
	}
	contents := newIndex(r.Bytes())
	tables := []func() (*features.WordTable, error){func() (*features.WordTable, error) { return nil, nil }}
	for range r.Count(1) {
		table := r.Bytes()
		tables = append(tables, sync.OnceValues(func() (*features.WordTable, error) { return features.ParseWordTable(table) }))
	}
	for range r.Count(3) {
		s, table, section := readDescription(r), r.Int(), r.Bytes()
		if table >= len(tables) {
			r.Failf("a word table is missing")
		}
		contents.add(s, func() (*stage.Section, error) {
			words, errTable := tables[table]()
			r, err := sectionFormat.NewReader(section)
			return &stage.Section{Reader: r, WordTable: words}, cmp.Or(errTable, err)
		})
	}
	return contents.load(r, layers)
}

func readDescription(r *container.Reader) *stage.Stage {
	s := new(stage.Stage)
	if json.Unmarshal(r.Bytes(), &s.Description) != nil || len(s.Layers) == 0 || len(s.Columns) != len(s.Layers) {
		r.Failf("a description is malformed")
	}
	return s
}

// An index is what a file says of its contents.
type index struct {
	tokenizer []byte
	described []*stage.Stage // with nothing but their descriptions
	sections  map[*stage.Stage]func() (*stage.Section, error)
}

func newIndex(tokenizer []byte) *index {
	return &index{tokenizer: tokenizer, sections: map[*stage.Stage]func() (*stage.Section, error){}}
}

func (x *index) add(described *stage.Stage, section func() (*stage.Section, error)) {
	x.described, x.sections[described] = append(x.described, described), section
}

// load closes the reader of the index, and decodes the stages that the layers need.
func (x *index) load(r *container.Reader, layers []string) (_ *Pipeline, err error) {
	if len(x.described) == 0 {
		r.Failf("it has no layers")
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	stages := x.described
	if len(layers) > 0 {
		layers, err = chooseLayers(layers, stages)
		if err != nil {
			return nil, err
		}
		stages = neededFor(layers, stages)
	}
	for i, s := range stages {
		section, err := x.sections[s]()
		if err == nil {
			stages[i], err = stage.Decode(s.Description, section)
		}
		if err != nil {
			return nil, err
		}
	}
	var tokenizer *tokenize.Tokenizer
	if len(x.tokenizer) > 0 {
		tokenizer, err = tokenize.Parse(x.tokenizer)
		if err != nil {
			return nil, err
		}
	}
	return New(tokenizer, stages...).With(Options{Layers: layers})
}

// sharedParts reads each part once, however many stages have it.
type sharedParts struct {
	*container.Archive
	read   map[int]container.Reader
	tables map[int]*features.WordTable
}

func (p *sharedParts) part(number int) *container.Reader {
	r, ok := p.read[number]
	if !ok {
		r = *p.Part(number)
		p.read[number] = r
	}
	return &r
}

func (p *sharedParts) table(number int) (*features.WordTable, error) {
	if number > 0 && p.tables[number] == nil {
		table, err := features.DecodeWordTable(p.Part(number - 1))
		if err != nil {
			return nil, err
		}
		p.tables[number] = table
	}
	return p.tables[number], nil
}
