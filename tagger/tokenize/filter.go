package tokenize

import "golang.org/x/text/unicode/norm"

// A filter picks the candidate boundaries, so that the CRF can skip most of a
// text. It gives each segment the role that is usual in the treebank for its
// context. The segment is a candidate if that default is often wrong, either in
// this context or beside one of these words.
type filter struct {
	defaults   [trigrams]byte          // the usual role, and perhaps the flag ambiguous
	exceptions [exceptionBits / 8]byte // a bit set, by the hash of a word and a bigram
}

// Contexts are n-grams of the kinds of segments, numbered in mixed radix.
const (
	unigrams = int(kinds) * 2                     // a segment's kind; whether a gap comes before it
	bigrams  = int(kinds) * unigrams * int(roles) // the previous kind; the unigram; the rules' role
	trigrams = bigrams * unigrams                 // the bigram; the next unigram
)

const (
	ambiguous     = 4 // flags a default that is often wrong
	exceptionBits = 1 << 18
)

func unigramOf(k kind, before gap) int { return 2*int(k) + int(min(before, space)) }

func bigramOf(previous kind, unigram int, r role) int {
	return (int(previous)*unigrams+unigram)*int(roles) + int(r)
}

// bigramIn returns the bigram that a trigram starts with.
func bigramIn(trigram int) int { return trigram / unigrams }

// newFilter returns a filter that agrees with the rules and finds no candidates.
func newFilter() *filter {
	f := new(filter)
	for trigram := range f.defaults {
		f.defaults[trigram] = byte(bigramIn(trigram) % int(roles))
	}
	return f
}

// filterKeys are what the filter looks up for one segment.
type filterKeys struct {
	bigram, trigram    int
	previousWord, word uint32 // bits among the exceptions
}

// A keyReader makes the keys of a block's segments, in order. It remembers the
// previous segment, so that each word is hashed once.
type keyReader struct {
	previousKind kind
	previousHash uint32
}

func newKeyReader() keyReader { return keyReader{previousKind: edge} }

// next returns the keys of segment i, and moves past it.
func (r *keyReader) next(p *paragraph, i int) filterKeys {
	s := &p.segments[i]
	following := unigramOf(edge, space)
	if i+1 < len(p.segments) {
		following = unigramOf(p.segments[i+1].kind, p.segments[i+1].gap)
	}
	word := p.text[s.start:s.end]
	if s.decomposed {
		word = norm.NFC.String(word)
	}
	bigram, hash := bigramOf(r.previousKind, unigramOf(s.kind, s.gap), s.role), hashWord(word)
	keys := filterKeys{
		bigram:       bigram,
		trigram:      bigram*unigrams + following,
		previousWord: exceptionBit(r.previousHash, uint32(bigram)),
		word:         exceptionBit(hash, ^uint32(bigram)), // inverted, to tell the two sides apart
	}
	r.previousKind, r.previousHash = s.kind, hash
	return keys
}

// hashWord hashes a word's length and its first and last two bytes, without
// regard to ASCII case. Stored models depend on it, and on exceptionBit.
func hashWord(word string) uint32 {
	const lowerCaseBits = lowerCaseBit * 0x01010101
	last := len(word) - 1
	ends := uint32(word[0]) | uint32(word[min(1, last)])<<8 | uint32(word[max(0, last-1)])<<16 | uint32(word[last])<<24
	return (ends|lowerCaseBits)*0x9E3779B1 + uint32(last)*0x85EBCA6B
}

func exceptionBit(wordHash, salt uint32) uint32 {
	const hashesPerBit = 1 << 32 / exceptionBits
	return (wordHash ^ salt) * 0xC2B2AE35 / hashesPerBit
}

func (f *filter) isException(bit uint32) bool { return f.exceptions[bit/8]>>(bit%8)&1 != 0 }

// apply gives the segments of a block their default roles, and appends the
// positions of the candidates.
func (f *filter) apply(candidates []int, p *paragraph) []int {
	reader := newKeyReader()
	afterCandidateMark := false
	for i := range p.segments {
		keys := reader.next(p, i)
		s := &p.segments[i]
		if s.fixed {
			afterCandidateMark = false
			continue
		}
		entry := f.defaults[keys.trigram]
		if usual := role(entry&^ambiguous) % roles; usual != s.role {
			s.role, s.contracted = usual, false
		}
		isCandidate := afterCandidateMark || entry&ambiguous != 0 || f.isException(keys.previousWord) || f.isException(keys.word)
		if isCandidate {
			candidates = append(candidates, i)
		}
		afterCandidateMark = isCandidate && p.affectsNext(i)
	}
	return candidates
}

// affectsNext reports whether the next segment's role depends on that of
// segment i, as it does after a stop or a mark with no space on either side.
func (p *paragraph) affectsNext(i int) bool {
	s := &p.segments[i]
	return s.kind.isStop() || s.kind.isPunctuation() && s.gap == noGap && p.attached(i+1)
}
