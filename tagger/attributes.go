package tagger

import (
	"slices"
	"sync"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// An attributeLister lists attributes by name for the analyses of one document.
type attributeLister struct {
	plan  *features.Plan // may be nil
	input labeller.Input

	mutex     sync.Mutex
	extractor *extract.Extractor // nil until it is needed
}

// attributes returns those for single labels that the model weighs at each
// token from start to end: those of its plan, and any given.
func (l *attributeLister) attributes(start, end int) ([][]corpus.Attribute, error) {
	attributes := make([][]corpus.Attribute, end-start)
	if l.plan != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		program := extract.ProgramOf(l.plan)
		if l.extractor == nil {
			l.extractor = program.NewExtractor()
			l.extractor.Begin(l.input.Window)
		}
		singles := slices.DeleteFunc(slices.Clone(program.Rules), func(r *extract.Rule) bool { return r.Pair })
		err := eachAttribute(l.extractor, singles, start, end, func(t int, name []byte, value float32) {
			attributes[t] = append(attributes[t], corpus.Attribute{Name: string(name), Value: float64(value)})
		})
		if err != nil {
			return nil, err
		}
	}
	if l.input.Attributes != nil {
		for t, given := range l.input.Attributes[start:end] {
			attributes[t] = append(attributes[t], given...)
		}
	}
	return attributes, nil
}

// eachAttribute visits what the rules make at each token t of the sentence from
// start to end. The name holds only during the visit.
func eachAttribute(extractor *extract.Extractor, rules []*extract.Rule, start, end int, visit func(t int, name []byte, value float32)) error {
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
