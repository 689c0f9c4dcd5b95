package server

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// A listing is what /v1/models says of one.
type listing struct {
	Name     string              `json:"name"`
	Language string              `json:"language"`
	Licence  string              `json:"licence"`
	Layers   []string            `json:"layers"`
	Default  []string            `json:"default_layers"`
	Types    map[string][]string `json:"types"` // by layer that marks spans
}

func (x *exchange) listModels() error {
	answer := struct {
		Models       []listing `json:"models"`
		MaxBodyBytes int64     `json:"max_body_bytes"`
	}{MaxBodyBytes: x.MaxBodyBytes}
	for _, m := range x.models {
		all, err := withLayers(m.Tagger, []string{tagger.AllLayers})
		if err != nil {
			return err
		}
		d := m.Tagger.Models()[0].Description()
		answer.Models = append(answer.Models, listing{m.Name, d.Language, d.Licence, all.Layers(), m.Tagger.Layers(), typesByLayer(all)})
	}
	return x.writeJSON(answer)
}

func typesByLayer(t *tagger.Tagger) map[string][]string {
	types := map[string][]string{}
	for _, m := range t.Models() {
		for _, layer := range m.Description().Layers {
			for _, label := range m.Labels(layer) {
				if prefix, typ := corpus.SplitLabel(label); prefix != 0 && typ != "" && !slices.Contains(types[layer], typ) {
					types[layer] = append(types[layer], typ)
				}
			}
		}
	}
	return types
}
