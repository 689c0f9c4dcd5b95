package train

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// MaxSpanShare is the share of a word's uses in spans up to which it is taken to be in none.
const MaxSpanShare = 0.002

// leastCount returns how often a word must have a label for that to be a candidate. It grows
// slowly, so that a very frequent word keeps a rare sense, as "can" does the noun.
func leastCount(uses float64) float64 { return math.Sqrt(uses) / 10 }

// A tally counts the labels of one word. A token that may have several gives each a part of its one count.
type tally struct {
	uses   int
	labels map[int]float64
}

// countCandidates finds the labels that frequent words can take. A model that is
// adapted keeps its own, and they gain the labels that the sentences have.
func (tr *crfTrainer) countCandidates(ctx context.Context, sentences corpora.Sentences) (labeller.Candidates, error) {
	least := tr.settings().Candidates
	if least == 0 {
		return nil, nil
	}
	tallies, normalise := map[string]*tally{}, extract.ProgramOf(tr.model.Plan).Normalise
	for s, err := range sentences {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		labels, err := tr.reader.read(s)
		if err != nil {
			return nil, doc.ErrorAt(s, err)
		}
		for t, allowed := range tr.reader.allowedLabels(labels) {
			word := normalise(s.Words()[t])
			if tallies[word] == nil {
				tallies[strings.Clone(word)] = &tally{labels: map[int]float64{}}
			}
			tallies[word].add(allowed)
		}
	}
	candidates, inherits := labeller.Candidates{}, tr.base != nil
	if inherits {
		candidates = weightsOf(tr.base).Candidates()
	}
	for word, t := range tallies {
		labels, old := t.candidates(tr.model.Labels.Spans), candidates[word]
		switch {
		case labels == nil && t.uses > 0:
			delete(candidates, word)
		case old != nil:
			candidates[word] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old, labels))))
		case t.uses >= least && !inherits:
			candidates[word] = labels
		}
	}
	return candidates, nil
}

func (t *tally) add(allowed []int) {
	t.uses += min(len(allowed), 1)
	for _, y := range allowed {
		t.labels[y] += 1 / float64(len(allowed))
	}
}

// candidates returns nil for any. A word that can be in a span can be in any place of any.
func (t *tally) candidates(spans *stage.SpanLabels) (labels []int) {
	uses := float64(t.uses)
	if spans != nil {
		if spans.Outside != crf.None && t.uses > 0 && t.labels[spans.Outside] >= (1-MaxSpanShare)*uses {
			return []int{spans.Outside}
		}
		return nil
	}
	for _, y := range slices.Sorted(maps.Keys(t.labels)) {
		if t.labels[y] >= leastCount(uses) {
			labels = append(labels, y)
		}
	}
	return labels
}
