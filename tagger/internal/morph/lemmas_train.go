package morph

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/features"
	"github.com/chaintag/chaintag/internal/perfect"
)

// A LemmaExample is a word with its lemma.
type LemmaExample struct {
	Word
	Lemma  string
	Weight float32
}

// A LexiconEntry gives the lemma of a form with a part of speech.
type LexiconEntry struct{ Form, UPOS, Lemma string }

// A lemmaTrainer builds a lemmatizer's table.
type lemmaTrainer struct {
	Lemmatizer
	entries     map[uint64]uint32
	editNumbers map[edit]uint32
	listNumbers map[string]uint32
	forms       map[uint64]map[string]bool // of each lemma, in small letters
	pairEdits   map[[2]string]uint32       // by form and lemma
	edited      []edited
	isRegular   map[uint32]bool // by edit

	weightNumbers map[uint64]int32
	rankings      []ranking
}

// A ranking is the candidates for one word, as the numbers of their weights.
type ranking struct {
	candidates [][]int32
	gold       int
	weight     float32
}

// TrainLemmatizer learns from the examples, and from the lexicon the forms that they lack.
// The word table may be nil.
func TrainLemmatizer(ctx context.Context, examples []LemmaExample, lexicon []LexiconEntry, words *features.WordTable, o Options) (*Lemmatizer, error) {
	const passes, rate, l1, l2 = 10, 1, 2, 0.5
	t := &lemmaTrainer{
		entries: map[uint64]uint32{}, editNumbers: map[edit]uint32{}, listNumbers: map[string]uint32{},
		forms: map[uint64]map[string]bool{}, weightNumbers: map[uint64]int32{},
		pairEdits: map[[2]string]uint32{}, isRegular: map[uint32]bool{},
	}
	if words != nil && len(words.Granularities()) > 0 {
		t.words = words
	}
	listed := newForms(lexicon, examples)
	t.listEdits(examples, listed)
	t.buildTable()
	t.addRankings(slices.Concat(examples, sample(listed, maxRankedForms)))

	learner := newFTRL(len(t.weightNumbers), rate, l1, l2)
	err := o.runPasses(ctx, passes, len(t.rankings), func(i int) float64 { return t.rankings[i].learn(learner.weights, learner.step) })
	if err != nil {
		return nil, err
	}
	for key, i := range t.weightNumbers {
		if weight := learner.weights[i]; weight != 0 {
			t.entries[key] = math.Float32bits(weight)
		}
	}
	t.addShortlists() // only now, or each example would find its own edit on them
	t.buildTable()
	t.addLexicon(listed)
	t.buildTable()
	return new(t.Lemmatizer), nil
}

// maxRankedForms keeps a lexicon, which has no features or neighbours, from outweighing the examples.
const maxRankedForms = 5000

// sample returns at most n of the examples, evenly spaced.
func sample(examples []LemmaExample, n int) (some []LemmaExample) {
	for i := 0; i < len(examples); i += len(examples)/n + 1 {
		some = append(some, examples[i])
	}
	return some
}

// listEdits enters the edits of each example, the regular edits of each ending, and the lemmas.
func (t *lemmaTrainer) listEdits(examples, listed []LemmaExample) {
	const leastWords = 2 // that make an edit regular
	ofWords, ofEndings := map[uint64]map[uint32]int{}, map[uint64]map[uint32]int{}
	count := func(counts map[uint64]map[uint32]int, key uint64, edit uint32) int {
		if counts[key] == nil {
			counts[key] = map[uint32]int{}
		}
		counts[key][edit]++
		return counts[key][edit]
	}
	for n, x := range slices.Concat(examples, listed) {
		i, upos, lowered := t.editOf(x), hash(x.UPOS), strings.ToLower(x.Form)
		// An ending counts each different word once.
		if n >= len(examples) || count(ofWords, key(wordKey, upos, hash(x.Form)), i) == 1 {
			t.edited = append(t.edited, edited{lowered, groupOf(upos, x.Form, lowered), i})
			if count(ofEndings, key(endingKey, upos, hash(strings.ToLower(t.edits[i].ending.old))), i) == leastWords {
				t.isRegular[i] = true
			}
		}
		lemma := key(lemmaKey, upos, hash(x.Lemma))
		if t.forms[lemma] == nil {
			t.entries[lemma], t.forms[lemma] = 1, map[string]bool{}
		}
		t.forms[lemma][lowered] = true
	}
	t.addLists(ofWords, 1)
	t.addLists(ofEndings, leastWords)
}

