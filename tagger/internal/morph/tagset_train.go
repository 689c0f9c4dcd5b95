package morph

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/vec"
)

// A FeatsExample is a sentence with each word's part of speech, bundle and attributes.
type FeatsExample struct {
	UPOS, Feats []string
	Attributes  [][]crf.Attribute
	Weight      float32
}

// These limits keep the weights of agreement to 40 MB.
const maxTags, maxFeatures = 100, 1000

// TrainTagset learns from examples whose attributes are numbered from 0. It
// also returns the attributes' weights, as a model with a label for each feature.
func TrainTagset(ctx context.Context, examples []FeatsExample, attributes int, o Options) (*Tagset, *crf.Model, error) {
	const passes, rate, l1, l2 = 7, 0.4, 4, 1
	s := tagsetOf(examples)
	if len(s.tags) > maxTags || len(s.Features) > maxFeatures {
		return nil, nil, fmt.Errorf("there are %d parts of speech and %d single features, and the most are %d and %d; are upos and feats the right columns?",
			len(s.tags), len(s.Features), maxTags, maxFeatures)
	}
	kept := pruneAttributes(examples, attributes, maxWeights/len(s.Features))
	learner := newFTRL(s.size()+len(kept)*len(s.Features), rate, l1, l2)
	t := s.newTrainer(learner.weights, learner.step)
	if err := o.runPasses(ctx, passes, len(examples), func(i int) float64 { return t.learn(&examples[i]) }); err != nil {
		return nil, nil, err
	}
	s.weights = slices.Clone(s.weights)
	model, err := crf.NewModel(len(s.Features), nil, func(yield func(crf.Weight) bool) {
		for i, value := range learner.weights[s.size():] {
			if value != 0 && !yield(crf.Weight{Attribute: kept[i/len(s.Features)], Previous: crf.None, Label: i % len(s.Features), Value: value}) {
				return
			}
		}
	})
	return s, model, err
}

// maxWeights keeps the learner to 240 MB.
const maxWeights = 20_000_000

// pruneAttributes drops from the examples the attributes that occur once, and further
// rare ones past a limit. It numbers the rest anew, and returns their old numbers.
func pruneAttributes(examples []FeatsExample, attributes, limit int) (kept []int) {
	counts := make([]int, attributes)
	for _, x := range examples {
		for _, a := range slices.Concat(x.Attributes...) {
			counts[a.ID]++
		}
	}
	least := 2
	if attributes > limit {
		least = max(least, 1+slices.Sorted(slices.Values(counts))[attributes-limit-1])
	}
	numbers := make([]int32, attributes)
	for a, count := range counts {
		if count >= least {
			numbers[a] = int32(len(kept))
			kept = append(kept, a)
		}
	}
	for _, x := range examples {
		for t, list := range x.Attributes {
			list = slices.DeleteFunc(list, func(a crf.Attribute) bool { return counts[a.ID] < least })
			for i, a := range list {
				list[i].ID = numbers[a.ID]
			}
			x.Attributes[t] = list
		}
	}
	return kept
}

func tagsetOf(examples []FeatsExample) *Tagset {
	seen := map[string]map[string]bool{}
	for _, x := range examples {
		for t, upos := range x.UPOS {
			if seen[upos] == nil {
				seen[upos] = map[string]bool{}
			}
			seen[upos][x.Feats[t]] = true
		}
	}
	names := slices.Sorted(maps.Keys(seen))
	var bundles [][]string
	for _, name := range names {
		bundles = append(bundles, slices.Sorted(maps.Keys(seen[name])))
	}
	return newTagset(names, bundles)
}

// A tagsetTrainer follows the gradient of the likelihood among the shortlisted bundles.
type tagsetTrainer struct {
	*Chain
	weights  []float32 // the tag set's, and then a row for each attribute
	step     func(i int, gradient float32)
	features []float32 // the scores, by word
	gold     []int     // by word, the slot in its shortlist
}

