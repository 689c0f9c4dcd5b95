package score

import (
	"slices"
	"sort"

	"github.com/chaintag/chaintag/corpus"
)

// unaligned stands for the label of a gold word that the system does not have.
const unaligned = "(other tokens)"

// layer returns the labels of each sentence.
func (d *document) layer(name string, opts Options) ([][]string, error) {
	all := make([][]string, len(d.sentences))
	for i, s := range d.sentences {
		labels, err := s.ColumnOrLast(name)
		if err != nil {
			return nil, err
		}
		all[i] = mapped(labels, opts.normalise)
	}
	return all, nil
}

// spans returns the items of a layer as spans of characters.
func (d *document) spans(layer [][]string, rule rule) []corpus.Span {
	var spans []corpus.Span
	words := d.words
	for _, labels := range layer {
		for _, span := range rule.spans(nil, labels) {
			spans = append(spans, corpus.Span{Type: span.Type, Start: words[span.Start].ownStart, End: words[span.End-1].ownEnd})
		}
		words = words[len(labels):]
	}
	return spans
}

// bySentence counts the spans of characters that start in each sentence.
func (d *document) bySentence(spans []corpus.Span) []int {
	counts := make([]int, max(1, len(d.sentenceSpans)))
	for _, span := range spans {
		counts[sort.Search(len(counts)-1, func(i int) bool { return d.sentenceSpans[i].End > span.Start })]++
	}
	return counts
}

// scoreLayer scores one layer of the system document s against the gold document g.
func scoreLayer(g, s *document, pairs []wordPair, name string, opts Options) (*Report, error) {
	opts.Layer = name
	goldLayer, err := g.layer(name, opts)
	if err != nil {
		return nil, err
	}
	systemLayer, err := s.layer(name, opts)
	if err != nil {
		return nil, err
	}
	c := opts.findConventions(goldLayer, systemLayer)
	goldLayer, systemLayer = mapped(goldLayer, c.mendZeros), mapped(systemLayer, c.mendZeros)
	rule := c.gold
	r := newReport(rule)
	goldSpans, found := g.spans(goldLayer, rule), s.spans(systemLayer, c.predicted)
	var correct []corpus.Span
	if rule.scheme != corpus.None {
		correct = commonSpans(goldSpans, found)
	}
	gold, system := slices.Concat(goldLayer...), slices.Concat(mapped(systemLayer, c.inGoldScheme)...)
	aligned := slices.Repeat([]string{unaligned}, len(gold))
	for _, pair := range pairs {
		want, got := gold[pair.gold], system[pair.system]
		if opts.acceptsAny(want) {
			got = want
			found[pair.system].Type = want // in an open set each word is one item
		}
		r.pairs[labelPair{want, got}]++
		aligned[pair.gold] = got
		if rule.scheme == corpus.None && want == got && rule.isItem(got) {
			correct = append(correct, corpus.Span{Type: got, Start: g.words[pair.gold].start})
		}
	}
	r.countSpans(goldSpans, found, correct)

	r.sample = newSample(len(goldLayer), opts.Seed)
	foundIn, correctIn := g.bySentence(found), g.bySentence(correct)
	for i, labels := range goldLayer {
		r.sample.add(len(labels), rule.spans(nil, labels), foundIn[i], correctIn[i])
		r.addExample(g.sentences[i].Words(), labels, aligned[:len(labels)])
		aligned = aligned[len(labels):]
	}
	r.finish()
	return r, nil
}
