package morph

import (
	"slices"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Tagset has the bundles of features, such as "Case=Dat|Number=Plur", that go
// with each part of speech. It is safe for concurrent use.
//
// Templates score single features, of which a language has under a hundred, and
// a bundle's score at a word is its own bias plus its features' scores. Each word
// keeps its best few bundles. A chain over those has weights for neighbours that
// share a feature, by their parts of speech, and for any two of their features.
type Tagset struct {
	Features []string

	bundles []bundle // by part of speech
	tags    []tag
	byName  map[string]int
	// The weights are the biases, the pairs of features, and the agreements.
	weights []float32
	// pairSums has a row for each bundle, with the sum of its features' rows of pairs.
	pairSums func() []float32
	// incidence says, for each part of speech, which features its bundles have.
	incidence func() []incidence
}

// An incidence has a row for each of some features and a column for each of some
// bundles, with 1 where the bundle has the feature. One product scores them all.
type incidence struct {
	features []int32
	vec.Matrix
}

type bundle struct {
	name     string
	features []int32 // in order
}

// sum adds up the scores of its features.
func (b *bundle) sum(scores []float32) (sum float32) {
	for _, f := range b.features {
		sum += scores[f]
	}
	return sum
}

// A tag is a part of speech, and the range of its bundles.
type tag struct {
	name       string
	start, end int
}

// newTagset takes the sorted bundles of each part of speech.
func newTagset(names []string, bundles [][]string) *Tagset {
	s := &Tagset{byName: map[string]int{}}
	for _, name := range slices.Concat(bundles...) {
		s.Features = append(s.Features, strings.Split(name, "|")...)
	}
	slices.Sort(s.Features)
	s.Features = slices.Clip(slices.Compact(s.Features))
	for i, name := range names {
		s.byName[name] = i
		s.tags = append(s.tags, tag{name, len(s.bundles), len(s.bundles) + len(bundles[i])})
		for _, name := range bundles[i] {
			b := bundle{name: name}
			for feature := range strings.SplitSeq(name, "|") {
				number, _ := slices.BinarySearch(s.Features, feature)
				b.features = append(b.features, int32(number))
			}
			slices.Sort(b.features)
			s.bundles = append(s.bundles, b)
		}
	}
	s.pairSums = sync.OnceValue(func() []float32 {
		rows := make([]float32, len(s.bundles)*len(s.Features))
		for b := range s.bundles {
			s.sumPairs(rows[b*len(s.Features):][:len(s.Features)], int32(b))
		}
		return rows
	})
	s.incidence = sync.OnceValue(func() (all []incidence) {
		for _, t := range s.tags {
			all = append(all, incidenceOf(s.bundles[t.start:t.end]))
		}
		return all
	})
	return s
}

func incidenceOf(bundles []bundle) incidence {
	var features []int32
	for _, b := range bundles {
		features = append(features, b.features...)
	}
	slices.Sort(features)
	features = slices.Compact(features)
	m := vec.NewMatrix(len(features), len(bundles))
	for column, b := range bundles {
		for _, f := range b.features {
			m.Row(slices.Index(features, f))[column]++
		}
	}
	return incidence{features, m}
}

// sumPairs sets a row to the score of each feature in the word after a bundle, agreement apart.
func (s *Tagset) sumPairs(row []float32, bundle int32) {
	clear(row)
	for _, f := range s.bundles[bundle].features {
		vec.Axpy(row, 1, s.weights[s.pairAt(f):][:len(row)])
	}
}

func (s *Tagset) score(bundle int, features []float32) float32 {
	score := s.weights[bundle]
	for _, f := range s.bundles[bundle].features {
		score += features[f]
	}
	return score
}

func (s *Tagset) pairAt(previous int32) int { return len(s.bundles) + int(previous)*len(s.Features) }

func (s *Tagset) agreementAt(previousTag, tag int) int {
	return len(s.bundles) + (len(s.Features)+previousTag*len(s.tags)+tag)*len(s.Features)
}

func (s *Tagset) size() int { return s.agreementAt(len(s.tags), 0) }

// Bundles lists the different bundles in the order of the alphabet.
func (s *Tagset) Bundles() (names []string) {
	for _, b := range s.bundles {
		names = append(names, b.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Encode writes the tag set.
func (s *Tagset) Encode(w *container.Writer) {
	w.Int(len(s.tags))
	for _, t := range s.tags {
		w.Text(t.name)
		w.Int(t.end - t.start)
		for _, b := range s.bundles[t.start:t.end] {
			w.Text(b.name)
		}
	}
	w.Float32s(s.weights)
}

// DecodeTagset reads what Encode wrote, and keeps r's memory. On a fault it fails r.
func DecodeTagset(r *container.Reader) *Tagset {
	names := make([]string, r.Count(2))
	bundles := make([][]string, len(names))
	for i := range names {
		names[i] = r.Text()
		for range r.Count(1) {
			bundles[i] = append(bundles[i], r.TextInPlace())
		}
	}
	s := newTagset(names, bundles)
	s.weights = r.Float32s()
	if len(s.weights) != s.size() || slices.ContainsFunc(bundles, func(list []string) bool { return len(list) == 0 }) {
		r.Failf("its bundles and its weights disagree")
	}
	return s
}
