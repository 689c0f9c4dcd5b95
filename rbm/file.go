package rbm

import (
	"github.com/chaintag/chaintag/internal/container"
)

var format = container.Format{Kind: "RBMM", Name: "RBM", Version: 2}

// sizes lists the numbers of a spec in the order of the file.
func (s *Spec) sizes() []*int {
	return []*int{(*int)(&s.Kind), &s.Visible, &s.Hidden, &s.Image.Height, &s.Image.Width, &s.Image.Channels,
		&s.Trials, &s.Bags, &s.Vocabulary, &s.Embedding}
}

// MarshalBinary returns the model as [Parse] reads it.
func (m *Model) MarshalBinary() ([]byte, error) {
	w, p := format.NewWriter(), m.Parameters()
	for _, n := range m.spec.sizes() {
		w.Int(*n)
	}
	w.Int(len(m.spec.Filters))
	for _, f := range m.spec.Filters {
		w.Int(f.Count)
		w.Int(f.Height)
		w.Int(f.Width)
	}
	for _, field := range p.fields() {
		w.Float32s(*field)
	}
	w.Float32s(m.baseBias)
	w.Texts(m.names)
	return w.Finish(), nil
}

// Parse reads what [Model.MarshalBinary] wrote.
func Parse(data []byte) (*Model, error) {
	r, err := format.NewReader(data)
	if err != nil {
		return nil, err
	}
	var (
		spec Spec
		p    Parameters
	)
	for _, n := range spec.sizes() {
		*n = r.Int()
	}
	for range r.Count(3) {
		spec.Filters = append(spec.Filters, FilterBank{r.Int(), r.Int(), r.Int()})
	}
	for _, field := range p.fields() {
		*field = r.Float32s()
	}
	baseBias := r.Float32s()
	var names []string
	if r.Version >= 2 {
		names = r.Texts()
	}
	m, err := New(spec, p)
	if err == nil {
		m.baseBias, m.names = baseBias, names
		_, err = m.withBaseBias() // checks it
	}
	if err != nil {
		r.Failf("%v", err)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return m, nil
}

// Save writes the model to a file, which it replaces atomically.
func (m *Model) Save(path string) error { return container.Save(path, m) }

// Load reads a file that [Model.Save] wrote.
func Load(path string) (*Model, error) { return container.Load(path, Parse) }
