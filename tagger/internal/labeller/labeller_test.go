package labeller

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/container"
	"github.com/chaintag/chaintag/internal/extract"
)

const testLabels = 11

var testTemplates = []string{
	"bias\nlower(word)[-2..2]\nsuffix(word, 2..3) & title(word)\nword[-1] & column(1)[1]\npair: title(word)\nlisted(word)[1]\ncasing(word) & word\nnumber(column(1))[-1]",
	"bias\ncolumn(1)[-6..1]\ncolumn(1)[0] & column(1)[-2..2]\ncolumn(1)[2] & column(1)[3]\ntitle(word)[-2]\ntitle(word)[-1..0] & title(word)[0..1]\ntitle(word)[1] & title(word)[2]",
	"elsewhere(word)[-1..0]\nsuffix(leader(word), 1)[0..1]\ntitle(follower(word))\nfollower(word)[0] & word[1]\ncasing(leader(word))",
	"U:%x[-1,0]/%x[0,0]\nU:%x[0,0]/%x[1,0]\nU:%x[1,0]%x[2,0]\nU2:%x[2,0]/%x[0,0]\nU3:%x[2,0]",
	"U:%x[-1,0]\nU:%x[0,0]\nUa:%x[-3,0]/%x[0,1]!\nB\nBb:%x[1,1]",
	"set candidates = 1\nbias\nlower(word)[-2..2]\nword[-1] & column(1)[1]\nword[0] & word[-3..3]\nlisted(word)[1]\ntitle(word)[-1] & title(word)[0]",
	"u:%X[@2,0]/%x[@-9,1]\n*c:%t[7,0,\"\\d\"]",
}

// A reference scores sentences in the plainest way: it spells each attribute,
// and looks up its weights by name.
type reference struct {
	plan       *features.Plan
	dictionary extract.Dictionary
	weights    []crf.Weight
	candidates Candidates
	sentences  [][][]string // by sentence, column and token
}

// newReference gives random weights to most of the attributes of random sentences.
func newReference(t testing.TB, source string) *reference {
	templates, err := features.Parse("test", source)
	require.NoError(t, err)
	r := &reference{candidates: Candidates{}}
	r.plan, err = templates.Compile(features.Environment{Gazetteers: []features.Gazetteer{{Name: "g", Phrases: []string{"A1 b0", "b1"}}}})
	require.NoError(t, err)
	rng := rand.New(rand.NewPCG(1, 0))
	for range 60 {
		columns := randomSentence(rng, r.plan.Columns())
		r.sentences = append(r.sentences, columns)
		singles, pairs, err := r.plan.Attributes(columns, len(columns[0]))
		require.NoError(t, err)
		for _, a := range slices.Concat(singles...) {
			if word, ok := strings.CutPrefix(a.Name, "candidates="); !ok {
				r.addWeights(rng, a.Name, crf.None)
			} else if count := rng.IntN(4); count > 0 {
				r.candidates[word] = slices.Sorted(slices.Values(rng.Perm(testLabels)[:count]))
			}
		}
		for _, a := range slices.Concat(pairs...) {
			r.addWeights(rng, a.Name, rng.IntN(testLabels))
		}
	}
	return r
}

func randomSentence(rng *rand.Rand, names []string) (columns [][]string) {
	n := 1 + rng.IntN(12)
	for _, name := range names {
		column := make([]string, n)
		for i := range column {
			column[i] = fmt.Sprint(rng.IntN(3))
			if name != "1" {
				column[i] = fmt.Sprint([]string{"A", "b", "b/"}[rng.IntN(3)], rng.IntN(1<<rng.IntN(10)))
			}
		}
		columns = append(columns, column)
	}
	return columns
}

// addWeights gives an attribute that is new none, a few or many. They are
// whole numbers, so that the order of a sum does not matter.
func (r *reference) addWeights(rng *rand.Rand, name string, previous int) {
	if r.dictionary.ID(name) >= 0 {
		return
	}
	id, density := r.dictionary.Add(name), rng.Float64()
	for y := range testLabels {
		if rng.Float64() < density {
			r.weights = append(r.weights, crf.Weight{Attribute: id, Previous: previous, Label: y, Value: float32(2*rng.IntN(9) - 9)})
		}
	}
}

