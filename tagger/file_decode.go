package tagger

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/wordtable"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/morph"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// A storedStage is a stage of which only the description has been read.
type storedStage struct {
	*stage
	decode func() error
}

func openArchive(store container.Store, layers []string) (*Tagger, error) {
	archive, err := modelFormat.OpenArchive(store)
	if err != nil {
		return nil, err
	}
	parts := &sharedParts{Archive: archive, read: map[int]container.Reader{}, tables: map[int]*features.WordTable{}}
	r := archive.Index()
	tokenizer := r.Bytes()
	var stages []storedStage
	for range r.Count(3) {
		s, table, body := readDescription(r), r.Int(), r.Int()
		stages = append(stages, storedStage{s, func() error {
			words, err := parts.table(table)
			if err != nil {
				return err
			}
			return s.decode(archive.Part(body), words, parts)
		}})
	}
	return assemble(r, tokenizer, stages, layers)
}

func readDescription(r *container.Reader) *stage {
	s := new(stage)
	if json.Unmarshal(r.Bytes(), &s.Description) != nil || len(s.Layers) == 0 || len(s.Columns) != len(s.Layers) {
		r.Failf("a description is malformed")
	}
	return s
}

// assemble closes a file's index, and decodes the stages that the layers need.
func assemble(index *container.Reader, tokenizer []byte, stored []storedStage, layers []string) (*Tagger, error) {
	if len(stored) == 0 {
		index.Failf("it has no layers")
	}
	if err := index.Close(); err != nil {
		return nil, err
	}
	var stages []*stage
	for _, s := range stored {
		stages = append(stages, s.stage)
	}
	t, err := newTagger(nil, stages...).With(Options{Layers: layers})
	if err != nil {
		return nil, err
	}
	for _, s := range stored {
		if !slices.Contains(t.available, s.stage) {
			continue
		}
		if err := s.decode(); err != nil {
			return nil, err
		}
	}
	if len(tokenizer) > 0 {
		t.tokenizer, err = tokenize.Parse(tokenizer)
		if err != nil {
			return nil, err
		}
	}
	return t, nil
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
		table, err := wordtable.Decode(p.Part(number - 1))
		if err != nil {
			return nil, err
		}
		p.tables[number] = (*features.WordTable)(table)
	}
	return p.tables[number], nil
}

// decode completes a stage from its body. There are no parts in version 1,
// where the body has the gazetteers' phrases and no index of them.
func (s *stage) decode(r *container.Reader, table *features.WordTable, parts *sharedParts) error {
	if s.Ranks && s.Layers[0] == lemmaLayer {
		return s.decodeLemmatizer(r, table)
	}
	labels, err := newLabelSet(r.Texts(), &s.Description)
	if err == nil {
		err = checkRules(&s.Description, labels)
	}
	if err != nil {
		r.Failf("%v", err)
	}
	dialect, source, columns := features.Dialect(r.Text()), r.Text(), r.Texts()
	env := features.Environment{Words: table, Verbatim: s.Origin != "", Documents: s.Documents}
	phrases := map[string]int{} // the part that has each gazetteer's
	for range r.Count(2) {
		g := features.Gazetteer{Name: r.Text()}
		if parts == nil {
			g.Phrases = r.Texts()
		} else {
			phrases[g.Name] = r.Int()
		}
		env.Gazetteers = append(env.Gazetteers, g)
	}
	plan, err := compileStored(dialect, source, columns, env)
	if err := cmp.Or(err, setEncoding(plan, s.Encoding)); err != nil {
		r.Failf("%v", err)
	} else if len(columns) != len(s.Inputs) {
		r.Failf("its templates and its inputs disagree")
	}
	if r.Err() != nil {
		return r.Err()
	}
	if plan != nil && parts != nil {
		if err := parts.fillGazetteers(extract.ProgramOf(plan), phrases, r); err != nil {
			return err
		}
	}
	words := r.Bytes()
	model := labeller.Decode(r, labellerSpec(&s.Description, labels, plan))
	var tagset *morph.Tagset
	if s.Ranks {
		tagset = morph.DecodeTagset(r)
		if !slices.Equal(tagset.Features, labels.inner) || !slices.Contains(s.Inputs, uposLayer) {
			r.Failf("its features and its bundles disagree")
		}
	}
	if err := r.Close(); err != nil {
		return err
	}
	*s = *newStage(s.Description, labels, plan, model, words)
	s.tagset = tagset
	return nil
}

func (s *stage) decodeLemmatizer(r *container.Reader, table *features.WordTable) error {
	lemmatizer := morph.DecodeLemmatizer(r, table)
	if !slices.Equal(s.Inputs, lemmaInputs) && !slices.Equal(s.Inputs, lemmaInputs[:2]) {
		r.Failf("its lemmas read other columns than the word and its tags")
	}
	*s = *newLemmaStage(s.Description, lemmatizer)
	return r.Close()
}

func compileStored(dialect features.Dialect, source string, columns []string, env features.Environment) (plan *features.Plan, err error) {
	var compiled []string
	if dialect != "" {
		env.CheckColumn = func(name string) error {
			if !slices.Contains(columns, name) {
				return errors.New("the column is not listed")
			}
			return nil
		}
		templates, err := features.ParseAs(dialect, "templates", source)
		if err != nil {
			return nil, err
		}
		plan, err = templates.Compile(env)
		if err != nil {
			return nil, err
		}
		compiled = plan.Columns()
	}
	if !slices.Equal(compiled, columns) {
		return nil, errors.New("its templates and its columns disagree")
	}
	return plan, nil
}

// fillGazetteers gives a program that was compiled with empty gazetteers the stored ones.
func (p *sharedParts) fillGazetteers(program *extract.Program, phrases map[string]int, body *container.Reader) error {
	for i, g := range program.Gazetteers {
		r := p.part(phrases[g.Name])
		program.Gazetteers[i].Phrases = r.Bytes()
		if err := r.Close(); err != nil {
			return err
		}
	}
	for _, index := range program.Indexes {
		r := p.part(body.Int())
		index.Table = perfect.Decode(r)
		if err := r.Close(); err != nil {
			return err
		}
	}
	return nil
}
