package rbm

import (
	"fmt"
	"math"

	"github.com/chaintag/chaintag/internal/vec"
)

// Parameters are the numbers of a model, with matrices listed by rows. A kind
// leaves empty those it lacks. In a convolutional model the hidden units'
// parameters belong to filters, and one bank follows another.
type Parameters struct {
	// Weights is visible × hidden. For a filter bank it is filter pixels ×
	// filters, and for a WordWindow (places · embedding) × hidden.
	Weights []float32
	// VisibleBias has one number a unit, or for a WordWindow one a word.
	// Spike-and-slab models have none.
	VisibleBias []float32
	HiddenBias  []float32

	// Embeddings is vocabulary × embedding, for a WordWindow.
	Embeddings []float32

	// A spike-and-slab model has α and μ for each hidden unit, the diagonal Λ,
	// and the diagonals Φ that units add to it, laid out like Weights.
	SlabPrecision, SlabMean, VisiblePrecision, AddedPrecision []float32

	// A model of real numbers sees each value as (x − Mean)/Scale.
	// If both are empty it sees x.
	Mean, Scale []float32
}

// A role names a field of Parameters.
type role int

const (
	weights role = iota
	visibleBias
	hiddenBias
	embeddings
	slabPrecision
	slabMean
	visiblePrecision
	addedPrecision
)

var roleNames = [...]string{"Weights", "VisibleBias", "HiddenBias", "Embeddings",
	"SlabPrecision", "SlabMean", "VisiblePrecision", "AddedPrecision", "Mean", "Scale"}

// fields lists the fields by role, then Mean and Scale.
func (p *Parameters) fields() [len(roleNames)]*[]float32 {
	return [...]*[]float32{&p.Weights, &p.VisibleBias, &p.HiddenBias, &p.Embeddings,
		&p.SlabPrecision, &p.SlabMean, &p.VisiblePrecision, &p.AddedPrecision, &p.Mean, &p.Scale}
}

func (r role) isWeight() bool   { return r == weights || r == embeddings }
func (r role) isPositive() bool { return r == slabPrecision || r == visiblePrecision }

// A tensor is one matrix of parameters.
type tensor struct {
	vec.Matrix
	role role
	cols int
	pace float32 // multiplies the learning rate

	// These exist only in training. The optimiser turns the gradient into the step it took.
	gradient vec.Matrix
	sparse   bool  // only some rows have a gradient:
	touched  []int // these
}

func newTensor(r role, rows, cols int) *tensor {
	return &tensor{Matrix: vec.NewMatrix(rows, cols), role: r, cols: cols, pace: 1}
}

// row returns a row without its padding.
func (t *tensor) row(i int) []float32 { return t.Row(i)[:t.cols] }

func (t *tensor) fill(value func() float32) {
	for i := range t.Rows {
		for j := range t.row(i) {
			t.Row(i)[j] = value()
		}
	}
}

// Parameters returns a copy of the model's numbers.
func (m *Model) Parameters() Parameters {
	p := Parameters{Mean: append([]float32(nil), m.mean...), Scale: append([]float32(nil), m.scale...)}
	for _, t := range m.family.tensors() {
		field := p.fields()[t.role]
		for i := range t.Rows {
			*field = append(*field, t.row(i)...)
		}
	}
	return p
}

// New builds a model from a copy of its numbers, such as those of another library.
func New(spec Spec, p Parameters) (*Model, error) {
	spec, err := spec.complete()
	if err != nil {
		return nil, err
	}
	// The two large fields are checked before anything is allocated for them.
	if len(p.Weights) != spec.weights() {
		return nil, wrongLength(roleNames[weights], len(p.Weights), spec.weights())
	}
	if want := spec.Vocabulary * spec.Embedding; len(p.Embeddings) != want {
		return nil, wrongLength(roleNames[embeddings], len(p.Embeddings), want)
	}
	if spec.Kind.hasSlabs() && len(p.VisiblePrecision) != spec.Visible {
		return nil, wrongLength(roleNames[visiblePrecision], len(p.VisiblePrecision), spec.Visible)
	}
	m := &Model{spec: spec, family: newFamily(spec)}
	if err := m.setParameters(p); err != nil {
		return nil, err
	}
	m.baseBias = m.Parameters().VisibleBias
	return m, m.family.prepare()
}

func wrongLength(name string, got, want int) error {
	return fmt.Errorf("%s has %d numbers, want %d", name, got, want)
}

func (m *Model) setParameters(p Parameters) error {
	var want [len(roleNames)]int
	for _, t := range m.family.tensors() {
		want[t.role] += t.Rows * t.cols
	}
	if m.spec.Kind.continuous() && len(p.Mean)+len(p.Scale) > 0 {
		want[len(want)-2], want[len(want)-1] = m.spec.Visible, m.spec.Visible
	}
	for r, field := range p.fields() {
		if len(*field) != want[r] {
			return wrongLength(roleNames[r], len(*field), want[r])
		}
		for _, x := range *field {
			if !(math.Abs(float64(x)) <= 1e18) || x < 1e-18 && (role(r).isPositive() || field == &p.Scale) {
				return fmt.Errorf("%s holds %v; numbers must be finite, and precisions and scales positive", roleNames[r], x)
			}
		}
	}
	m.mean, m.scale = append([]float32(nil), p.Mean...), append([]float32(nil), p.Scale...)
	for _, t := range m.family.tensors() {
		field := p.fields()[t.role]
		for i := range t.Rows {
			*field = (*field)[copy(t.row(i), *field):]
		}
	}
	return nil
}
