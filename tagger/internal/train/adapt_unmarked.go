package train

import (
	"cmp"
	"context"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/gold"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// In a file that never marks one of the base's types, O does not deny that type.

// An outside lists the labels that O stands for in a file, itself first. Nil means only that.
type outside []int

// widen lets each token that may be O have any of the labels.
func (o outside) widen(allowed [][]int) [][]int {
	for t, labels := range allowed {
		if o != nil && slices.Contains(labels, o[0]) {
			allowed[t] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(labels, o))))
		}
	}
	return allowed
}

// narrow replaces each of the labels in a path by O.
func (o outside) narrow(path []int) {
	for t, y := range path {
		if slices.Contains(o, y) {
			path[t] = o[0]
		}
	}
}

// findUnmarked settles which types no training file uses, and what O stands for in each file.
func (tr *crfTrainer) findUnmarked(ctx context.Context, sentences corpora.Sentences) error {
	if tr.base.Scored.Spans == nil {
		return nil
	}
	marks, types := gold.Marks{}, tr.base.Scored.Spans.Types
	if err := tr.addMarks(ctx, marks, sentences); err != nil {
		return err
	}
	unused := slices.Clone(types)
	for _, marked := range marks {
		unused = slices.DeleteFunc(unused, func(typ string) bool { return marked[typ] })
	}
	if err := tr.addMarks(ctx, marks, corpora.Valid(corpora.Of(tr.options.Dev))); err != nil {
		return err
	}
	tr.description.Adapted.Unused, tr.unmarked = unused, map[string]outside{}
	for source, marked := range marks {
		isKnown := func(typ string) bool { return marked[typ] && !slices.Contains(unused, typ) }
		tr.unmarked[source] = tr.outsideFor(slices.DeleteFunc(slices.Clone(types), isKnown))
	}
	return nil
}

func (tr *crfTrainer) addMarks(ctx context.Context, marks gold.Marks, sentences corpora.Sentences) error {
	for s, err := range sentences {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		labels, err := s.ColumnOrLast(tr.reader.columns[0])
		if err != nil {
			return doc.ErrorAt(s, err)
		}
		marks.Add(s, labels)
	}
	return nil
}

// outsideFor returns O and the labels of some types.
func (tr *crfTrainer) outsideFor(types []string) outside {
	spans := tr.model.Labels.Spans
	if len(types) == 0 || spans.Outside == crf.None {
		return nil
	}
	labels := outside{spans.Outside}
	for y, role := range spans.Roles {
		if role.Type != stage.NoType && slices.Contains(types, spans.Types[role.Type]) {
			labels = append(labels, y)
		}
	}
	return labels
}
