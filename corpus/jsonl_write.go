package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// appendJSONL writes a sentence as a record whose offsets count from its start.
func appendJSONL(dst []byte, s *Sentence, added []Layer, unit Unit) []byte {
	type piece struct {
		Text   string            `json:"text"`
		Type   string            `json:"type,omitempty"`
		Start  int               `json:"start"`
		End    int               `json:"end"`
		Labels map[string]string `json:"labels,omitempty"`
	}
	var out struct {
		piece
		Weight   float64 `json:"weight,omitempty"`
		Tokens   []piece `json:"tokens"`
		Entities []piece `json:"entities,omitzero"`
	}
	layers := s.layers()
	if labels := s.miscLayer("ner"); labels != nil {
		layers = append(layers, Layer{"ner", labels})
	}
	layers = append(layers, added...)

	text, places := s.wordPlaces()
	out.Text, out.End, out.Weight = text, unit.Count(text), s.Weight
	var done, offset int
	for t, word := range s.Words() {
		offset, done = offset+unit.Count(text[done:places[t].start]), places[t].start
		token := piece{Text: word, Start: offset, End: offset + unit.Count(text[done:places[t].end]), Labels: map[string]string{}}
		for _, layer := range layers {
			token.Labels[cmp.Or(layer.Name, "label")] = layer.Labels[t]
		}
		out.Tokens = append(out.Tokens, token)
	}
	for _, layer := range slices.Backward(layers) {
		if DetectScheme(slices.Values([][]string{layer.Labels})) != None {
			out.Entities = []piece{}
			for _, span := range AppendSpans(nil, layer.Labels) {
				first, last := span.Start, span.End-1
				out.Entities = append(out.Entities, piece{
					Text: text[places[first].start:places[last].end], Type: span.Type,
					Start: out.Tokens[first].Start, End: out.Tokens[last].End,
				})
			}
			break
		}
	}
	buf := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(buf)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(out) // strings and finite numbers always encode
	return buf.Bytes()
}

// wordPlaces returns the text and where each word is in it. Words that do not
// spell their token, as "de" and "le" do not spell "du", share its place.
func (s *Sentence) wordPlaces() (string, []place) {
	text, tokens, words := s.givenText(), s.Tokens(), s.Words()
	places, ok := locate(tokens, text)
	if !ok {
		text, places = join(tokens)
	}
	out := make([]place, len(words))
	for i, token := range tokens {
		spelt := strings.Join(words[token.Start:token.End], "") == token.Form
		at := places[i]
		for t := token.Start; t < token.End; t++ {
			if out[t] = at; spelt {
				at.start += len(words[t])
				out[t].end = at.start
			}
		}
	}
	return text, out
}
