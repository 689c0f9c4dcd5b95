package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

// A record is a line of JSON, freed of the differences between the tools that
// write such files: doccano, Prodigy, Label Studio, spaCy and Hugging Face.
type record struct {
	text     string
	words    []string // nil if the text is not tokenized
	layers   []Layer
	spans    []textSpan
	hasSpans bool // even if there are none in this record
	weight   float64
	rejected bool
}

// A textSpan is a labelled range of characters, and its text if that is given.
type textSpan struct {
	start, end  int
	label, text string
}

const oneRecordALine = "put one whole JSON record on each line, as jq -c '.[]' does for an array"

type object = map[string]any

func parseRecord(line []byte) (*record, error) {
	var value any
	if err := json.Unmarshal(line, &value); err != nil {
		return nil, fmt.Errorf("%w; %s", err, oneRecordALine)
	}
	fields, ok := flatten(value)
	if !ok {
		return nil, errors.New("not a JSON object; " + oneRecordALine)
	}
	r := &record{rejected: fields["answer"] == "reject" || fields["answer"] == "ignore", hasSpans: fields["answer"] == "accept"}
	text, hasText := field[string](fields, "text", "content", "data", "sentence")
	tokens, hasTokens := field[[]any](fields, "tokens", "words")
	if r.text = text; !hasText && !hasTokens {
		return nil, errors.New(`record has neither "text" nor "tokens"; rename the field that holds them`)
	}
	if r.weight, ok = fields["weight"].(float64); ok && r.weight <= 0 {
		return nil, fmt.Errorf("weight is %v; give a positive number", r.weight)
	}
	if hasTokens {
		if err := r.readTokens(tokens); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if items, ok := fields[key].([]any); ok && key != "tokens" && key != "words" {
			if err := r.readList(key, items); err != nil {
				return nil, err
			}
		}
	}
	if base, ok := integer(fields["start"]); ok { // offsets count from the start of a longer text
		for i := range r.spans {
			r.spans[i].start -= base
			r.spans[i].end -= base
		}
	}
	// The default label goes last.
	rank := func(l Layer) int { return slices.Index([]string{"upos", "tags", "label", "labels", "ner"}, l.Name) }
	slices.SortStableFunc(r.layers, func(a, b Layer) int { return rank(a) - rank(b) })
	return r, nil
}

// flatten brings the nested fields of spaCy's pairs and Label Studio's tasks to the top.
func flatten(value any) (object, bool) {
	if pair, ok := value.([]any); ok && len(pair) == 2 {
		text, isText := pair[0].(string)
		fields, ok := pair[1].(object)
		if ok {
			fields["text"] = text
		}
		return fields, ok && isText
	}
	fields, ok := value.(object)
	if data, isTask := fields["data"].(object); isTask {
		fields["text"] = data["text"]
		if annotations, _ := fields["annotations"].([]any); len(annotations) > 0 {
			first, _ := annotations[0].(object)
			results, _ := first["result"].([]any)
			spans := []any{}
			for _, result := range results {
				if result, _ := result.(object); result["type"] == "labels" {
					spans = append(spans, result["value"])
				}
			}
			fields["annotations"] = spans
		}
	}
	return fields, ok
}

// field returns the first of the named fields that has type T.
func field[T any](fields object, keys ...string) (value T, ok bool) {
	for _, key := range keys {
		if value, ok = fields[key].(T); ok {
			break
		}
	}
	return value, ok
}

func integer(value any) (int, bool) {
	x, ok := value.(float64)
	return int(x), ok && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
}

// scalar returns a label that is given as a string or as a number.
func scalar(value any) (string, bool) {
	if n, ok := integer(value); ok {
		return strconv.Itoa(n), true
	}
	s, ok := value.(string)
	return trim(s), ok && trim(s) != ""
}

func (r *record) readTokens(tokens []any) error {
	r.words = make([]string, len(tokens))
	for t, token := range tokens {
		fields, isObject := token.(object)
		word, ok := token.(string)
		if isObject {
			word, ok = field[string](fields, "text", "form", "word", "token")
		}
		if r.words[t] = word; !ok {
			return fmt.Errorf(`token %d has no text; give a string, or an object with "text"`, t+1)
		}
		labels, _ := fields["labels"].(object)
		if t == 0 {
			for _, name := range slices.Sorted(maps.Keys(labels)) {
				r.layers = append(r.layers, Layer{Name: name})
			}
		}
		for i, layer := range r.layers {
			label, ok := scalar(labels[layer.Name])
			if !ok {
				return fmt.Errorf("token %d has no label %.40q; give every token the same layers", t+1, layer.Name)
			}
			r.layers[i].Labels = append(layer.Labels, label)
		}
	}
	return nil
}

// readList reads a field that may list spans, or one label for each token.
func (r *record) readList(key string, items []any) error {
	var labels []string
	for _, item := range items {
		if label, ok := scalar(item); ok {
			labels = append(labels, label)
		}
	}
	name := cmp.Or(strings.TrimSuffix(key, "_tags"), key)
	switch {
	case len(labels) > 0 && len(labels) == len(r.words) && len(labels) == len(items):
		if roleOf(name) == labelRole || strings.HasPrefix(name, "lemma") || name == "feats" || name != key {
			r.layers = append(r.layers, Layer{name, labels})
		}
	case r.words != nil && (name != key && len(items)+len(r.words) > 0 || roleOf(name) == labelRole && slices.ContainsFunc(labels, isWordTag)):
		return fmt.Errorf("%.40q has %s for %s; give one for each", key, textio.Plural(len(labels), "label"), textio.Plural(len(r.words), "token"))
	case len(labels) == 0 && len(r.spans) == 0 && slices.Contains([]string{"spans", "entities", "ents", "label", "labels", "annotations"}, key):
		r.hasSpans = true
		for i, item := range items {
			span, ok := readSpan(item)
			if !ok {
				return fmt.Errorf(`item %d of %q is not a span; give [start, end, "LABEL"], or an object with "start", "end" and "label"`, i+1, key)
			}
			r.spans = append(r.spans, span)
		}
	}
	return nil
}

func readSpan(item any) (span textSpan, ok bool) {
	parts, _ := item.([]any)
	if fields, isObject := item.(object); isObject {
		start, _ := field[any](fields, "start", "start_offset", "start_char", "begin")
		end, _ := field[any](fields, "end", "end_offset", "end_char")
		label, _ := field[any](fields, "label", "labels", "type", "tag", "entity")
		if list, _ := label.([]any); len(list) == 1 {
			label = list[0]
		}
		parts = []any{start, end, label}
		span.text, _ = fields["text"].(string)
	}
	if len(parts) < 3 {
		return span, false
	}
	var hasStart, hasEnd bool
	span.start, hasStart = integer(parts[0])
	span.end, hasEnd = integer(parts[1])
	span.label, ok = scalar(parts[2])
	return span, ok && hasStart && hasEnd
}
