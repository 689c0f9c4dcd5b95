package boltzmann

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/undirected"
)

// Save writes the machine to a file, which it replaces atomically. The file
// holds [undirected.Weights]: a bias is named as its unit is, such as "v0" or
// "h1", and a weight by its two units, such as "v0-h1".
func (m *Machine) Save(path string) error { return container.Save(path, m) }

// Load reads a file that [Machine.Save] wrote.
func Load(path string) (*Machine, error) { return container.Load(path, Parse) }

// MarshalBinary returns the bytes that [Machine.Save] writes. Zeros are kept, so
// that the matrix that a file loads into is never larger than the file.
func (m *Machine) MarshalBinary() ([]byte, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	if len(m.Bias) == 0 {
		return nil, errors.New("the machine has no units to save; make one with boltzmann.New")
	}
	ws := undirected.Weights{}
	for j := range m.Bias {
		for i := range j + 1 {
			ws[m.parameterName(i, j)] = &undirected.Weight{Value: m.parameterValue(i, j)}
		}
	}
	return ws.MarshalBinary()
}

// Parse reads what [Machine.MarshalBinary] wrote.
func Parse(data []byte) (*Machine, error) {
	ws, err := undirected.ParseWeights(data)
	if err != nil {
		return nil, err
	}
	visible := countUnits(ws, visiblePrefix)
	n := visible + countUnits(ws, hiddenPrefix)
	if n == 0 {
		return nil, notMachine("they name no unit")
	}
	if want := int64(n) * int64(n+1) / 2; int64(len(ws)) != want {
		return nil, notMachine("there are %d, and %d units have %d", len(ws), n, want)
	}
	m := &Machine{Visible: visible, Bias: make([]float64, n), Weights: mat.NewSymDense(n, nil)}
	for j := range n {
		for i := range j + 1 {
			name := m.parameterName(i, j)
			if ws[name] == nil {
				return nil, notMachine("they lack %q", name)
			}
			m.setParameter(i, j, ws[name].Value)
		}
	}
	return m, nil
}

func notMachine(format string, args ...any) error {
	reason := fmt.Sprintf(format, args...)
	return fmt.Errorf("the weights are not those of a Boltzmann machine: %s; read them with package undirected", reason)
}

// countUnits returns how many visible or hidden units have a bias in ws.
func countUnits(ws undirected.Weights, prefix string) int {
	n := 0
	for ws[unitName(prefix, n)] != nil {
		n++
	}
	return n
}

func (m *Machine) parameterName(i, j int) string {
	if i == j {
		return m.name(i)
	}
	return m.name(i) + "-" + m.name(j)
}
