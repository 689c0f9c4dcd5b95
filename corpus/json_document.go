package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/lazy"
)

// A document is what a tagger writes for a file or a record. Its offsets point
// into a source that may hold markup, or be left out.
type document struct {
	Text      *string           `json:"text"`
	Offsets   *Unit             `json:"offsets"`
	Sentences []json.RawMessage `json:"sentences"` // decoded one by one, to spare memory
	Entities  []struct {
		Text, Layer string
		Type        *string
		Start, End  *int
	} `json:"entities"`

	source  offsetTable  // of Text
	extents []extent     // of the tokens, in the document's offsets
	joined  map[int]bool // tokens that are written as one with the token before, as "n't" is
}

// isDocument tells a document from other records by its unit of offsets.
func isDocument(data []byte) bool {
	var head struct{ Offsets *Unit }
	return bytes.Contains(data, []byte(`"offsets"`)) && json.Unmarshal(data, &head) == nil && head.Offsets != nil
}

// explainType rewrites an error about a Go type for those who edit JSON.
func explainType(err error) error {
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q of a document cannot be a JSON %s; correct it", strings.ToLower(cmp.Or(e.Field, "sentences")), e.Value)
	}
	return err
}

func parseDocument(data []byte) (*record, error) {
	var d document
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, explainType(err)
	}
	r := &record{document: true, spansLocated: true}
	switch {
	case d.Text != nil:
		r.text = *d.Text
		d.source = byteOffsets(r.text, *d.Offsets)
	case d.Sentences == nil:
		return nil, errors.New(`document has neither "text" nor "sentences"; write it again, and omit at most one of them`)
	}
	find := d.source.toBytes
	if len(d.Sentences) > 0 || d.Sentences != nil && len(d.Entities) == 0 {
		if err := d.readSentences(r); err != nil {
			return nil, err
		}
		ranges := d.stripMarkup(r)
		find = d.rangeMapper(r.tokens, ranges)
		d.regroup(r, ranges)
	} else if endTag().MatchString(r.text) {
		r.warnf(`a document has HTML in "text" and no "sentences", so its markup is read as words; write it again with its sentences`)
	}
	return r, d.readEntities(r, find)
}

func (d *document) readSentences(r *record) error {
	r.words, r.tokens, d.joined = []string{}, []Token{}, map[int]bool{}
	for _, raw := range d.Sentences {
		var sentence struct {
			NewParagraph bool `json:"new_paragraph"`
			Tokens       []struct {
				Text       string
				Start, End int
				Joined     bool
				Labels     object
			}
		}
		if err := json.Unmarshal(raw, &sentence); err != nil {
			return explainType(err)
		}
		r.open(opensSentence)
		if sentence.NewParagraph {
			r.open(opensParagraph)
		}
		for t, token := range sentence.Tokens {
			next := len(r.tokens)
			if err := r.addWord(token.Text, token.Labels); err != nil {
				return err
			}
			if err := d.addToken(r, token.Text, extent{token.Start, token.End}, t > 0); err != nil {
				return err
			}
			if token.Joined && t > 0 && next < len(r.tokens) {
				d.joined[next] = true
			}
		}
	}
	return nil
}

// addToken gives the last word a token. Words with the same extent share one, as
// "de" and "le" share "du".
func (d *document) addToken(r *record, word string, e extent, mayShare bool) error {
	last := len(r.tokens) - 1
	switch {
	case word == "" || e.start >= e.end:
		return fmt.Errorf(`token %d lacks its "text", "start" or "end"; restore them`, len(r.words))
	case mayShare && e == d.extents[last]:
		r.tokens[last].End++
		if at, ok := d.source.toBytes(e.start, e.end); ok {
			r.tokens[last].Form = at.of(r.text)
		}
	case last >= 0 && e.end < d.extents[last].end:
		return fmt.Errorf("token %d, %.40q, is out of order; restore its offsets", len(r.words), word)
	default:
		r.tokens = append(r.tokens, Token{Form: word, SpaceAfter: true, Start: len(r.words) - 1, End: len(r.words)})
		d.extents = append(d.extents, e)
	}
	return nil
}

// stripMarkup rebuilds the record's text from its tokens if anything visible stands
// between them, and returns where the tokens are in the text.
func (d *document) stripMarkup(r *record) []byteRange {
	ranges, plain := locate(r.tokens, r.text)
	if !plain {
		for i := 1; i < len(r.tokens); i++ {
			r.tokens[i-1].SpaceAfter = !d.joined[i] && d.isSpaceBefore(r, i)
		}
		r.text, ranges = join(r.tokens)
	}
	return ranges
}