func (t *lemmaTrainer) editOf(x LemmaExample) uint32 {
	pair := [2]string{x.Form, x.Lemma}
	if _, known := t.pairEdits[pair]; !known {
		t.pairEdits[pair] = t.numberOf(editFor(x.Form, x.Lemma))
	}
	return t.pairEdits[pair]
}

func (t *lemmaTrainer) numberOf(e edit) uint32 {
	if _, known := t.editNumbers[e]; !known {
		t.editNumbers[e] = uint32(len(t.edits))
		t.edits = append(t.edits, e)
	}
	return t.editNumbers[e]
}

// addLists enters for each key its edits that are common enough, the commonest first.
func (t *lemmaTrainer) addLists(counts map[uint64]map[uint32]int, least int) {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		count := counts[key]
		maps.DeleteFunc(count, func(_ uint32, n int) bool { return n < least })
		if len(count) == 0 {
			continue
		}
		list := slices.SortedFunc(maps.Keys(count), func(a, b uint32) int { return cmp.Or(count[b]-count[a], cmp.Compare(a, b)) })
		t.entries[key] = t.numberOfList(list)
	}
}

func (t *lemmaTrainer) numberOfList(list []uint32) uint32 {
	name := fmt.Sprint(list)
	if t.listNumbers[name] == 0 {
		t.lists = append(t.lists, list)
		t.listNumbers[name] = uint32(len(t.lists))
	}
	return t.listNumbers[name]
}

func (t *lemmaTrainer) buildTable() {
	var keys []uint64
	var values []uint32
	for key, value := range t.entries {
		keys, values = append(keys, key), append(values, value)
	}
	t.table = perfect.New(keys, values)
}

// addRankings ranks each word that has several lemmas among those. It also
// ranks each different word once as if it were new, so a lemma then counts as
// learnt only if another word has it.
func (t *lemmaTrainer) addRankings(examples []LemmaExample) {
	r, lowered := t.NewRanker(), ""
	r.isLemma = func(lemma string, upos uint64) bool {
		forms := t.forms[key(lemmaKey, upos, hash(lemma))]
		return len(forms) > 1 || len(forms) == 1 && !forms[lowered]
	}
	ranked := map[[4]string]bool{}
	for _, x := range examples {
		r.listForKnown(&x.Word)
		t.addRanking(r, x, true)
		if id := [4]string{x.Form, x.UPOS, x.Feats, x.Lemma}; !ranked[id] {
			ranked[id], lowered = true, strings.ToLower(x.Form)
			r.listForUnknown(&x.Word)
			t.addRanking(r, x, false)
		}
	}
}

func (t *lemmaTrainer) addRanking(r *Ranker, x LemmaExample, known bool) {
	added := ranking{gold: slices.IndexFunc(r.candidates, func(c Candidate) bool { return c.Lemma == x.Lemma }), weight: x.Weight}
	if added.gold < 0 || len(r.candidates) == 1 {
		return
	}
	r.listFeatures(&x.Word, known)
	numbers := make([]int32, len(r.keys))
	for i, key := range r.keys {
		if _, ok := t.weightNumbers[key]; !ok {
			t.weightNumbers[key] = int32(len(t.weightNumbers))
		}
		numbers[i] = t.weightNumbers[key]
	}
	start := 0
	for _, c := range r.candidates {
		added.candidates = append(added.candidates, numbers[start:c.end])
		start = c.end
	}
	t.rankings = append(t.rankings, added)
}

// learn returns the softmax loss, and steps along its gradient.
func (r ranking) learn(weights []float32, step func(i int, gradient float32)) float64 {
	scores := make([]float64, len(r.candidates))
	for c, numbers := range r.candidates {
		for _, i := range numbers {
			scores[c] += float64(weights[i])
		}
	}
	logZ := floats.LogSumExp(scores)
	for c, numbers := range r.candidates {
		gradient := math.Exp(scores[c]-logZ) - float64(indicator(c == r.gold))
		if math.Abs(gradient) < negligible {
			continue
		}
		for _, i := range numbers {
			step(int(i), r.weight*float32(gradient))
		}
	}
	return float64(r.weight) * (logZ - scores[r.gold])
}
