package train

import (
	"iter"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A prior is the weights that adapting pulls towards. For the base's labels they
// are its own. A new type of span starts as a mixture of what the base takes its
// words for, so that it knows where names begin and end, and scores on the same
// scale as the others.
type prior struct {
	stage   *stage.Stage
	labels  *stage.LabelSet
	targets [][]mixTarget // by label of the base
	// These have only the attributes of the new sentences.
	base, start *crf.Model
}

// A mixTarget is a new label that takes a share of an old one's weights.
type mixTarget struct {
	label int
	share float32
}

func (tr *crfTrainer) newPrior() (p *prior, err error) {
	base, names := tr.base, tr.builder.Dictionary.Names()
	p = &prior{stage: base, labels: base.Scored, targets: make([][]mixTarget, len(base.Scored.Inner))}
	p.base, err = p.model(p.weights(names, 0))
	if err != nil {
		return nil, err
	}
	p.labels = tr.model.Labels
	if base.Scored.Spans != nil && len(tr.description.Adapted.Added) > 0 {
		counts, err := tr.countConfusions(p.base)
		if err != nil {
			return nil, err
		}
		p.mix(counts)
	}
	p.start, err = p.model(p.weights(names, 0))
	return p, err
}

// countConfusions counts, for each type of span, the words that the base gives each
// of its own types, or none: counts[type][1 + the base's type].
func (tr *crfTrainer) countConfusions(base *crf.Model) ([][]int, error) {
	const enough = 5000
	spans, step := tr.model.Labels.Spans, 1+tr.description.Sentences/enough
	counts := make([][]int, len(spans.Types))
	for typ := range counts {
		counts[typ] = make([]int, 1+len(tr.base.Scored.Spans.Types))
	}
	some, err := tr.holdOut(func(i int) bool { return i < tr.description.Sentences && i%step == 0 })
	if err != nil {
		return nil, err
	}
	for i, path := range base.Predict(some.data) {
		for t, labels := range tr.reader.allowedLabels(some.gold[i])[:len(path)] {
			if len(labels) == 1 && spans.Roles[labels[0]].Type != stage.NoType {
				counts[spans.Roles[labels[0]].Type][1+spans.Roles[path[t]].Type]++
			}
		}
	}
	return counts, nil
}

// mix gives each new label the old ones that play its part in a span, in
// proportion to the counts. Small shares would only make the model larger.
func (p *prior) mix(counts [][]int) {
	const least = 0.25 // of the greatest share
	spans := p.labels.Spans
	for y := len(p.targets); y < len(spans.Roles); y++ {
		label := spans.Roles[y]
		if label.Type == stage.NoType {
			continue
		}
		parents := append([]int{spans.Outside}, label.Retyped[:len(p.stage.Scored.Spans.Types)]...)
		shares, total := slices.Clone(counts[label.Type]), 0
		for i, parent := range parents {
			if parent == crf.None || parent >= len(p.targets) || float64(shares[i]) < least*float64(slices.Max(shares)) {
				shares[i] = 0
			}
			total += shares[i]
		}
		for i, parent := range parents {
			if shares[i] > 0 {
				p.targets[parent] = append(p.targets[parent], mixTarget{y, float32(shares[i]) / float32(total)})
			}
		}
	}
}

// model returns a model with the prior's transitions, and these other weights.
func (p *prior) model(weights iter.Seq[crf.Weight]) (*crf.Model, error) {
	return p.join(slices.Values(p.extend(slices.Collect(weightsOf(p.stage).Chain.WeightsOf(crf.None)))), weights)
}

// join returns a model of the prior's labels with two runs of weights.
func (p *prior) join(first, rest iter.Seq[crf.Weight]) (*crf.Model, error) {
	return crf.NewModel(len(p.labels.Inner), p.labels.Constraint(), func(yield func(crf.Weight) bool) {
		for _, weights := range []iter.Seq[crf.Weight]{first, rest} {
			for w := range weights {
				if !yield(w) {
					return
				}
			}
		}
	})
}

// weights yields those of some attributes, which it numbers from first on.
func (p *prior) weights(names iter.Seq[string], first int) iter.Seq[crf.Weight] {
	return func(yield func(crf.Weight) bool) {
		var weights []crf.Weight
		id := first
		for name := range names {
			weights = p.extend(slices.AppendSeq(weights[:0], weightsOf(p.stage).WeightsOf(name)))
			for _, w := range weights {
				w.Attribute = id
				if !yield(w) {
					return
				}
			}
			id++
		}
	}
}

// extend adds to the base's weights of one attribute those of the new labels that share them.
func (p *prior) extend(weights []crf.Weight) []crf.Weight {
	inherited := len(weights)
	add := func(w crf.Weight, previous, label mixTarget) {
		w.Previous, w.Label, w.Value = previous.label, label.label, w.Value*previous.share*label.share
		i := slices.IndexFunc(weights[inherited:], func(other crf.Weight) bool { return other.Previous == w.Previous && other.Label == w.Label })
		if i < 0 {
			weights = append(weights, w)
		} else {
			weights[inherited+i].Value += w.Value
		}
	}
	for _, w := range weights[:inherited] {
		for _, label := range p.targets[w.Label] {
			add(w, mixTarget{w.Previous, 1}, label)
		}
		if w.Previous == crf.None {
			continue
		}
		for _, previous := range p.targets[w.Previous] {
			add(w, previous, mixTarget{w.Label, 1})
			for _, label := range p.targets[w.Label] {
				add(w, previous, label)
			}
		}
	}
	return weights
}

// compileWithBase compiles a model that was learnt on the dictionary's attributes, with
// the prior's weights for all the base's others.
func (p *prior) compileWithBase(spec labeller.Spec, dictionary *extract.Dictionary, learnt *crf.Model) (*labeller.Model, error) {
	all := new(extract.Dictionary)
	for name := range dictionary.Names() {
		all.Add(name)
	}
	others := func(yield func(string) bool) {
		for name := range weightsOf(p.stage).Names() {
			if all.Add(name) >= dictionary.Len() && !yield(name) {
				return
			}
		}
	}
	m, err := p.join(learnt.Weights(), p.weights(others, dictionary.Len()))
	if err != nil {
		return nil, err
	}
	return labeller.Compile(spec, all, m)
}
