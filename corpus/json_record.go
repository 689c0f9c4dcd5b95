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

// What doccano, Prodigy, Label Studio, spaCy and Hugging Face call the fields
// of a record and of a span.
var (
	textKeys  = []string{"text", "content", "data", "sentence"}
	tokenKeys = []string{"tokens", "words"}
	wordKeys  = []string{"text", "form", "word", "token"} // of one token
	spanKeys  = []string{"spans", "entities", "ents", "label", "labels", "annotations", "annotation", "ner"}

	startKeys = []string{"start", "start_offset", "start_char", "begin", "startOffset"}
	endKeys   = []string{"end", "end_offset", "end_char", "endOffset"}
	typeKeys  = []string{"label", "labels", "type", "tag", "entity", "entity_group", "entity_type"}
)

var errNoRecord = errors.New("not a JSON object that is one record")

type object = map[string]any

func (p *recordParser) decode(data []byte) (*record, error) {
	if isDocument(data) {
		return parseDocument(data)
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	if value == nil {
		return &record{leftOut: unannotated}, nil
	}
	fields, ok := recordFields(value)
	if !ok {
		return nil, errNoRecord
	}
	weight, weighted := fields["weight"].(float64)
	if weighted && weight <= 0 {
		return nil, fmt.Errorf("weight is %v; give a positive number", weight)
	}
	_, isPair := value.([]any)
	r := &record{weight: weight, fromPython: isPair, leftOut: whyLeftOut(fields)}
	if r.leftOut != "" {
		return r, nil
	}
	if !weighted && fields["weight"] != nil {
		r.warnf(`"weight" is not a number, so it does not weigh the record; if it should, write it without quotes`)
	}
	if fields["offset_unit"] == UTF16.String() { // from WriteDoccano, as doccano exports extra fields unchanged
		r.unit, r.unitKnown = UTF16, true
	}
	if isLabelStudioTask(fields) {
		return r, r.readTask(fields)
	}
	if err := r.readText(fields); err != nil {
		return nil, err
	}
	if err := r.readLayers(fields); err != nil {
		return nil, err
	}
	if err := p.readSpans(r, fields); err != nil {
		return nil, err
	}
	r.compareSpans(fields)
	return r, nil
}

// recordFields returns the fields of an object, of spaCy's pair of a text and
// an object, or of a row from Hugging Face's viewer.
func recordFields(value any) (object, bool) {
	if pair, ok := value.([]any); ok && len(pair) == 2 {
		text, isText := pair[0].(string)
		fields, isObject := pair[1].(object)
		if !isText || !isObject {
			return nil, false
		}
		fields["text"] = text
		return fields, true
	}
	fields, ok := value.(object)
	if row, isRow := fields["row"].(object); isRow && fields["row_idx"] != nil {
		return row, true
	}
	return fields, ok
}

// whyLeftOut returns the reason why a record is no gold data, or "".
func whyLeftOut(fields object) string {
	annotation, isExported := fields["annotation_id"] // Label Studio's JSON-MIN
	_, hasError := fields["error"].(string)
	_, hasText := field[any](fields, slices.Concat(textKeys, tokenKeys)...)
	switch {
	case fields["answer"] == "reject":
		return rejected
	case fields["answer"] == "ignore", fields["was_cancelled"] == true:
		return cancelled
	case isExported && (annotation == nil || annotation == ""):
		return unannotated
	case hasError && !hasText:
		return failed
	}
	return ""
}

// readText reads the text and the tokens, of which a record needs one.
func (r *record) readText(fields object) error {
	text, hasText := field[string](fields, textKeys...)
	tokens, hasTokens := field[[]any](fields, slices.Concat(tokenKeys, textKeys)...)
	if _, listed := field[[]any](fields, tokenKeys...); hasTokens && !listed {
		// A list under a key such as "text" holds tokens only if it is all strings or numbers.
		hasTokens = !hasText && len(scalars(tokens)) == len(tokens)
	}
	if !hasText && !hasTokens && fields["annotation_id"] != nil {
		text, hasText = taskText(fields, "", anySpans(fields))
	}
	if data, ok := fields["data"].(object); ok && !hasText { // a task that is yet to be imported
		text, hasText = field[string](data, textKeys...)
	}
	r.text = text
	switch {
	case hasTokens && hasText && len(tokens) > 0 && isSpacyToken(tokens[0]):
		return r.readSpacyTokens(tokens, fields)
	case hasTokens:
		fromProdigy := fields["_input_hash"] != nil || fields["answer"] != nil
		return r.readTokens(tokens, fromProdigy)
	case hasText:
		return nil
	case fields["paragraphs"] != nil:
		return errors.New("this is the training format of spaCy 2, which chaintag does not read; write Doc.to_json() of each document instead")
	case isWrapper(fields):
		return errNoRecord
	}
	return fmt.Errorf(`record has neither "text" nor "tokens"; rename the field that holds them, among %.200s`,
		textio.Printable(strings.Join(slices.Sorted(maps.Keys(fields)), ", ")))
}

// field returns the first of the named fields that has type T.
func field[T any](fields object, keys ...string) (value T, ok bool) {
	for _, key := range keys {
		value, ok = fields[key].(T)
		if ok {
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

// scalars returns the items that can be labels.
func scalars(items []any) []string {
	var labels []string
	for _, item := range items {
		if label, ok := scalar(item); ok {
			labels = append(labels, label)
		}
	}
	return labels
}

// readTokens reads strings, or objects with a text and perhaps labels. Prodigy
// has tokens of white space, which are no words.
func (r *record) readTokens(tokens []any, fromProdigy bool) error {
	r.words = make([]string, 0, len(tokens))
	for t, token := range tokens {
		fields, isObject := token.(object)
		word, ok := token.(string)
		if isObject {
			word, ok = field[string](fields, wordKeys...)
		}
		if !ok {
			return fmt.Errorf(`token %d has no text; give a string, or an object with "text"`, t+1)
		}
		if fromProdigy && isObject && strings.TrimSpace(word) == "" {
			continue
		}
		labels, _ := fields["labels"].(object)
		if err := r.addWord(word, labels); err != nil {
			return err
		}
		if len(labels) > len(r.layers) {
			return fmt.Errorf("token %d has more labels than the first; give every token the same layers", t+1)
		}
	}
	r.fromPython = r.fromPython || fromProdigy
	return nil
}

// addWord adds a word and its labels by layer. The first word sets the layers.
func (r *record) addWord(word string, labels object) error {
	if len(r.words) == 0 {
		for _, name := range slices.Sorted(maps.Keys(labels)) {
			r.layers = append(r.layers, Layer{Name: name})
		}
	}
	r.words = append(r.words, word)
	for i, layer := range r.layers {
		label, ok := scalar(labels[layer.Name])
		if !ok {
			return fmt.Errorf("token %d has no label %.40q; give every token the same layers", len(r.words), layer.Name)
		}
		r.layers[i].Labels = append(layer.Labels, label)
	}
	return nil
}

// readLayers reads the fields that list one label for each token.
func (r *record) readLayers(fields object) error {
	if r.words == nil {
		return nil
	}
	var unnamed []Layer // known only by their labels
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		items, isList := fields[key].([]any)
		if !isList || slices.Contains(tokenKeys, key) || slices.Contains(textKeys, key) {
			continue
		}
		labels, name := scalars(items), cmp.Or(strings.TrimSuffix(key, "_tags"), key)
		complete := len(labels) > 0 && len(labels) == len(r.words) && len(labels) == len(items)
		hasTagsSuffix := name != key // as in Hugging Face's "ner_tags"
		namesLayer := hasTagsSuffix || roleOf(name) == labelRole || strings.HasPrefix(name, "lemma") || name == "feats"
		switch {
		case complete && namesLayer:
			r.layers = append(r.layers, Layer{name, labels})
		case complete && all(labels, isSpanLabel):
			unnamed = append(unnamed, Layer{name, labels})
		case hasTagsSuffix && len(items)+len(r.words) > 0,
			roleOf(name) == labelRole && slices.ContainsFunc(labels, isKnownLabel):
			return fmt.Errorf("%.40q has %s for %s; give one for each", key, textio.Plural(len(labels), "label"), textio.Plural(len(r.words), "token"))
		}
	}
	if r.layers == nil {
		r.layers = unnamed
	}
	return nil
}
