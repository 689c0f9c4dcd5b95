package tagger

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/docjson"
)

// MarshalJSON writes the document as an [Encoder] does, in its own offsets.
func (d Document) MarshalJSON() ([]byte, error) {
	var line bytes.Buffer
	e := NewEncoder(&line)
	e.Offsets = d.Offsets
	err := e.Encode(&d)
	return bytes.TrimSuffix(line.Bytes(), []byte("\n")), err
}

// MarshalJSON writes the sentence with its text and its entities.
func (s Sentence) MarshalJSON() ([]byte, error) {
	var w docjson.Writer
	w.Span(s.Text, s.Start, s.End)
	writeSentenceMembers(&w, &s, s.NewParagraph)
	w.Raw(`,"entities":[`)
	writeEntities(&w, s.Entities)
	w.Raw("]}")
	return w.Bytes, nil
}

// MarshalJSON writes the token with its labels by layer.
func (t Token) MarshalJSON() ([]byte, error) {
	var w docjson.Writer
	writeToken(&w, &t)
	return w.Bytes, nil
}

// MarshalJSON writes the entity as it stands in a document.
func (e Entity) MarshalJSON() ([]byte, error) {
	var w docjson.Writer
	writeEntities(&w, []Entity{e})
	return w.Bytes, nil
}

func writeSentence(w *docjson.Writer, s *Sentence, newParagraph bool) {
	w.Comma()
	w.Raw("{")
	w.Range(s.Start, s.End)
	writeSentenceMembers(w, s, newParagraph)
	w.Raw("}")
}

func writeSentenceMembers(w *docjson.Writer, s *Sentence, newParagraph bool) {
	if newParagraph {
		w.Raw(`,"new_paragraph":true`)
	}
	w.Raw(`,"tokens":[`)
	for i := range s.Tokens {
		writeToken(w, &s.Tokens[i])
	}
	w.Raw("]")
}

func writeToken(w *docjson.Writer, t *Token) {
	layers := t.layerNames()
	if len(layers) != len(t.Labels) {
		layers = numberedLayers(len(t.Labels))
	}
	w.Token(t.Text, t.Start, t.End, layers, t.Labels)
	if t.Joined {
		w.Raw(`,"joined":true`)
	}
	w.Raw("}")
}

// numberedLayers names the layers of labels that came without names.
func numberedLayers(n int) []string {
	layers := make([]string, n)
	for i := range layers {
		layers[i] = strconv.Itoa(i)
	}
	return layers
}

func writeEntities(w *docjson.Writer, entities []Entity) {
	for i := range entities {
		e := &entities[i]
		w.OpenEntity(e.Text, e.Type, &e.Layer, e.Start, e.End, e.Confidence)
		w.CloseEntity(e.Name, e.Value)
	}
}

// UnmarshalJSON reads a document, whose offsets it checks. Members that were
// omitted stay empty. The line of a bad record gives an error.
func (d *Document) UnmarshalJSON(data []byte) error {
	read := struct {
		Text      *string
		Language  string
		Offsets   corpus.Unit
		Sentences []Sentence
		Entities  []Entity
		Input     json.RawMessage
		Error     string
	}{Offsets: corpus.Bytes}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	if read.Error != "" {
		return fmt.Errorf("not a document, but the report of a bad record: %.200q", read.Error)
	}
	fresh := Document{Language: read.Language, Offsets: read.Offsets, Sentences: orNil(read.Sentences), Entities: orNil(read.Entities), Input: read.Input}
	length := math.MaxInt
	if read.Text != nil {
		fresh.Text, length = *read.Text, read.Offsets.Count(*read.Text)
	}
	if err := fresh.checkOffsets(length); err != nil {
		return err
	}
	fresh.completeSentences()
	*d = fresh
	return nil
}

func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

