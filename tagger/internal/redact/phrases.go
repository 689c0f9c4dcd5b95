package redact

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/tagger/internal/chars"
	"github.com/chaintag/chaintag/tagger/internal/names"
)

// phrases finds listed runs of words in a text, whatever white space is between
// them. Only their 64-bit hashes are kept.
type phrases[V any] struct {
	// loose says that case, accents and the punctuation between words do not matter.
	loose  bool
	starts map[uint64]phraseStart[V]
}

// A phraseStart is the first words of a phrase, or all of them.
type phraseStart[V any] struct {
	value           V
	isWhole, goesOn bool
}

// The constants of the hash FNV-1a.
const hashSeed, hashFactor = 14695981039346656037, 1099511628211

// maxPhraseWords bounds the time that is spent at each word of a text.
const maxPhraseWords = 200

// add lists a phrase, unless it is listed.
func (p *phrases[V]) add(phrase string, value V) {
	if p.starts == nil {
		p.starts = map[uint64]phraseStart[V]{}
	}
	hash := uint64(hashSeed)
	start, end := p.nextWord(phrase, 0)
	for n := 1; start < end && n <= maxPhraseWords; n++ {
		hash = p.extend(hash, phrase[start:end])
		entry := p.starts[hash]
		if start, end = p.nextWord(phrase, end); start < end && n < maxPhraseWords {
			entry.goesOn = true
		} else if !entry.isWhole {
			entry.value, entry.isWhole = value, true
		}
		p.starts[hash] = entry
	}
}

type match[V any] struct {
	start, end int
	value      V
}

// in yields every listed phrase of a text, in the order of their starts.
func (p *phrases[V]) in(text string) iter.Seq[match[V]] {
	return func(yield func(match[V]) bool) {
		if len(p.starts) == 0 {
			return
		}
		for first, firstEnd := p.nextWord(text, 0); first < firstEnd; first, firstEnd = p.nextWord(text, firstEnd) {
			hash := uint64(hashSeed)
			for start, end := first, firstEnd; start < end; start, end = p.nextWord(text, end) {
				hash = p.extend(hash, text[start:end])
				entry := p.starts[hash]
				if entry.isWhole && !yield(match[V]{first, end, entry.value}) {
					return
				}
				if !entry.goesOn {
					break
				}
			}
		}
	}
}

// nextWord returns the next run of letters or of digits, or else one character.
// It is empty at the end of the text.
func (p *phrases[V]) nextWord(text string, from int) (start, end int) {
	for i, r := range text[from:] {
		start = from + i
		switch {
		case chars.IsDigit(r):
			return start, start + len(prefixOf(text[start:], chars.IsDigit))
		case isSpacedLetter(r):
			for end = start; end < len(text) && 'a' <= text[end]|0x20 && text[end]|0x20 <= 'z'; { // the quick way through most
				end++
			}
			return start, end + len(prefixOf(text[end:], isSpacedLetter))
		case isLetter(r) || !p.loose && !unicode.IsSpace(r):
			_, size := utf8.DecodeRuneInString(text[start:])
			return start, start + size
		}
	}
	return len(text), len(text)
}

func isSpacedLetter(r rune) bool { return isLetter(r) && !chars.IsUnspaced(r) }

// extend returns the hash of a phrase with one more word.
func (p *phrases[V]) extend(hash uint64, word string) uint64 {
	if p.loose && utf8.RuneCountInString(word) < len(word) {
		word = names.Fold(word)
	}
	for _, r := range word {
		switch {
		case p.loose && 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r < '–':
		case r == '‘' || r == '’':
			r = '\''
		case r == '“' || r == '”':
			r = '"'
		case r == '–' || r == '—':
			r = '-'
		}
		hash = (hash ^ uint64(r)) * hashFactor
	}
	return (hash ^ ' ') * hashFactor
}

// Listed returns a finder of names, across line and sentence ends. It takes
// little time or memory until it is used.
func Listed(list []string) func(text string) iter.Seq2[int, int] {
	const separator = "\x00"
	joined := strings.Join(list, separator)
	index := sync.OnceValue(func() *phrases[struct{}] {
		index := new(phrases[struct{}])
		for name := range strings.SplitSeq(joined, separator) {
			name, _ = decode(name)
			index.add(norm.NFC.String(name), struct{}{})
			index.add(norm.NFD.String(name), struct{}{})
		}
		return index
	})
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			for m := range index().in(text) {
				if !yield(m.start, m.end) {
					return
				}
			}
		}
	}
}

// Matching returns a finder of what a group of an expression matches. Group 0,
// the whole match, takes in the rest of the words that it touches.
func Matching(re *regexp.Regexp, group int) func(text string) iter.Seq2[int, int] {
	return func(text string) iter.Seq2[int, int] {
		return func(yield func(start, end int) bool) {
			done := 0
			for _, m := range re.FindAllStringSubmatchIndex(text, -1) {
				start, end := max(done, m[2*group]), m[2*group+1]
				if start >= end {
					continue
				}
				if group == 0 {
					start, end = wholeWords(text, done, start, end)
				}
				if done = end; !yield(start, end) {
					return
				}
			}
		}
	}
}
