package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// A pairing is a layer of a model, and the gold column that it is scored against.
type pairing struct {
	layer  *gold.Layer
	column *gold.Column
	// lenders are other layers, by the types of the column that only they have.
	lenders map[string]*stage.Stage
}

// pair returns the layers that can be scored on the sentences, the one to report first.
func pair(p *pipeline.Pipeline, sentences []*corpus.Sentence, o Options) ([]*pairing, error) {
	layers, column := slices.Clone(p.Layers), o.Label
	if o.Raw && o.Label == "" {
		layers = slices.Clone(p.WithMorphology().Layers)
	}
	if stage.Giving(o.Label, p.Stages) != nil {
		layers = []string{o.Label}
		if _, err := sentences[0].FindColumn(column); err != nil {
			column = ""
		}
	}
	columns, hasChoice := []string{column}, len(layers) > 1
	if column == "" {
		columns = columnsFor(p, layers, sentences, o.Label != "")
	}
	for _, s := range p.Stages {
		if hasChoice && s.MarksSpans() {
			extract.Keep(&layers, s.Layers[0])
		}
	}
	pairings, err := bestPairings(p, layers, sentences, columns)
	if len(pairings) == 0 && err != nil {
		return nil, err
	}
	pairings = slices.DeleteFunc(pairings, func(q *pairing) bool { return hasChoice && q.layer.Fit < 0.5 })
	if len(pairings) == 0 {
		return nil, doc.ErrorAt(sentences[0], advice.Errorf("its labels are like none of the layers %s; choose one with %v", strings.Join(p.Layers, ", "), advice.EvalLabel))
	}
	usual, _ := sentences[0].FindColumn("")
	if i := slices.IndexFunc(pairings, func(q *pairing) bool { return q.column.Label == usual }); i > 0 {
		pairings = slices.Concat(pairings[i:i+1], pairings[:i], pairings[i+1:])
	}
	if pairings[0].column.Stray != nil && !o.AllowStrays {
		return nil, pairings[0].column.Stray
	}
	return slices.DeleteFunc(pairings, func(q *pairing) bool { return q.column.Stray != nil && !o.AllowStrays }), nil
}

// columnsFor lists where the layers' labels may be: in the columns that they were
// trained on, or in those of their names. These names come from other files, so in a
// file that has none they stand for the default column.
func columnsFor(p *pipeline.Pipeline, layers []string, sentences []*corpus.Sentence, isAskedFor bool) (columns []string) {
	for _, layer := range layers {
		s := stage.Giving(layer, p.Stages)
		trained := s.Columns[slices.Index(s.Layers, layer)]
		if s.Ranks {
			if isAskedFor || gold.IsFilled(sentences, layer) {
				columns = append(columns, layer)
			}
			continue
		}
		found := slices.DeleteFunc([]string{trained, layer}, func(name string) bool {
			_, err := sentences[0].FindColumn(name)
			return err != nil
		})
		if _, err := sentences[0].ColumnOrLast(trained); len(found) == 0 && err == nil {
			trained = ""
		}
		if len(found) == 0 {
			found = []string{trained}
		}
		columns = append(columns, found...)
	}
	return columns
}

// bestPairings gives each column its layer, and of several columns for one layer
// keeps the closest. It also returns the first error in reading one.
func bestPairings(p *pipeline.Pipeline, layers []string, sentences []*corpus.Sentence, columns []string) (pairings []*pairing, firstErr error) {
	read := map[corpus.ColumnID]bool{}
	for _, name := range columns {
		id, err := sentences[0].FindColumn(name)
		if err == nil && read[id] {
			continue
		}
		column, err := gold.Read(sentences, name)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		read[id] = true
		q := &pairing{layer: column.Layer(p, layers), column: column}
		if q.layer == nil {
			continue
		}
		q.findLenders(p)
		rival := slices.IndexFunc(pairings, func(other *pairing) bool { return other.layer.Name == q.layer.Name })
		if rival < 0 {
			pairings = append(pairings, q)
		} else if q.layer.Fit > pairings[rival].layer.Fit {
			pairings[rival] = q
		}
	}
	return pairings, firstErr
}

// findLenders is for a file that has in one column what the model has in several
// layers, such as names and dates.
func (q *pairing) findLenders(p *pipeline.Pipeline) {
	q.lenders = map[string]*stage.Stage{}
	for _, s := range slices.Backward(p.Stages) {
		for _, typ := range p.TypesOf(s) {
			if q.layer.Stage.MarksSpans() && q.column.HasType(typ) && !slices.Contains(p.TypesOf(q.layer.Stage), typ) {
				q.lenders[typ] = s
			}
		}
	}
}

// layers returns those that predict the column.
func (q *pairing) layers() []string {
	layers := []string{q.layer.Name}
	for _, typ := range slices.Sorted(maps.Keys(q.lenders)) {
		extract.Keep(&layers, q.lenders[typ].Layers[0])
	}
	return layers
}

// predict returns the layer's labels for a sentence, with the lenders' spans where it has none.
func (q *pairing) predict(labelsIn func(layer string) []string) []string {
	labels := labelsIn(q.layer.Name)
	if len(q.lenders) == 0 {
		return labels
	}
	spans := corpus.AppendSpans(nil, labels)
	for _, layer := range q.layers()[1:] {
		for _, span := range corpus.AppendSpans(nil, labelsIn(layer)) {
			overlaps := func(other corpus.Span) bool { return other.Start < span.End && span.Start < other.End }
			if q.lenders[span.Type] != nil && !slices.ContainsFunc(spans, overlaps) {
				spans = append(spans, span)
			}
		}
	}
	slices.SortFunc(spans, func(a, b corpus.Span) int { return a.Start - b.Start })
	return q.layer.Stage.Scored.LabelsForSpans(spans, len(labels))
}

// unknownLabels lists the gold labels that no layer of the pairing can give.
func (q *pairing) unknownLabels(ignored []string) []string {
	unknown := map[string]bool{}
	for _, labels := range q.column.Labels {
		for _, label := range labels {
			_, typ := corpus.SplitLabel(label)
			if !q.layer.Knows(label) && q.lenders[typ] == nil && !slices.Contains(ignored, label) && !slices.Contains(ignored, typ) {
				unknown[label] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unknown))
}

// reconcile rewrites the gold labels of sentence i or the model's, without changing
// any span, so that they can be compared word by word.
func (q *pairing) reconcile(i int, predicted []string) (want, got []string) {
	want, model, theirs := q.column.Labels[i], q.layer.Stage, q.column.Scheme
	switch {
	case model.Scheme == corpus.None || theirs == corpus.None:
		return want, predicted
	case model.Scheme == theirs:
	case model.Scheme == corpus.IO:
		predicted = theirs.Convert(predicted)
	default:
		want = model.Scheme.Convert(want)
	}
	if model.Spelling != q.column.Spelling || model.Origin != "" {
		return gold.Respell(want, model.Spelling), gold.Respell(predicted, model.Spelling)
	}
	return want, predicted
}
