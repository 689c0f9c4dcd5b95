package tokenize

import (
	"math/bits"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A lexicon lists words of 2 to longestListed characters, for scripts without
// spaces. It has each one's band of frequency, from 1 for the commonest.
const (
	longestListed = 5
	bands         = 6 // with 0 for a text that is not listed
)

// newLexicon takes words that come commonest first. It returns nil if none is of use.
func newLexicon(words []string) *perfect.Table {
	var keys []uint64
	var values []uint32
	seen := map[string]bool{}
	for rank, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		if n := utf8.RuneCountInString(word); n > 1 && n <= longestListed && first >= utf8.RuneSelf && !seen[word] {
			seen[word] = true
			keys, values = append(keys, polyhash.Sum(word)), append(values, uint32(min(1+bits.Len(uint(rank/2000))*2/3, bands-1)))
		}
	}
	if keys == nil {
		return nil
	}
	return perfect.New(keys, values)
}

// A listing is what a lexicon says of the place before an atom: the lengths of
// the longest words that start there, end there and cross it, and the band of
// the two atoms that follow.
type listing struct{ starts, ends, crosses, pair int32 }

// A lexiconSearch is working memory.
type lexiconSearch struct {
	listings []listing // by atom
	keys     []uint64
	found    []uint32
}

func (s *lexiconSearch) run(lexicon *perfect.Table, p paragraph) []listing {
	const lengths = longestListed - 1
	s.keys, s.found = vec.Resize(s.keys, lengths*len(p.atoms)), vec.Resize(s.found, lengths*len(p.atoms))
	clear(s.keys)
	for last := range p.atoms {
		digest := polyhash.Of(p.word(last))
		for n := longestListed; n > 2; n-- {
			if first := last - n + 1; first >= 0 {
				s.keys[first*lengths+n-2] = digest.After(s.keys[first*lengths+n-3])
			}
		}
		if last > 0 {
			s.keys[(last-1)*lengths] = digest.After(polyhash.Sum(p.word(last - 1)))
		}
	}
	lexicon.GetAll(s.found, s.keys)
	s.listings = vec.Resize(s.listings, len(p.atoms)+1)
	clear(s.listings)
	for first := range p.atoms {
		for n := 2; n <= min(longestListed, len(p.atoms)-first) && p.atoms[first+n-1].gap == noGap; n++ {
			if band := s.found[first*lengths+n-2]; band > 0 {
				s.note(first, int32(n), int32(min(band, bands-1)))
			}
		}
	}
	return s.listings
}

func (s *lexiconSearch) note(first int, n, band int32) {
	span := s.listings[first:][:n+1]
	span[0].starts, span[n].ends = n, max(span[n].ends, n)
	if n == 2 {
		span[0].pair = band
	}
	for i := 1; i < int(n); i++ {
		span[i].crosses = max(span[i].crosses, n)
	}
}
