package stage

import (
	"slices"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/wording"
)

// Attributes returns what the stage weighs at each word of a document.
func (m *Linear) Attributes(s *Stage, d *doc.Doc) ([][]corpus.Attribute, error) {
	var in doc.Input
	if err := in.Gather(d, s.Inputs, s.Attributes); err != nil {
		return nil, err
	}
	w := witness{model: m, input: in.Input}
	attributes, err := w.attributes(0, d.Len())
	return attributes, d.ErrorAt(0, err)
}

// A witness lists attributes by name for the analyses of one document.
type witness struct {
	model *Linear
	input labeller.Input

	mutex     sync.Mutex
	extractor *extract.Extractor // nil until it is needed
}

// attributes returns those for single labels that the model weighs at each
// token from start to end: those of its plan, and any given.
func (w *witness) attributes(start, end int) ([][]corpus.Attribute, error) {
	attributes := make([][]corpus.Attribute, end-start)
	if w == nil {
		return attributes, nil
	}
	if w.model.Plan != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		program := extract.ProgramOf(w.model.Plan)
		if w.extractor == nil {
			w.extractor = program.NewExtractor()
			w.extractor.Begin(w.input.Window)
		}
		singles := slices.DeleteFunc(slices.Clone(program.Rules), func(r *extract.Rule) bool { return r.Pair })
		err := EachAttribute(w.extractor, singles, start, end, func(t int, name []byte, value float32) {
			attributes[t] = append(attributes[t], corpus.Attribute{Name: string(name), Value: float64(value)})
		})
		if err != nil {
			return nil, err
		}
	}
	if w.input.Attributes != nil {
		for t, given := range w.input.Attributes[start:end] {
			attributes[t] = append(attributes[t], given...)
		}
	}
	for t, all := range attributes {
		if i := slices.IndexFunc(all, func(a corpus.Attribute) bool { return w.model.Weights.Settles(a.Name) }); i >= 0 {
			attributes[t] = all[i : i+1]
		}
	}
	return attributes, nil
}

// phrases words the reasons at a place. Call attributes first.
func (w *witness) phrases(glossary *wording.Glossary, at extract.Place, reasons []Reason) (phrases []wording.Phrase) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	makers := map[string]*extract.Rule{} // by attribute
	if glossary != nil {
		for _, rule := range extract.ProgramOf(w.model.Plan).Rules {
			_ = w.extractor.Extract(rule, at, func(name []byte, _ float32) { makers[string(name)] = rule }) // attributes has reported any error
		}
	}
	for _, reason := range reasons {
		if rule := makers[reason.Attribute]; rule != nil {
			phrases = append(phrases, glossary.Phrase(w.extractor, rule, at))
		} else {
			phrases = append(phrases, wording.Given(reason.Attribute))
		}
	}
	return phrases
}

// EachAttribute visits what the rules make at each token t of the sentence from
// start to end. The name holds only during the visit.
func EachAttribute(extractor *extract.Extractor, rules []*extract.Rule, start, end int, visit func(t int, name []byte, value float32)) error {
	for t := range end - start {
		visitToken := func(name []byte, value float32) { visit(t, name, value) }
		for _, rule := range rules {
			if err := extractor.Extract(rule, extract.Place{Start: start, End: end, T: t}, visitToken); err != nil {
				return err
			}
		}
	}
	return nil
}
