package review

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/internal/pipeline"
	"github.com/chaintag/chaintag/tagger/internal/stage"
)

// SuggestOptions are those of package tagger, which describes them.
type SuggestOptions struct {
	Count    int
	Layer    string
	Except   []*corpus.Sentence
	Progress func(sentences int)
}

// Suggest picks the sentences that would teach the model most for the words to be read.
func Suggest(ctx context.Context, p *pipeline.Pipeline, sentences corpora.Sentences, o SuggestOptions) ([]*corpus.Sentence, error) {
	if o.Count < 0 {
		return nil, fmt.Errorf("cannot suggest %d sentences", o.Count)
	}
	layer, count := cmp.Or(o.Layer, layerToImprove(p)), cmp.Or(o.Count, 100)
	p, err := p.WithLayers(layer)
	if err != nil {
		return nil, err
	}
	list := shortlist{size: max(1000, 20*min(count, math.MaxInt32/100)), texts: map[string]bool{}}
	for _, s := range o.Except {
		list.texts[unspaced(s)] = true
	}
	read := 0
	for document, err := range corpora.Groups(corpora.Valid(sentences), corpus.Documents) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		analyses, err := p.Analyse(document, layer)
		if err != nil {
			return nil, err
		}
		for i, s := range document {
			if err := list.offer(s, layer, analyses[i]); err != nil {
				return nil, doc.ErrorAt(s, err)
			}
			read++
			if o.Progress != nil && read%20_000 == 0 {
				o.Progress(read)
			}
		}
	}
	return list.choose(count), nil
}

func layerToImprove(p *pipeline.Pipeline) string {
	for _, s := range slices.Backward(p.Stages) {
		if s.Adapted != nil {
			return s.Layers[0]
		}
	}
	for _, s := range p.Running {
		if s.MarksSpans() && s.GivesAny(p.Layers...) {
			return s.Layers[0]
		}
	}
	return p.Layers[0]
}

// unspaced tells sentences apart, however they were split into words.
func unspaced(s *corpus.Sentence) string { return strings.Join(strings.Fields(s.Text()), "") }

// A suggestion is a sentence that may be suggested.
type suggestion struct {
	sentence      *corpus.Sentence
	uncertainties []uncertainty
	gain          float64
}

// An uncertainty is the probability that a word's likeliest label is wrong.
type uncertainty struct {
	word        string // in small letters
	probability float64
}

// gainAfter returns the uncertainty that labelling a sentence would remove, for each
// word to be read. A word counts less for each time that it is already covered.
func (c *suggestion) gainAfter(covered map[string]float64, words int) float64 {
	const (
		decay    = 0.3
		overhead = 5 // words: what it costs to take up a sentence at all
	)
	sum := 0.0
	for _, u := range c.uncertainties {
		sum += u.probability * math.Pow(decay, covered[u.word])
	}
	return sum / float64(words+overhead)
}

// A shortlist keeps the suggestions with the most gain, each taken alone.
type shortlist struct {
	size        int
	suggestions suggestionHeap
	texts       map[string]bool // of those, and of the sentences to leave out
}

func (l *shortlist) offer(s *corpus.Sentence, layer string, a *stage.Analysis) error {
	const negligible = 0.001
	text := unspaced(s)
	if l.texts[text] {
		return nil
	}
	c := new(suggestion)
	for t, word := range s.Words() {
		if p := 1 - slices.Max(a.Marginals(t)); p > negligible {
			c.uncertainties = append(c.uncertainties, uncertainty{strings.ToLower(word), p})
		}
	}
	c.gain = c.gainAfter(nil, s.Len())
	best, err := a.Best()
	if err != nil {
		return err
	}
	// The text of a sentence may be part of a whole window's, which must not be kept.
	c.sentence = detached(s.WithLayers(corpus.Layer{Name: layer, Labels: best.Labels}), c.uncertainties)
	l.suggestions = append(l.suggestions, c)
	l.texts[text] = true
	if len(l.suggestions) == 2*l.size {
		l.prune()
	}
	return nil
}

func (l *shortlist) prune() {
	slices.SortStableFunc(l.suggestions, func(a, b *suggestion) int { return cmp.Compare(b.gain, a.gain) })
	kept := min(l.size, len(l.suggestions))
	for _, c := range l.suggestions[kept:] {
		delete(l.texts, unspaced(c.sentence))
	}
	l.suggestions = slices.Delete(l.suggestions, kept, len(l.suggestions))
}

// choose takes suggestions greedily by their gain. A gain can only fall, so
// only that of the leader needs to be brought up to date (Minoux 1978).
func (l *shortlist) choose(count int) (chosen []*corpus.Sentence) {
	l.prune() // a sorted list is a heap
	covered := map[string]float64{}
	for len(chosen) < count && len(l.suggestions) > 0 {
		leader := l.suggestions[0]
		if gain := leader.gainAfter(covered, leader.sentence.Len()); gain < leader.gain {
			leader.gain = gain
			heap.Fix(&l.suggestions, 0)
			continue
		}
		heap.Pop(&l.suggestions)
		chosen = append(chosen, leader.sentence)
		for _, u := range leader.uncertainties {
			covered[u.word]++
		}
	}
	return chosen
}

// suggestionHeap is a heap, with the greatest gain first.
type suggestionHeap []*suggestion

func (h suggestionHeap) Len() int           { return len(h) }
func (h suggestionHeap) Less(i, j int) bool { return h[i].gain > h[j].gain }
func (h suggestionHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *suggestionHeap) Push(x any)        { *h = append(*h, x.(*suggestion)) }

func (h *suggestionHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// detached returns a copy of a sentence of one layer that shares no text with it.
func detached(s *corpus.Sentence, uncertainties []uncertainty) *corpus.Sentence {
	words, tokens := slices.Clone(s.Words()), slices.Clone(s.Tokens())
	for i := range words {
		words[i] = strings.Clone(words[i])
	}
	for i := range tokens {
		tokens[i].Form = strings.Clone(tokens[i].Form)
	}
	for i := range uncertainties {
		uncertainties[i].word = strings.Clone(uncertainties[i].word)
	}
	c := corpus.NewSentence(words, tokens, corpus.Layer{Name: s.Layout.Names[1], Labels: s.Columns[1]})
	c.File, c.Line = s.File, s.Line
	return c
}