func (r *reference) compile(t testing.TB, narrow bool) *Model {
	weights, err := crf.NewModel(testLabels, nil, slices.Values(r.weights))
	require.NoError(t, err)
	spec := Spec{Program: extract.ProgramOf(r.plan), Labels: testLabels, Candidates: r.candidates, Narrow: narrow}
	m, err := Compile(spec, &r.dictionary, weights)
	require.NoError(t, err)
	spec.Fraction = m.Fraction()

	format := container.Format{Kind: "TEST", Name: "test", Version: 3}
	w := format.NewWriter()
	m.Encode(w)
	stored, err := format.NewReader(w.Finish())
	require.NoError(t, err)
	m = Decode(stored, spec)
	require.NoError(t, stored.Close())
	return m
}

func (r *reference) score(columns [][]string, path []int) (sum float64) {
	singles, pairs, _ := r.plan.Attributes(columns, len(path))
	for t, y := range path {
		candidates := r.candidates[columns[0][t]]
		if slices.Contains(candidates, y) {
			sum += crf.CandidateBonus
		}
		if len(candidates) == 1 {
			continue
		}
		for _, a := range singles[t] {
			sum += a.Value * r.weight(a.Name, crf.None, y)
		}
		for _, a := range pairs[t] {
			sum += r.weight(a.Name, path[t-1], y)
		}
	}
	return sum
}

func (r *reference) weight(name string, previous, y int) float64 {
	id := r.dictionary.ID(name)
	if id < 0 {
		return 0
	}
	first, _ := slices.BinarySearchFunc(r.weights, id, func(w crf.Weight, id int) int { return w.Attribute - id })
	for _, w := range r.weights[first:] {
		if w.Attribute != id {
			break
		} else if w.Previous == previous && w.Label == y {
			return float64(w.Value)
		}
	}
	return 0
}

// check compares the scores of random paths, with the sentences in windows of three.
func (r *reference) check(t *testing.T, m *Model) {
	rng, scorer, lattice := rand.New(rand.NewPCG(2, 0)), m.NewScorer(), m.Chain.NewLattice()
	for sentences := range slices.Chunk(r.sentences, 3) {
		in := windowOf(sentences)
		assert.NoError(t, scorer.Begin(in))
		i := 0
		for start, end := range extract.Sentences(in.Ends) {
			assert.NoError(t, scorer.Fill(lattice, start, end))
			path := make([]int, end-start)
			for range 4 {
				for t := range path {
					path[t] = rng.IntN(testLabels)
				}
				assert.Equal(t, r.score(sentences[i], path), lattice.Score(path))
			}
			i++
		}
	}
}

func windowOf(sentences [][][]string) (in Input) {
	for c := range sentences[0] {
		var tokens []string
		in.Ends = nil
		for _, columns := range sentences {
			tokens = append(tokens, columns[c]...)
			in.Ends = append(in.Ends, len(tokens))
		}
		in.Columns = append(in.Columns, new(extract.Column))
		in.Columns[c].Set(tokens)
	}
	return in
}

func TestScoresAreThoseOfTheAttributesSpelledOut(t *testing.T) {
	for _, source := range testTemplates {
		r := newReference(t, source)
		for _, narrow := range []bool{false, true} {
			m := r.compile(t, narrow)
			r.check(t, m)
			r.check(t, m) // now from the cache
		}
	}
}

func TestSentencesOfALongWindowComeInAnyOrder(t *testing.T) {
	for _, source := range testTemplates {
		r := newReference(t, source)
		m, rng := r.compile(t, true), rand.New(rand.NewPCG(3, 0))
		sentences := slices.Repeat(r.sentences, 6)
		in, scorer, lattice := windowOf(sentences), m.NewScorer(), m.Chain.NewLattice()
		require.Greater(t, in.Len()*m.stride, 2*maxStretchCells)
		require.NoError(t, scorer.Begin(in))
		inOrder := slices.Sorted(slices.Values(rng.Perm(len(sentences) / 2)))
		for _, i := range slices.Concat(inOrder, rng.Perm(len(sentences))) {
			path := slices.Repeat([]int{rng.IntN(testLabels)}, len(sentences[i][0]))
			require.NoError(t, scorer.Fill(lattice, in.Ends[i]-len(path), in.Ends[i]))
			require.Equal(t, r.score(sentences[i], path), lattice.Score(path), "sentence %d", i)
		}
	}
}

