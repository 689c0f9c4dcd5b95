package tokenize

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/extract"
	"github.com/chaintag/chaintag/internal/perfect"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/internal/labeller"
)

// The columns that templates may read of a segment. All but the first hold numbers.
const (
	wordColumn  = iota // its text, as templateWord has it
	formColumn         // the gap before it, and its kind
	ruleColumn         // its label after the rules and the filter
	placeColumn        // how far it is from its sentence's ends, and whether that ends in a stop

	// The fields of a lexiconMatch.
	startsColumn
	endsColumn
	crossesColumn
	pairColumn
)

// columnNames are part of the attributes in stored models.
var columnNames = [...]string{"word", "form", "rule", "place", "starts", "ends", "crosses", "pair"}

// columnSizes says how many different numbers each column can hold.
var columnSizes = [...]int{
	formColumn:    int(gaps) * int(kinds),
	ruleColumn:    labels,
	placeColumn:   distanceBuckets * distanceBuckets * 2,
	startsColumn:  maxLexiconLength + 1,
	endsColumn:    maxLexiconLength + 1,
	crossesColumn: maxLexiconLength + 1,
	pairColumn:    frequencyBands,
}

// columns turns segments into the CRF's input. It is working memory.
type columns struct {
	all     [len(columnNames)]*extract.Column
	input   labeller.Input // those that the model's templates read
	lexicon *perfect.Table
	matcher lexiconMatcher
}

func (c *columns) bind(m *model) {
	c.lexicon = m.lexicon
	c.all[wordColumn] = new(extract.Column)
	for i := formColumn; i < len(c.all); i++ {
		c.all[i] = extract.NewClosed(numerals(columnSizes[i]))
	}
	c.input.Columns = nil
	for _, name := range m.program.Columns {
		c.input.Columns = append(c.input.Columns, c.all[slices.Index(columnNames[:], name)])
	}
}

// numerals returns "0", "1" and so on, below n.
func numerals(n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = strconv.Itoa(i)
	}
	return words
}

// reset empties the input, and makes room for so many segments.
func (c *columns) reset(segments int) {
	c.all[wordColumn].Reset(segments)
	for _, column := range c.all[formColumn:] {
		column.IDs = vec.Resize(column.IDs, segments)
	}
	c.input.Ends = c.input.Ends[:0]
}

// add gives the input a sequence: the segments of a block at some ascending positions.
func (c *columns) add(p *paragraph, positions []int) {
	first := c.input.Len()
	var sentence sentenceSpan // that holds the segment before, or else the first
	for k, i := range positions {
		row := first + k
		for sentence.end < max(i, 1) {
			sentence = p.sentenceFrom(sentence.end)
		}
		s := &p.segments[i]
		c.all[wordColumn].Add(p.templateWord(i))
		c.all[formColumn].IDs[row] = int32(s.gap)*int32(kinds) + int32(s.kind)
		c.all[ruleColumn].IDs[row] = int32(s.label())
		c.all[placeColumn].IDs[row] = int32(sentence.placeOf(i))
	}
	if c.lexicon != nil && len(positions) > 0 {
		c.fillMatches(p, positions, first)
	}
	c.input.Ends = append(c.input.Ends, first+len(positions))
}

func (c *columns) fillMatches(p *paragraph, positions []int, first int) {
	matches := c.matcher.match(c.lexicon, p)
	for k, i := range positions {
		row := first + k
		c.all[startsColumn].IDs[row] = matches[i].starts
		c.all[endsColumn].IDs[row] = matches[i].ends
		c.all[crossesColumn].IDs[row] = matches[i].crosses
		c.all[pairColumn].IDs[row] = matches[i].pair
	}
}

// templateWord returns the text of segment i as templates see it. Links are all
// alike, as are whole numbers of one length, so that they do not crowd the
// labeller's cache of words.
func (p *paragraph) templateWord(i int) string {
	const zeros = "00000000"
	switch word := p.textOf(i); {
	case p.segments[i].kind == link:
		return "://"
	case p.segments[i].kind == number && len(word) > 1 && !strings.ContainsAny(word, ".,:"):
		return zeros[:min(len(word), len(zeros))]
	default:
		return word
	}
}

// A sentenceSpan is the segments of a sentence, by their roles so far.
type sentenceSpan struct {
	start, end int
	endsInStop bool
}

func (p *paragraph) sentenceFrom(start int) sentenceSpan {
	end := start + 1
	for end < len(p.segments) && p.segments[end].role != startsSentence {
		end++
	}
	return sentenceSpan{start, end, p.endsInStop(end - 1)}
}

// placeOf returns the value of placeColumn for segment i.
func (s sentenceSpan) placeOf(i int) int {
	place := 2 * (distanceBucket(i-s.start)*distanceBuckets + distanceBucket(s.end-i))
	if s.endsInStop {
		place++
	}
	return place
}

// Distances fall into the buckets 0, 1, 2–3, 4–7, 8–15, and more.
const distanceBuckets = 6

func distanceBucket(segments int) int { return min(bits.Len(uint(segments)), distanceBuckets-1) }
