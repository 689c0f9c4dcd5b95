package extract

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// A Gazetteer is a named list of phrases. Tagging needs only its index.
type Gazetteer struct {
	Name    string
	Phrases List
}

// MaxPhrase is the most words in a phrase.
const MaxPhrase = 100

// MaxLists is the most gazetteers in one [PhraseIndex].
const MaxLists = 16

// A PhraseIndex finds the phrases of several gazetteers. It compares the hashes
// of tokens joined without spaces, so it does not matter how "St. John's" was split.
type PhraseIndex struct {
	Source, Node int   // whose values the phrases are compared with
	Lists        []int // places in Program.Gazetteers
	// Table has two bits for each list, by the hash of a text: whether a phrase
	// starts with the text, and whether one is the text.
	Table *perfect.Table
}

const (
	startsPhrase = 1 << iota
	isPhrase
	bitsPerList = 2
)

// BuildIndexes makes the table of each index from its gazetteers.
func (p *Program) BuildIndexes() {
	for _, index := range p.Indexes {
		bits := map[uint64]uint32{}
		for i, list := range index.Lists {
			for phrase := range p.Gazetteers[list].Phrases.All() {
				p.addPhrase(bits, index, phrase, i*bitsPerList)
			}
		}
		keys := slices.Collect(maps.Keys(bits))
		values := make([]uint32, len(keys))
		for i, key := range keys {
			values[i] = bits[key]
		}
		index.Table = perfect.New(keys, values)
	}
}

// addPhrase sets the bits of a phrase, and of each prefix of it that a token may end.
func (p *Program) addPhrase(bits map[uint64]uint32, index *PhraseIndex, phrase string, shift int) {
	var key uint64
	for token := range strings.FieldsSeq(phrase) {
		text := p.Sources[index.Source].evaluate(index.Node, p.Normalise(token))
		for i := range len(text) {
			key = polyhash.Extend(key, text[i])
			if i+1 == len(text) || !isLetter(text[i]) || !isLetter(text[i+1]) { // a token may end here
				bits[key] |= startsPhrase << shift
			}
		}
	}
	bits[key] |= isPhrase << shift
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// The marks of a phrase's tokens.
const (
	_ = iota
	begins
	inside
	ends
	single
)

// Marker adds a gazetteer to the index, and returns what marks its longest
// phrases, from left to right, with B, I and E, or S if they have one token.
func (x *PhraseIndex) Marker(gazetteer int) *Marker {
	list := phraseList{x, Keep(&x.Lists, gazetteer) * bitsPerList}
	return &Marker{Source: x.Source, Node: x.Node, Marks: []string{"", "B", "I", "E", "S"}, Note: list.note, Mark: list.mark}
}

// Phrases yields the ranges of tokens that a source, which is a gazetteer's marker, has found.
func (e *Extractor) Phrases(source int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for t, mark := range e.sources[source].column.IDs {
			if mark == begins || mark == single {
				start = t
			}
			if (mark == ends || mark == single) && !yield(start, t+1) {
				return
			}
		}
	}
}

// A phraseList is one gazetteer's part of an index.
type phraseList struct {
	index *PhraseIndex
	shift int
}

func (l phraseList) bits(key uint64) uint32 { return l.ownBits(l.index.Table.Get(key)) }

// ownBits picks those of this gazetteer from a value of the table.
func (l phraseList) ownBits(bits uint32) uint32 { return bits >> l.shift & (startsPhrase | isPhrase) }

func (l phraseList) note(value string, hash uint64) uint32 {
	if value == "" {
		return 0
	}
	return l.bits(hash)
}

func (l phraseList) mark(marks []int32, in *MarkerInput) {
	l.findPairs(in)
	free, ends := 0, in.Ends // the first token after the last phrase; the sentences from the one at hand
	for i, t := range in.starts {
		pair := l.ownBits(in.pairs[i])
		if int(t) < free || pair == 0 && in.Notes[in.IDs[t]]&isPhrase == 0 {
			continue
		}
		for ends[0] <= int(t) {
			ends = ends[1:]
		}
		n := l.longest(in, in.IDs[t:min(ends[0], int(t)+4*MaxPhrase)], pair)
		markPhrase(marks[t:][:n])
		free = int(t) + n
	}
}

// findPairs lists the tokens that start a phrase, and looks each up together with
// the next. Few get further, and these reads of memory overlap.
func (l phraseList) findPairs(in *MarkerInput) {
	const batch = 256
	words, count := in.IDs, 0
	starts := vec.Resize(in.starts, len(words))
	for t, word := range words { // without branches, which could not be foreseen
		starts[count] = int32(t)
		count += int(min(in.Notes[word], 1))
	}
	in.starts, in.pairs = starts[:count], vec.Resize(in.pairs, count)
	var keys [batch]uint64
	for first := 0; first < count; first += batch {
		some := starts[first:min(first+batch, count)]
		for i, t := range some {
			next := in.Digests[words[min(int(t)+1, len(words)-1)]]
			keys[i] = next.After(in.Digests[words[t]].Hash)
		}
		l.index.Table.GetAll(in.pairs[first:], keys[:len(some)])
	}
}

// longest returns how many of the words make the longest phrase that they start
// with, given the bits of the first two.
func (l phraseList) longest(in *MarkerInput, words []int32, pair uint32) (n int) {
	key, bits := in.Digests[words[0]].Hash, in.Notes[words[0]]
	for next := 1; bits != 0; next++ {
		if bits&isPhrase != 0 {
			n = next
		}
		if next == len(words) || in.Digests[words[next]] == polyhash.Of("") {
			break
		}
		key, bits = in.Digests[words[next]].After(key), pair
		if next > 1 {
			bits = l.bits(key)
		}
	}
	return n
}

func markPhrase(marks []int32) {
	for t := range marks {
		marks[t] = inside
	}
	if n := len(marks); n == 1 {
		marks[0] = single
	} else if n > 1 {
		marks[0], marks[n-1] = begins, ends
	}
}
