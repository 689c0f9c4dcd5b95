package undirected

import (
	"fmt"
	"maps"
	"slices"
)

// Weights gives names to weights, so that they can be saved and loaded. Each
// weight has one name, however many factors and models share it.
//
// Only the weights in the map are saved. Variables, fixed factors and features
// belong to the code that builds the models.
type Weights map[string]*Weight

// Set gives each weight the value that its name has in from, and so changes
// every model that uses it. Both must have the same names. After an error the
// weights are as they were.
func (ws Weights) Set(from Weights) error {
	wanted, err := ws.names()
	if err != nil {
		return err
	}
	given, err := from.names()
	if err != nil {
		return err
	}
	const advice = "build the model as it was when its weights were saved, or fit it again"
	for _, name := range wanted {
		if from[name] == nil {
			return fmt.Errorf("the weights do not fit the model: they have no value for %q; %s", name, advice)
		}
	}
	for _, name := range given {
		if ws[name] == nil {
			return fmt.Errorf("the weights do not fit the model: it has no weight %q; %s", name, advice)
		}
	}
	for name, w := range ws {
		w.Value = from[name].Value
	}
	return nil
}

// names returns the names in order, and checks that each has a weight of its own.
func (ws Weights) names() ([]string, error) {
	names := slices.Sorted(maps.Keys(ws))
	nameOf := make(map[*Weight]string, len(ws))
	for _, name := range names {
		w := ws[name]
		if w == nil {
			return nil, fmt.Errorf("weight %q is nil; make one with new(undirected.Weight)", name)
		}
		if other, taken := nameOf[w]; taken {
			return nil, fmt.Errorf("%q and %q name the same weight; keep one name", other, name)
		}
		nameOf[w] = name
	}
	return names, nil
}