// regroup makes one token of those that are joined.
func (d *document) regroup(r *record, ranges []byteRange) {
	tokens, start := make([]Token, 0, len(r.tokens)), 0
	for i, token := range r.tokens {
		if d.joined[i] && ranges[i-1].end == ranges[i].start {
			last := &tokens[len(tokens)-1]
			last.Form, last.End = r.text[start:ranges[i].end], token.End
		} else {
			tokens = append(tokens, token)
			start = ranges[i].start
		}
	}
	r.tokens = tokens
}

// rangeMapper returns a function that maps offsets in the source to bytes of the
// record's text, in which the tokens have the given ranges.
func (d *document) rangeMapper(tokens []Token, ranges []byteRange) func(start, end int) (byteRange, bool) {
	tables := map[int]offsetTable{} // by token, made when needed
	// inside maps an offset strictly within token i. It returns otherwise for any
	// other offset, or if the source writes the token differently, as with "&amp;".
	inside := func(i, offset, otherwise int) int {
		e := d.extents[i]
		if offset <= e.start || offset >= e.end {
			return otherwise
		}
		if tables[i] == nil {
			tables[i] = byteOffsets(tokens[i].Form, *d.Offsets)
		}
		sameLength := len(tables[i])-1 == e.end-e.start
		if at, ok := tables[i].toBytes(0, offset-e.start); ok && sameLength {
			return ranges[i].start + at.end
		}
		return otherwise
	}
	return func(start, end int) (byteRange, bool) {
		first := sort.Search(len(ranges), func(i int) bool { return d.extents[i].end > start })
		last := sort.Search(len(ranges), func(i int) bool { return d.extents[i].start >= end }) - 1
		if start < 0 || start >= end || first > last || d.Text != nil && end >= len(d.source) {
			return byteRange{}, false
		}
		return byteRange{inside(first, start, ranges[first].start), inside(last, end, ranges[last].end)}, true
	}
}

var (
	anyTag = lazy.Regexp(`<[^<>]*>`)
	endTag = lazy.Regexp(`</[a-zA-Z]\w*>`)
)

// isSpaceBefore reports whether a space should separate token i from the one before.
// In the source, markup alone may stand between them.
func (d *document) isSpaceBefore(r *record, i int) bool {
	start, end := d.extents[i-1].end, d.extents[i].start
	gap, ok := d.source.toBytes(start, end)
	if !ok {
		return start < end
	}
	before, _ := utf8.DecodeLastRuneInString(r.tokens[i-1].Form)
	after, _ := utf8.DecodeRuneInString(r.tokens[i].Form)
	if unicode.IsLetter(before) && unicode.IsLetter(after) {
		return true
	}
	withoutTags := anyTag().ReplaceAllString(gap.of(r.text), "")
	return strings.ContainsAny(withoutTags, " \t\r\n\u00a0&") // "&" as in "&nbsp;"
}

// readEntities reads the list that people correct, which replaces the labels
// of the tokens in every layer of spans.
func (d *document) readEntities(r *record, find func(start, end int) (byteRange, bool)) error {
	if d.Entities == nil {
		return nil
	}
	for _, layer := range r.layers {
		if isSpanLayer(layer) {
			if err := r.addSpanLayer(layer.Name); err != nil {
				return err
			}
		}
	}
	defaultLayer := defaultSpanLayer
	if len(r.spanLayers) > 0 && !slices.Contains(r.spanLayers, defaultSpanLayer) {
		defaultLayer = r.spanLayers[0]
	}
	for i, e := range d.Entities {
		if e.Start == nil || e.End == nil || e.Type == nil {
			return fmt.Errorf(`entity %d lacks its "type", "start" or "end"; add it`, i+1)
		}
		at, ok := find(*e.Start, *e.End)
		if !ok {
			return fmt.Errorf("entity %d-%d does not fit the words of the text, in %v; correct it", *e.Start, *e.End, *d.Offsets)
		}
		if e.Text != "" && !matchesQuote(at.of(r.text), e.Text) {
			r.warnf(`entity %d-%d is read as %.40q, in %v, though its "text" is %.40q; make them agree`, *e.Start, *e.End, at.of(r.text), *d.Offsets, e.Text)
		}
		layer := cmp.Or(e.Layer, defaultLayer)
		if err := r.addSpanLayer(layer); err != nil {
			return err
		}
		r.spans = append(r.spans, textSpan{start: *e.Start, end: *e.End, label: trim(*e.Type), layer: layer, at: at})
	}
	return nil
}
