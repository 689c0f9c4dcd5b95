package stage

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/foreign"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// Import returns the stage of another tool's model, whose text is in the named
// encoding. Our templates name each attribute as that tool does, so its weights
// carry over by name.
func Import(m *foreign.Model, encoding string) (*Stage, error) {
	encoding, err := decodeNames(m, encoding)
	if err != nil {
		return nil, err
	}
	d := Description{
		Layers: []string{"pos"}, Columns: []string{""}, Attributes: m.Dialect == "",
		Scheme: schemeOf(m.Labels), Origin: m.Tool, Encoding: encoding,
	}
	if slices.Contains(m.Labels, "I-NP") {
		d.Layers[0] = "chunk"
	} else if d.Scheme != corpus.None {
		d.Layers[0] = "ner"
	}
	var plan *features.Plan
	if !d.Attributes {
		templates, err := features.ParseAs(m.Dialect, "templates", strings.Join(m.Templates, "\n"))
		if err != nil {
			return nil, err
		}
		plan, err = templates.Compile(features.Environment{Verbatim: true})
		if err != nil {
			return nil, err
		}
		if err := setEncoding(plan, encoding); err != nil {
			return nil, err
		}
		d.Inputs = plan.Columns()
		if slices.Equal(d.Inputs, []string{"0"}) { // with other columns, it reads each by its position
			d.Inputs[0] = doc.WordColumn
		}
	}
	dictionary := new(extract.Dictionary)
	for id, name := range m.Attributes {
		if dictionary.Add(name) != id {
			return nil, fmt.Errorf("it lists %.40q twice; copy or make it again", name)
		}
	}
	weights, err := crf.NewModel(len(m.Labels), nil, func(yield func(crf.Weight) bool) {
		for _, w := range m.Weights {
			if !yield(crf.Weight{Attribute: w.Attribute, Previous: w.Previous, Label: w.Label, Value: float32(w.Value)}) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	d.Weights, d.NonZero = len(m.Weights), len(m.Weights)
	linear := Linear{Plan: plan}
	linear.Labels, err = NewLabelSet(m.Labels, &d)
	if err != nil {
		return nil, err
	}
	linear.Weights, err = labeller.Compile(linear.Spec(&d), dictionary, weights)
	return NewCRF(d, linear), err
}

// UnknownEncoding is the [Description.Encoding] of a model that is not in UTF-8
// and was loaded as if it were. It knows no word that has a letter outside ASCII.
const UnknownEncoding = "unknown"

// decodeNames puts in UTF-8 what users see or give of a model: its labels, and
// its attributes if no template makes them. It returns the model's encoding.
func decodeNames(m *foreign.Model, name string) (string, error) {
	isUTF8 := !slices.ContainsFunc(slices.Concat(m.Labels, m.Attributes), func(text string) bool { return !utf8.ValidString(text) })
	encoding, err := textio.Encoding(name)
	switch {
	case !isUTF8 && name == "":
		return UnknownEncoding, nil
	case isUTF8 || encoding == nil: // Wapiti cuts some characters of UTF-8, so that too may be named
		return "", err
	}
	lists := [][]string{m.Labels}
	if m.Dialect == "" {
		lists = append(lists, m.Attributes)
	}
	decoder := encoding.NewDecoder()
	for _, list := range lists {
		for i, text := range list {
			list[i], _ = decoder.String(text) // it replaces what it cannot read
		}
	}
	return name, nil
}

// setEncoding has a plan see each token as its model did in training: Wapiti's patterns count bytes.
func setEncoding(plan *features.Plan, name string) error {
	if plan == nil || name == "" || name == UnknownEncoding {
		return nil
	}
	encoding, err := textio.Encoding(name)
	if encoding == nil {
		return err
	}
	extract.ProgramOf(plan).Normalise = func(token string) string {
		encoded, err := encoding.NewEncoder().String(token)
		if err != nil {
			return token // which the model cannot know
		}
		return encoded
	}
	return nil
}

// schemeOf tells a scheme from its labels alone. IOB1 shows only in a type that
// never needed a B.
func schemeOf(labels []string) corpus.Scheme {
	scheme := corpus.DetectScheme(slices.Values([][]string{labels}))
	if scheme != corpus.IOB1 && scheme != corpus.IOB2 {
		return scheme
	}
	for _, label := range labels {
		if prefix, _ := corpus.SplitLabel(label); prefix == 'I' && !slices.Contains(labels, corpus.IOB2.Convert([]string{label})[0]) {
			return corpus.IOB1
		}
	}
	return corpus.IOB2
}

// MarshalCRFsuite returns the stage's model in CRFsuite's format, or says why there can be none.
func (m *Linear) MarshalCRFsuite(s *Stage) ([]byte, error) {
	switch {
	case len(s.Layers) > 1:
		return nil, fmt.Errorf("the model chooses %s together, and CRFsuite gives one label; train a model for each", strings.Join(s.Layers, " and "))
	case len(s.Patterns) > 0:
		return nil, fmt.Errorf("the model finds %s by pattern, which CRFsuite cannot; train without TrainOptions.Patterns", strings.Join(s.Patterns, ", "))
	case s.InnerScheme != corpus.None:
		return nil, fmt.Errorf("the model keeps to %v spans inside, and CRFsuite can neither forbid a label nor respell one; train with templates that lack the line \"set scheme\"", s.InnerScheme)
	}
	theirs := foreign.Model{Labels: m.Labels.Inner, Attributes: slices.Collect(m.Weights.Names())}
	for _, w := range m.Weights.Weights() {
		theirs.Weights = append(theirs.Weights, foreign.Weight{Attribute: w.Attribute, Previous: w.Previous, Label: w.Label, Value: float64(w.Value)})
	}
	return theirs.MarshalCRFsuite()
}
