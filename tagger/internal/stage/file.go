package stage

import (
	"cmp"
	"errors"
	"slices"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// A Section is a stage's part of a model file.
type Section struct {
	*container.Reader
	WordTable *features.WordTable
	// Part opens another part, by the number that the section has for it. It is nil in
	// version 1, where a section has its gazetteers' phrases and no index of them.
	Part func(number int) *container.Reader
}

// Decode reads the stage that d describes, and closes the section.
func Decode(d Description, r *Section) (*Stage, error) {
	switch {
	case d.Ranks && d.Layers[0] == Lemma:
		return decodeLemmas(d, r)
	case d.Ranks:
		return decodeFeats(d, r)
	}
	m, err := decodeLinear(&d, r)
	if err := cmp.Or(err, r.Close()); err != nil {
		return nil, err
	}
	return NewCRF(d, m), nil
}

// Encode puts the gazetteers and their indexes in parts of their own, which stages share.
func (m *Linear) Encode(w *container.Writer, archive *container.ArchiveWriter) {
	var dialect, source string
	program := new(extract.Program)
	if m.Plan != nil {
		templates := m.Plan.Templates()
		dialect, source = string(templates.Dialect()), templates.Source()
		program = extract.ProgramOf(m.Plan)
	}
	w.Texts(m.Labels.Inner)
	w.Text(dialect)
	w.Text(source)
	w.Texts(program.Columns)
	w.Int(len(program.Gazetteers))
	for _, g := range program.Gazetteers {
		w.Text(g.Name)
		w.Int(archive.Add(g.Phrases.Encode))
	}
	for _, index := range program.Indexes {
		w.Int(archive.Add(index.Table.Encode))
	}
	m.Vocabulary.packed.Encode(w)
	w.Int(m.Weights.Fraction())
	m.Weights.Encode(w)
}

func decodeLinear(d *Description, r *Section) (m Linear, err error) {
	m.Labels, err = NewLabelSet(r.Texts(), d)
	if err != nil {
		r.Failf("%v", err)
	}
	m.Plan, err = decodePlan(d, r)
	if err != nil {
		return m, err
	}
	m.Vocabulary = NewVocabulary(extract.DecodeList(r.Reader))
	spec := m.Spec(d)
	if r.Version >= 3 {
		spec.Fraction = r.Int()
	}
	m.Weights = labeller.Decode(r.Reader, spec)
	return m, r.Err()
}

func decodePlan(d *Description, r *Section) (*features.Plan, error) {
	dialect, source, columns := features.Dialect(r.Text()), r.Text(), r.Texts()
	env := features.Environment{Words: r.WordTable, Verbatim: d.Origin != "", Documents: d.Documents}
	phrases := map[string]int{} // the part that has each gazetteer's
	for range r.Count(2) {
		g := features.Gazetteer{Name: r.Text()}
		if r.Part == nil {
			g.Phrases = r.Texts()
		} else {
			phrases[g.Name] = r.Int()
		}
		env.Gazetteers = append(env.Gazetteers, g)
	}
	plan, err := compileStored(dialect, source, columns, env)
	if err := cmp.Or(err, setEncoding(plan, d.Encoding)); err != nil {
		r.Failf("%v", err)
	} else if len(columns) != len(d.Inputs) {
		r.Failf("its templates and its inputs disagree")
	}
	if r.Err() != nil || plan == nil || r.Part == nil {
		return plan, r.Err()
	}
	return plan, r.fillGazetteers(extract.ProgramOf(plan), phrases)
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
func (r *Section) fillGazetteers(program *extract.Program, phrases map[string]int) error {
	for i, g := range program.Gazetteers {
		part := r.Part(phrases[g.Name])
		program.Gazetteers[i].Phrases = extract.DecodeList(part)
		if err := part.Close(); err != nil {
			return err
		}
	}
	for _, index := range program.Indexes {
		part := r.Part(r.Int())
		index.Table = perfect.Decode(part)
		if err := part.Close(); err != nil {
			return err
		}
	}
	return nil
}
