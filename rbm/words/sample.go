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

// contextRadius is how far a word's neighbours extend on each side.
const contextRadius = 2

// neighbours are the tokens around one occurrence of a word, from left to right.
type neighbours [2 * contextRadius]token

// maxOccurrences is how many are kept of all words together, which bounds memory.
const maxOccurrences = 24_000_000

// A sample holds the words of the table, commonest first, and the neighbours
// of a uniform sample of each word's occurrences.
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
		s.words = append(s.words, k.word)
		s.counts = append(s.counts, k.count)
		rows[k.id] = token(row)
	}
	s.allocate(recipes[opts.Method].maxPerWord)
	return s, s.fill(ctx, c, rows, opts.Seed)
}

// fill draws each word's occurrences from the corpus by reservoir sampling.
// rows has the row of each type's id, or -1.
func (s *sample) fill(ctx context.Context, c *Corpus, rows []token, seed uint64) error {
	seen, rng := make([]int64, len(s.words)), rand.New(rand.NewPCG(seed, 0))
	var window [2*contextRadius + 1]token
	push := func(t token) {
		copy(window[:], window[1:])
		window[len(window)-1] = t
		row := window[contextRadius]
		if row < 0 {
			return
		}
		slots, at := s.occurrences[row], seen[row]
		seen[row]++
		if at >= int64(len(slots)) {
			at = rng.Int64N(at + 1)
		}
		if at < int64(len(slots)) {
			slots[at] = neighbours{window[0], window[1], window[3], window[4]}
		}
	}
	for i := range window {
		window[i] = ^token(boundary)
	}
	return c.replay(ctx, func(id int, form shape) {
		switch {
		case form == boundary:
			for range contextRadius {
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
		s.occurrences = append(s.occurrences, free[:n])
		free = free[n:]
	}
}