func (d *Document) checkOffsets(length int) error {
	outside := func(start, end, from, to int) bool { return start < from || end < start || to < end }
	previous := 0
	for i, s := range d.Sentences {
		if outside(s.Start, s.End, previous, length) {
			return fmt.Errorf("sentence %d runs from %d to %d %v, which is out of order or not in the text", i+1, s.Start, s.End, d.Offsets)
		}
		previous = s.Start
		for _, t := range s.Tokens {
			if outside(t.Start, t.End, s.Start, s.End) {
				return fmt.Errorf("the token %.40q runs from %d to %d, which is not in its sentence", t.Text, t.Start, t.End)
			}
		}
	}
	for _, e := range d.Entities {
		if outside(e.Start, e.End, 0, length) {
			return fmt.Errorf("the entity %.40q runs from %d to %d %v, which is not in the text", e.Text, e.Start, e.End, d.Offsets)
		}
	}
	return nil
}

// completeSentences fills in what a document's JSON leaves to be worked out.
func (d *Document) completeSentences() {
	if len(d.Sentences) == 0 {
		return
	}
	d.Sentences[0].NewParagraph = true
	for i := range d.Entities {
		e := &d.Entities[i]
		at := sort.Search(len(d.Sentences)-1, func(i int) bool { return d.Sentences[i].End > e.Start })
		if s := &d.Sentences[at]; s.findTokens(e) {
			s.Entities = append(s.Entities, *e)
		}
	}
	r := offsetConverter{text: d.Text, unit: d.Offsets}
	for i := range d.Sentences {
		s := &d.Sentences[i]
		s.setText(d.Text, r.bytesAt(s.Start), r.bytesAt(s.End))
		if len(s.Tokens) > 0 {
			layers := s.Tokens[0].layerNames()
			slices.SortStableFunc(s.Entities, func(a, b Entity) int {
				return cmp.Or(slices.Index(layers, a.Layer)-slices.Index(layers, b.Layer), a.Start-b.Start)
			})
		}
	}
}

// findTokens tells an entity which tokens it covers, and reports whether there are any.
func (s *Sentence) findTokens(e *Entity) bool {
	first := sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].End > e.Start })
	end := sort.Search(len(s.Tokens), func(i int) bool { return s.Tokens[i].Start >= e.End })
	if first >= end {
		e.FirstToken, e.EndToken = 0, 0
		return false
	}
	e.FirstToken, e.EndToken = first, end
	return true
}

// UnmarshalJSON reads a sentence, also as the first release stored it.
func (s *Sentence) UnmarshalJSON(data []byte) error {
	type fields Sentence // without its methods
	var read struct {
		fields
		Paragraph bool `json:"new_paragraph"`
	}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	*s = Sentence(read.fields)
	s.NewParagraph = s.NewParagraph || read.Paragraph
	s.Tokens, s.Entities = orNil(s.Tokens), orNil(s.Entities)
	for i := range s.Tokens {
		t, first := &s.Tokens[i], &s.Tokens[0]
		if len(t.Labels) != len(first.Labels) || !slices.Equal(t.layerNames(), first.layerNames()) {
			return fmt.Errorf("the token %.40q has other layers than the first of its sentence; give all the same, in the same order", t.Text)
		}
		t.layers = first.layers
	}
	for i := range s.Entities {
		s.findTokens(&s.Entities[i])
	}
	return nil
}

// UnmarshalJSON reads a token, also as the first release stored it.
func (t *Token) UnmarshalJSON(data []byte) error {
	type fields Token // without its methods
	var read struct {
		fields
		Labels labelsJSON
	}
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	*t = Token(read.fields)
	t.Labels = read.Labels.labels
	if layers := read.Labels.layers; layers != nil {
		t.layers = &layers
	}
	return nil
}

// labelsJSON reads labels by layer in their order, which a map would lose.
type labelsJSON struct{ layers, labels []string }

func (l *labelsJSON) UnmarshalJSON(data []byte) error {
	*l = labelsJSON{}
	if data[0] != '{' {
		return json.Unmarshal(data, &l.labels)
	}
	for member := range docjson.Members(string(data)) {
		label, ok := docjson.Unquote(member.Value)
		if !ok {
			return errors.New("a token's label is not a string")
		}
		l.layers, l.labels = append(l.layers, member.Name), append(l.labels, label)
	}
	return nil
}
