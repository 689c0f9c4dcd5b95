package tokenize

import (
	"math/bits"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A lexicon serves scripts without spaces, where a segment is a character. It
// maps the hash of each of its words to the word's band of frequency.
const (
	minLexiconLength, maxLexiconLength = 2, 5 // of a word, in characters

	frequencyBands = 6 // 1 is the commonest, and 0 means not in the lexicon
)

// newLexicon takes words that come commonest first. It returns nil if none is of use.
func newLexicon(words []string) *perfect.Table {
	var keys []uint64
	var bands []uint32
	seen := map[string]bool{}
	for rank, word := range words {
		length := utf8.RuneCountInString(word)
		if length < minLexiconLength || length > maxLexiconLength || word[0] < utf8.RuneSelf || seen[word] {
			continue
		}
		seen[word] = true
		keys = append(keys, polyhash.Sum(word))
		bands = append(bands, frequencyBand(rank))
	}
	if keys == nil {
		return nil
	}
	return perfect.New(keys, bands)
}

// frequencyBand starts new bands at the ranks 4,000, 8,000, 32,000 and 64,000.
func frequencyBand(rank int) uint32 {
	return uint32(min(1+bits.Len(uint(rank/2000))*2/3, frequencyBands-1))
}

// A lexiconMatch is what a lexicon says of the boundary before a segment.
type lexiconMatch struct {
	starts, ends, crosses int32 // the length of the longest word that does so there
	pair                  int32 // the frequency band of the two segments that follow
}

// A lexiconMatcher finds a lexicon's words in a block. It is working memory.
type lexiconMatcher struct {
	hashes  []uint64       // by ngramIndex
	bands   []uint32       // likewise
	matches []lexiconMatch // by segment
}

const ngramsPerSegment = maxLexiconLength - minLexiconLength + 1

// ngramIndex numbers the run of n segments that starts at segment first.
func ngramIndex(first, n int) int { return first*ngramsPerSegment + n - minLexiconLength }

// match returns a match for each segment.
func (m *lexiconMatcher) match(lexicon *perfect.Table, p *paragraph) []lexiconMatch {
	m.hashNgrams(p)
	m.bands = vec.Resize(m.bands, len(m.hashes))
	lexicon.GetAll(m.bands, m.hashes)

	m.matches = vec.Resize(m.matches, len(p.segments)+1)
	clear(m.matches)
	for first := range p.segments {
		for n := minLexiconLength; n <= maxLexiconLength && p.attached(first+n-1); n++ {
			if band := m.bands[ngramIndex(first, n)]; band > 0 {
				m.addWord(first, int32(n), int32(min(band, frequencyBands-1)))
			}
		}
	}
	return m.matches
}

// hashNgrams hashes each run of segments, by extending the run that is one shorter.
func (m *lexiconMatcher) hashNgrams(p *paragraph) {
	m.hashes = vec.Resize(m.hashes, ngramsPerSegment*len(p.segments))
	clear(m.hashes)
	for last := 1; last < len(p.segments); last++ {
		digest := polyhash.Of(p.textOf(last))
		m.hashes[ngramIndex(last-1, 2)] = digest.After(polyhash.Sum(p.textOf(last - 1)))
		for n := 3; n <= min(maxLexiconLength, last+1); n++ {
			first := last - n + 1
			m.hashes[ngramIndex(first, n)] = digest.After(m.hashes[ngramIndex(first, n-1)])
		}
	}
}

// addWord records a word of n segments. At each start, shorter words come first.
func (m *lexiconMatcher) addWord(first int, n, band int32) {
	span := m.matches[first:][:n+1]
	span[0].starts = n
	span[n].ends = max(span[n].ends, n)
	if n == 2 {
		span[0].pair = band
	}
	for i := 1; i < int(n); i++ {
		span[i].crosses = max(span[i].crosses, n)
	}
}
