package words

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A token is a word's row in the table, or for other words ^shape.
type token int32

// reach is how far a word's neighbours extend on each side.
const reach = 2

// neighbours are the tokens around one occurrence of a word, from left to right.
type neighbours [2 * reach]token

// maxOccurrences is how many are kept of all words together, which bounds memory.
const maxOccurrences = 24_000_000

// A sample holds the words of the table, commonest first, and the neighbours
// of a fair sample of each word's occurrences.
type sample struct {
	words       []string
	counts      []int64
	occurrences [][]neighbours
}

func (c *Corpus) sample(ctx context.Context, opts Options) (*sample, error) {
	type counted struct {
		word string
		*wordType
	}
	var kept []counted
	for word, t := range c.types {
		if t.count >= int64(opts.MinCount) {
			kept = append(kept, counted{word, t})
		}
	}
	if len(kept) < 2 {
		return nil, fmt.Errorf("the text has %d tokens, and fewer than two words occur %d times; give more text, or lower the minimum count", c.tokens, opts.MinCount)
	}
	slices.SortFunc(kept, func(a, b counted) int { return cmp.Or(cmp.Compare(b.count, a.count), strings.Compare(a.word, b.word)) })
	kept = kept[:min(len(kept), opts.MaxWords)]
	s, rows := &sample{}, slices.Repeat([]token{-1}, c.lastID+1)
	for row, k := range kept {
		s.words, s.counts, rows[k.id] = append(s.words, k.word), append(s.counts, k.count), token(row)
	}
	s.allocate(recipes[opts.Method].perWord)

	seen, rng := make([]int64, len(kept)), rand.New(rand.NewPCG(opts.Seed, 0))
	var window [2*reach + 1]token
	push := func(t token) {
		copy(window[:], window[1:])
		window[len(window)-1] = t
		row := window[reach]
		if row < 0 {
			return
		}
		slots, at := s.occurrences[row], seen[row]
		if seen[row]++; at >= int64(len(slots)) { // reservoir sampling
			at = rng.Int64N(at + 1)
		}
		if at < int64(len(slots)) {
			slots[at] = neighbours{window[0], window[1], window[3], window[4]}
		}
	}
	for i := range window {
		window[i] = ^token(boundary)
	}
	return s, c.replay(ctx, func(id int, form shape) {
		switch {
		case form == boundary:
			for range reach {
				push(^token(boundary))
			}
		case rows[id] < 0:
			push(^token(form))
		default:
			push(rows[id])
		}
	})
}

// allocate gives each word room for its occurrences, up to most if memory allows.
func (s *sample) allocate(most int64) {
	total := func(most int64) (n int64) {
		for _, count := range s.counts {
			n += min(count, most)
		}
		return n
	}
	for most > 1 && total(most) > maxOccurrences {
		most = most * 3 / 4
	}
	free := make([]neighbours, total(most))
	for _, count := range s.counts {
		n := min(count, most)
		s.occurrences, free = append(s.occurrences, free[:n]), free[n:]
	}
}
