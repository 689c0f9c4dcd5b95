package corpus

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
)

// A jsonSpan is a sentence, a token or an entity as it is written.
type jsonSpan struct {
	Text   string            `json:"text"`
	Type   string            `json:"type,omitempty"`
	Start  int               `json:"start"`
	End    int               `json:"end"`
	Labels map[string]string `json:"labels,omitempty"`
}

// appendJSONL writes a sentence as a record whose offsets count from its start.
func appendJSONL(dst []byte, s *Sentence, added []Layer, unit Unit) []byte {
	var out struct {
		jsonSpan
		Weight   float64    `json:"weight,omitempty"`
		Tokens   []jsonSpan `json:"tokens"`
		Entities []jsonSpan `json:"entities,omitzero"`
	}
	layers := s.layers()
	if labels := s.miscLayer("ner"); labels != nil {
		layers = append(layers, Layer{"ner", labels})
	}
	layers = append(layers, added...)

	text, ranges := s.wordRanges()
	out.Text, out.End, out.Weight = text, unit.Count(text), s.Weight
	var counted, offset int // offset is the length of text[:counted] in the unit
	for t, word := range s.Words() {
		offset += unit.Count(text[counted:ranges[t].start])
		counted = ranges[t].start
		token := jsonSpan{Text: word, Start: offset, End: offset + unit.Count(ranges[t].of(text)), Labels: map[string]string{}}
		for _, layer := range layers {
			token.Labels[cmp.Or(layer.Name, "label")] = layer.Labels[t]
		}
		out.Tokens = append(out.Tokens, token)
	}
	if labels, ok := lastSpanLabels(layers); ok {
		out.Entities = []jsonSpan{} // written even if empty
		for _, span := range AppendSpans(nil, labels) {
			if IsPartial(labels[span.Start]) {
				continue
			}
			first, last := span.Start, span.End-1
			out.Entities = append(out.Entities, jsonSpan{
				Text: text[ranges[first].start:ranges[last].end], Type: span.Type,
				Start: out.Tokens[first].Start, End: out.Tokens[last].End,
			})
		}
	}
	buf := bytes.NewBuffer(dst)
	writeJSON(buf, out)
	return buf.Bytes()
}

// lastSpanLabels returns the labels of the last layer that has a scheme.
func lastSpanLabels(layers []Layer) (labels []string, ok bool) {
	for _, layer := range slices.Backward(layers) {
		if DetectScheme(slices.Values([][]string{layer.Labels})) != None {
			return layer.Labels, true
		}
	}
	return nil, false
}

// writeJSON writes a value on a line. Strings and finite numbers always encode,
// and w either cannot fail or keeps its error for Flush.
func writeJSON(w io.Writer, value any) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
}
