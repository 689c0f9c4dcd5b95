package stage

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/doc"
)

// A CRF chooses the best sequence of a fixed set of labels.
type CRF struct{ Linear }

// NewCRF returns the stage of a CRF.
func NewCRF(d Description, m Linear) *Stage {
	c := m.contents()
	for layer := range d.Layers {
		c.Labels = append(c.Labels, m.Labels.WithTypes(m.Labels.distinct(layer), d.Patterns))
	}
	if spans := m.Labels.Spans; spans != nil {
		c.Types, c.TakesRules = slices.Clone(spans.Types), takesRules(&d, m.Labels)
		for _, typ := range d.Patterns {
			extract.Keep(&c.Types, typ)
		}
	}
	return &Stage{d, c, &CRF{m}}
}

func takesRules(d *Description, labels *LabelSet) bool {
	return labels.Spans != nil && labels.Spans.Outside != crf.None && !d.Attributes
}

// NewWorker implements [Model].
func (m *CRF) NewWorker(s *Stage) Worker {
	w := &crfWorker{scorer: m.newScorer(s), labels: m.Labels}
	if m.Plan != nil && m.Labels.Spans != nil {
		program := extract.ProgramOf(m.Plan)
		w.agreement, w.repeats = program.Agreement, program.Repeats
	}
	return w
}

type crfWorker struct {
	scorer
	labels             *LabelSet
	agreement, repeats float32 // as in features.Settings

	path            []int      // by token of the document
	spans, oldSpans []doc.Span // in order
	votes           typeVotes
	voteBiases      []tokenBias // in order
}

func (w *crfWorker) Run(d *doc.Doc, o Options) error {
	if err := w.begin(d, o); err != nil {
		return err
	}
	if err := w.labelDocument(); err != nil {
		return err
	}
	for i, name := range w.stage.Layers {
		layer := d.AddLayer(name)
		for start, end := range d.Sentences() {
			labels := w.labels.AppendOuter(layer.Labels[start:start], i, w.path[start:end])
			if len(d.Matches) > 0 {
				w.labels.overlay(labels, w.ruleSpans(start, end))
			}
		}
		layer.Spans = w.appendSpans(layer.Spans)
	}
	return nil
}

// labelDocument sets the path and the spans.
func (w *crfWorker) labelDocument() error {
	w.path = vec.Resize(w.path, w.doc.Len())
	w.spans, w.voteBiases = w.spans[:0], w.voteBiases[:0]
	w.votes.reset()
	for start, end := range w.doc.Sentences() {
		if err := w.labelSentence(start, end, w.mentionsVote()); err != nil {
			return err
		}
	}
	return w.lookAgain()
}

// labelSentence sets a sentence's part of the path, and appends its spans.
func (w *crfWorker) labelSentence(start, end int, mentionsVote bool) error {
	if err := w.fill(w.lattice, start, end); err != nil {
		return err
	}
	path, err := bestPath(w.lattice, w.path[start:end:end], w.options.Posterior)
	if err != nil || w.labels.Spans == nil {
		return w.doc.ErrorAt(start, err)
	}
	earlier := len(w.spans)
	w.spans = w.labels.Spans.appendMarked(w.spans, w.lattice, path, w.options.Confidence)
	for i := earlier; mentionsVote && i < len(w.spans); i++ {
		w.vote(path, start, w.spans[i].Span)
	}
	if recall := w.options.Recall; recall != nil {
		w.spans = append(w.spans[:earlier], recall.widen(w.spans[earlier:], w.stage, w.labels.Spans, w.lattice)...)
	}
	for i := earlier; i < len(w.spans); i++ {
		w.spans[i].Start += start
		w.spans[i].End += start
	}
	return nil
}

func bestPath(lattice *crf.Lattice, path []int, posterior bool) ([]int, error) {
	if posterior {
		return lattice.Posterior(path)
	}
	return lattice.Best(path)
}

// fill puts in a lattice all that bears on one sentence.
func (w *crfWorker) fill(lattice *crf.Lattice, start, end int) error {
	if err := w.score(lattice, start, end); err != nil {
		return err
	}
	scores, stride := lattice.Scores()
	for _, b := range doc.Within(w.voteBiases, start, end) {
		scores[(b.token-start)*stride+b.label] += b.bias
	}
	if w.stage.TakesRules {
		w.constrain(lattice, start, end)
	}
	return nil
}

// constrain has a sentence labelled around what the rules have settled, and around
// the spans of the layer that the stage avoids.
func (w *crfWorker) constrain(lattice *crf.Lattice, start, end int) {
	exclude := func(span doc.Span) {
		for t := span.Start; t < span.End; t++ {
			lattice.Allow(t-start, w.labels.Spans.Outside)
		}
	}
	for _, m := range doc.Within(w.doc.Matches, start, end) {
		if w.stage.GivesAny(m.Layer, m.Avoids) || m.Layer == w.stage.Avoids || len(w.stage.Patterns) > 0 {
			exclude(m.Span)
		}
	}
	if avoided := w.doc.Layer(w.stage.Avoids); avoided != nil {
		for _, span := range doc.Within(avoided.Spans, start, end) {
			exclude(span)
		}
	}
}

// ruleSpans returns the spans that rules give the stage in a sentence, counted from its start.
func (w *crfWorker) ruleSpans(start, end int) (spans []corpus.Span) {
	for _, m := range doc.Within(w.doc.Matches, start, end) {
		if w.stage.GivesAny(m.Layer) {
			spans = append(spans, corpus.Span{Type: m.Type, Start: m.Start - start, End: m.End - start})
		}
	}
	return spans
}

// appendSpans appends the model's spans and those of its rules, in order.
func (w *crfWorker) appendSpans(dst []doc.Span) []doc.Span {
	dst = append(dst, w.spans...)
	for _, m := range w.doc.Matches {
		if w.options.Confidence {
			m.Confidence = 1
		}
		if w.stage.GivesAny(m.Layer) {
			dst = append(dst, m.Span)
		}
	}
	if len(dst) > len(w.spans) {
		slices.SortFunc(dst, func(a, b doc.Span) int { return a.Start - b.Start })
	}
	return dst
}

func (w *crfWorker) Analyse(d *doc.Doc, o Options, layer int) (analyses []*Analysis, err error) {
	err = w.begin(d, o)
	if err == nil && w.mentionsVote() { // the mentions vote by their labels
		err = w.labelDocument()
	}
	if err != nil {
		return nil, err
	}
	witness, labels := w.newWitness(), w.labels.WithTypes(slices.Clip(w.stage.Labels[layer]), o.RuleTypes)
	for start, end := range d.Sentences() {
		lattice := w.model.Weights.Chain.NewLattice()
		if err := w.fill(lattice, start, end); err != nil {
			return nil, err
		}
		a := &Analysis{
			Stage: w.stage, Labels: labels, layer: layer, posterior: o.Posterior,
			lattice: lattice, alphabet: fixedLabels{w.labels, layer}, witness: witness, start: start, userTypes: o.RuleTypes,
		}
		a.setRuleSpans(w.ruleSpans(start, end))
		analyses = append(analyses, a)
	}
	return analyses, nil
}
