package undirected

import (
	"fmt"

	"github.com/chaintag/chaintag/internal/container"
)

// The payload is the number of weights, then the name and value of each, in
// the order of the names.
var format = container.Format{Kind: "MRFW", Name: "weights file", Version: 1}

// MarshalBinary returns the weights as [ParseWeights] reads them. Equal names
// and values give equal bytes.
func (ws Weights) MarshalBinary() ([]byte, error) {
	names, err := ws.names()
	if err != nil {
		return nil, err
	}
	w := format.NewWriter()
	w.Int(len(names))
	for _, name := range names {
		value := ws[name].Value
		if !inRange(value) {
			return nil, fmt.Errorf("weight %q is %v; it must be within ±1e100", name, value)
		}
		w.Text(name)
		w.Float64(value)
	}
	return w.Finish(), nil
}

// ParseWeights reads what [Weights.MarshalBinary] wrote.
func ParseWeights(data []byte) (Weights, error) {
	r, err := format.NewReader(data)
	if err != nil {
		if !format.Matches(data) {
			err = fmt.Errorf("%w; give a file saved by package undirected or boltzmann", err)
		}
		return nil, err
	}
	const minEntrySize = 1 + 8 // an empty name and a value
	ws := Weights{}
	for range r.Count(minEntrySize) {
		name := r.Text()
		value := r.Float64()
		if ws[name] != nil {
			r.Failf("it has two weights named %.40q", name)
		}
		if !inRange(value) {
			r.Failf("weight %.40q is %v, not within ±1e100", name, value)
		}
		ws[name] = &Weight{Value: value}
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return ws, nil
}

// Save writes the weights to a file, which it replaces atomically.
func (ws Weights) Save(path string) error { return container.Save(path, ws) }

// LoadWeights reads a file that [Weights.Save] wrote. Build models on the
// result, or pass it to [Weights.Set] for models that are built already.
func LoadWeights(path string) (Weights, error) { return container.Load(path, ParseWeights) }