func (s *Tagset) newTrainer(weights []float32, step func(i int, gradient float32)) *tagsetTrainer {
	s.weights = weights[:s.size()]
	chain := s.NewChain()
	chain.pairScores = s.sumPairs // as the weights keep changing
	return &tagsetTrainer{Chain: chain, weights: weights, step: step}
}

func (t *tagsetTrainer) rowAt(attribute int32) int {
	return t.set.size() + int(attribute)*len(t.set.Features)
}

// learn returns a sentence's loss, and steps along its gradient.
func (t *tagsetTrainer) learn(x *FeatsExample) float64 {
	t.fill(x)
	lattice := t.Lattice()
	loss := lattice.LogZ() - lattice.Score(t.gold)
	for i := range t.words {
		t.learnWord(i, x.Attributes[i], x.Weight)
		if i > 0 {
			t.learnPairs(i, x.Weight)
		}
	}
	return float64(x.Weight) * loss
}

// fill shortlists the bundles as tagging does, but always with the gold one.
func (t *tagsetTrainer) fill(x *FeatsExample) {
	s, stride := t.set, len(t.set.Features)
	t.features, t.gold = vec.Resize(t.features, len(x.UPOS)*stride), t.gold[:0]
	t.words = vec.Resize(t.words, len(x.UPOS))
	clear(t.features)
	clear(t.words)
	for i, upos := range x.UPOS {
		w, features := &t.words[i], t.features[i*stride:][:stride]
		for _, attribute := range x.Attributes[i] {
			vec.Axpy(features, attribute.Value, t.weights[t.rowAt(attribute.ID):][:stride])
		}
		t.fillShortlist(w, s.byName[upos], features)
		tag := s.tags[w.tag]
		gold := tag.start + slices.IndexFunc(s.bundles[tag.start:tag.end], func(b bundle) bool { return b.name == x.Feats[i] })
		slot := slices.Index(w.bundles[:w.n], int32(gold))
		if slot < 0 {
			slot = min(w.n, maxCandidates-1)
			w.bundles[slot], w.scores[slot], w.n = int32(gold), s.score(gold, features), slot+1
		}
		t.gold = append(t.gold, slot)
	}
}

func (t *tagsetTrainer) learnWord(i int, attributes []crf.Attribute, weight float32) {
	w, gradients := &t.words[i], t.row
	clear(gradients)
	for slot, bundle := range w.bundles[:w.n] {
		gradient := t.lattice.Marginal(i, slot) - float64(indicator(slot == t.gold[i]))
		if math.Abs(gradient) < negligible {
			continue
		}
		t.step(int(bundle), weight*float32(gradient))
		for _, f := range t.set.bundles[bundle].features {
			gradients[f] += float32(gradient)
		}
	}
	for f, gradient := range gradients {
		if math.Abs(float64(gradient)) < negligible {
			continue
		}
		for _, attribute := range attributes {
			t.step(t.rowAt(attribute.ID)+f, weight*gradient*attribute.Value)
		}
	}
}

func (t *tagsetTrainer) learnPairs(i int, weight float32) {
	s, previous, w, gradients := t.set, &t.words[i-1], &t.words[i], t.row
	for a, bundle := range previous.bundles[:previous.n] {
		clear(gradients)
		for b, next := range w.bundles[:w.n] {
			gradient := t.lattice.PairMarginal(i, a, b) - float64(indicator(a == t.gold[i-1] && b == t.gold[i]))
			for _, f := range s.bundles[next].features {
				gradients[f] += float32(gradient)
			}
		}
		for f, gradient := range gradients {
			if math.Abs(float64(gradient)) < negligible {
				continue
			}
			for _, before := range s.bundles[bundle].features {
				t.step(s.pairAt(before)+f, weight*gradient)
				if int(before) == f {
					t.step(s.agreementAt(previous.tag, w.tag)+f, weight*gradient)
				}
			}
		}
	}
}
