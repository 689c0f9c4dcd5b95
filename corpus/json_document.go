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

	source     offsetTable  // of Text
	extents    []place      // of the tokens, in the document's offsets
	joined     map[int]bool // tokens that are written as one with the token before, as "n't" is
	paragraphs []int        // the tokens that open them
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
	r := &record{document: true, placed: true}
	switch {
	case d.Text != nil:
		r.text = *d.Text
		d.source = byteOffsets(r.text, *d.Offsets)
	case d.Sentences == nil:
		return nil, errors.New(`document has neither "text" nor "sentences"; write it again, and omit at most one of them`)
	}
	find := d.source.place
	if len(d.Sentences) > 0 || d.Sentences != nil && len(d.Entities) == 0 {
		if err := d.readSentences(r); err != nil {
			return nil, err
		}
		places := d.layOut(r)
		find = d.finder(r.tokens, places)
		d.regroup(r, places)
	} else if endTag().MatchString(r.text) {
		r.notef(`a document has HTML in "text" and no "sentences", so its markup is read as words; write it again with its sentences`)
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
		if sentence.NewParagraph && len(sentence.Tokens) > 0 {
			d.paragraphs = append(d.paragraphs, len(r.tokens))
		}
		for t, token := range sentence.Tokens {
			next := len(r.tokens)
			if err := r.addWord(token.Text, token.Labels); err != nil {
				return err
			}
			if err := d.addToken(r, token.Text, place{token.Start, token.End}, t > 0); err != nil {
				return err
			}
			if token.Joined && t > 0 && next < len(r.tokens) {
				d.joined[next] = true
			}
		}
		r.ends = append(r.ends, len(r.tokens))
	}
	return nil
}

// addToken gives the last word a token. Words that do not spell theirs, as "de"
// and "le" do not spell "du", share one.
func (d *document) addToken(r *record, word string, extent place, mayShare bool) error {
	last := len(r.tokens) - 1
	switch {
	case word == "" || extent.start >= extent.end:
		return fmt.Errorf(`token %d lacks its "text", "start" or "end"; restore them`, len(r.words))
	case mayShare && extent == d.extents[last]:
		r.tokens[last].End++
		if at, ok := d.source.place(extent.start, extent.end); ok {
			r.tokens[last].Form = at.of(r.text)
		}
	case last >= 0 && extent.end < d.extents[last].end:
		return fmt.Errorf("token %d, %.40q, is out of order; restore its offsets", len(r.words), word)
	default:
		r.tokens = append(r.tokens, Token{Form: word, Start: len(r.words) - 1, End: len(r.words)})
		d.extents = append(d.extents, extent)
	}
	return nil
}

// layOut makes the record's text what a reader sees of the source, and returns
// the places of the tokens in it.
func (d *document) layOut(r *record) []place {
	places, plain := locate(r.tokens, r.text)
	if !plain {
		for i := 1; i < len(r.tokens); i++ {
			r.tokens[i-1].SpaceAfter = !d.joined[i] && d.isSpaceBefore(r, i)
		}
		r.text, places = join(r.tokens)
	}
	return places
}

// regroup marks the paragraphs, and makes one token of those that are joined.
func (d *document) regroup(r *record, places []place) {
	r.paragraphs = map[int]bool{}
	for _, i := range d.paragraphs {
		r.paragraphs[places[i].start] = true
	}
	tokens, start := make([]Token, 0, len(r.tokens)), 0
	before := make([]int, len(r.tokens)+1) // how many new tokens precede each old one
	for i, token := range r.tokens {
		if d.joined[i] && places[i-1].end == places[i].start {
			last := &tokens[len(tokens)-1]
			last.Form, last.End = r.text[start:places[i].end], token.End
		} else {
			tokens, start = append(tokens, token), places[i].start
		}
		before[i+1] = len(tokens)
	}
	r.tokens = tokens
	for i, end := range r.ends {
		r.ends[i] = before[end]
	}
}

// finder returns a function that maps a range of the source to one among the
// places of the tokens.
func (d *document) finder(tokens []Token, places []place) func(start, end int) (place, bool) {
	// inside returns the byte at an offset in token i, if the token stands in the source as it reads.
	tables := map[int]offsetTable{}
	inside := func(i, offset, otherwise int) int {
		extent := d.extents[i]
		if offset <= extent.start || offset >= extent.end {
			return otherwise
		}
		if tables[i] == nil {
			tables[i] = byteOffsets(tokens[i].Form, *d.Offsets)
		}
		if at, ok := tables[i].place(0, offset-extent.start); ok && len(tables[i])-1 == extent.end-extent.start {
			return places[i].start + at.end
		}
		return otherwise
	}
	return func(start, end int) (place, bool) {
		first := sort.Search(len(places), func(i int) bool { return d.extents[i].end > start })
		last := sort.Search(len(places), func(i int) bool { return d.extents[i].start >= end }) - 1
		if start < 0 || start >= end || first > last || d.Text != nil && end >= len(d.source) {
			return place{}, false
		}
		return place{inside(first, start, places[first].start), inside(last, end, places[last].end)}, true
	}
}

var (
	anyTag = lazyRegexp(`<[^<>]*>`)
	endTag = lazyRegexp(`</[a-zA-Z]\w*>`)
)

// isSpaceBefore judges what parts token i from the one before, which may be markup alone.
func (d *document) isSpaceBefore(r *record, i int) bool {
	start, end := d.extents[i-1].end, d.extents[i].start
	gap, ok := d.source.place(start, end)
	if !ok {
		return start < end
	}
	before, _ := utf8.DecodeLastRuneInString(r.tokens[i-1].Form)
	after, _ := utf8.DecodeRuneInString(r.tokens[i].Form)
	return unicode.IsLetter(before) && unicode.IsLetter(after) || strings.ContainsAny(anyTag().ReplaceAllString(gap.of(r.text), ""), " \t\r\n\u00a0&")
}

// readEntities reads the list that people correct, which replaces the labels
// of the tokens in every layer of spans.
func (d *document) readEntities(r *record, find func(start, end int) (place, bool)) error {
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
	usual := spanLayer
	if len(r.spanLayers) > 0 && !slices.Contains(r.spanLayers, spanLayer) {
		usual = r.spanLayers[0]
	}
	for i, e := range d.Entities {
		if e.Start == nil || e.End == nil || e.Type == nil {
			return fmt.Errorf(`entity %d lacks its "type", "start" or "end"; add it`, i+1)
		}
		at, ok := find(*e.Start, *e.End)
		if !ok {
			return fmt.Errorf("entity %d-%d does not fit the words of the text, in %v; correct it", *e.Start, *e.End, *d.Offsets)
		}
		if e.Text != "" && !spells(at.of(r.text), e.Text) {
			r.notef(`entity %d-%d is read as %.40q, in %v, though its "text" is %.40q; make them agree`, *e.Start, *e.End, at.of(r.text), *d.Offsets, e.Text)
		}
		layer := cmp.Or(e.Layer, usual)
		if err := r.addSpanLayer(layer); err != nil {
			return err
		}
		r.spans = append(r.spans, textSpan{start: *e.Start, end: *e.End, label: trim(*e.Type), layer: layer, at: at})
	}
	return nil
}