func TestSmallAttributesAreLeftOut(t *testing.T) {
	var dictionary extract.Dictionary
	small, large := dictionary.Add("word[0]=a"), dictionary.Add("word[0]=b")
	kept := []crf.Weight{{Attribute: large, Previous: crf.None, Label: 0, Value: 0.125}, {Attribute: large, Previous: crf.None, Label: 1, Value: -0.5}}
	all := append([]crf.Weight{{Attribute: small, Previous: crf.None, Label: 1, Value: 0.25}}, kept...)
	weights, err := crf.NewModel(2, nil, slices.Values(all))
	require.NoError(t, err)
	m, err := Compile(Spec{Program: extract.ProgramOf(newReference(t, "word").plan), Labels: 2, MinWeight: 0.5}, &dictionary, weights)
	require.NoError(t, err)
	require.Equal(t, []string{"word[0]=b"}, slices.Collect(m.Names()))
	kept[0].Attribute, kept[1].Attribute = 0, 0
	require.Equal(t, kept, slices.Collect(m.WeightsOf("word[0]=b")))
}

func TestWeightsHaveAsManyBitsAsTheirSumsAllow(t *testing.T) {
	for value, fraction := range map[float32]int{-1: 12, 3: 11, -100: 6, 150: 6, 200: 0} {
		r := newReference(t, "word[-1..1]")
		for i := range r.weights {
			r.weights[i].Value = value
		}
		m := r.compile(t, true)
		require.Equal(t, fraction, m.Fraction(), "three weights of %v", value)
		r.check(t, m)
	}
	require.Zero(t, newReference(t, "pair: word").compile(t, true).Fraction())
}

func TestWeightsComeBackOut(t *testing.T) {
	for _, source := range testTemplates {
		r := newReference(t, source)
		for _, narrow := range []bool{false, true} {
			m, count := r.compile(t, narrow), 0
			for name, w := range m.Weights() {
				if name != "" && !strings.HasPrefix(name, "candidates=") {
					require.Equal(t, r.weight(name, w.Previous, w.Label), float64(w.Value), name)
					count++
				}
			}
			require.Equal(t, len(r.weights), count)
			require.Equal(t, r.candidates, m.Candidates())
		}
	}
}

func TestGoroutinesShareACacheThatIsTooSmall(t *testing.T) {
	r := newReference(t, testTemplates[0])
	m := r.compile(t, true)
	r.check(t, m)
	m.sources[0].cache.start(8, 1)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { r.check(t, m) })
	}
	group.Wait()
}

func TestAScorerLetsGoOfAnOldCache(t *testing.T) {
	r := newReference(t, "word[-1..1]")
	m := r.compile(t, true)
	scorer, lattice := m.NewScorer(), m.Chain.NewLattice()
	score := func(in Input) {
		require.NoError(t, scorer.Begin(in))
		require.NoError(t, scorer.Fill(lattice, 0, in.Len()))
	}
	long, cache := windowOf(r.sentences), &m.sources[0].cache
	score(long)
	cache.slab = nil // the positions outside a sentence live as long as the model
	score(long)      // words are cached when they come again
	old := weak.Make(scorer.entries[0])

	cache.restart()
	cache.slab = nil
	score(windowOf([][][]string{{{"new"}}}))
	runtime.GC()
	assert.Nil(t, old.Value())
	runtime.KeepAlive(scorer)
}

func TestBuilderGivesTrainingTheSameAttributes(t *testing.T) {
	for _, source := range testTemplates {
		r := newReference(t, source)
		b, err := NewBuilder(Spec{Program: extract.ProgramOf(r.plan), Labels: testLabels})
		require.NoError(t, err)
		in := windowOf(r.sentences)
		b.Begin(in)
		for start, end := range extract.Sentences(in.Ends) {
			require.NoError(t, b.Add(start, end, nil, 1))
		}
		require.ElementsMatch(t, slices.Collect(r.dictionary.Names()), slices.Collect(b.Dictionary.Names()))
	}
}
