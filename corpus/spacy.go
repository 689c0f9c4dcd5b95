package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// spacyLayers gives the layer of each label that Doc.to_json has for a token.
var spacyLayers = [...]struct{ key, layer string }{{"pos", "upos"}, {"tag", "xpos"}, {"lemma", "lemma"}, {"morph", "feats"}}

// isSpacyToken reports whether a token has offsets in place of a text.
func isSpacyToken(token any) bool {
	fields, _ := token.(object)
	_, hasText := field[string](fields, wordKeys...)
	return !hasText && fields["start"] != nil && fields["end"] != nil
}

// readSpacyTokens reads the tokens and sentences of Doc.to_json, without the
// tokens of white space.
func (r *record) readSpacyTokens(tokens []any, doc object) error {
	r.unit, r.unitKnown = Runes, true
	sentenceStarts := map[int]bool{} // offsets at which sentences start
	sentences, _ := doc["sents"].([]any)
	for _, sentence := range sentences {
		fields, _ := sentence.(object)
		start, _ := integer(fields["start"])
		sentenceStarts[start] = true
	}
	offsets, labels := byteOffsets(r.text, Runes), object{}
	r.words = []string{}
	prevEnd := 0
	for t, token := range tokens {
		fields, _ := token.(object)
		start, _ := integer(fields["start"])
		end, _ := integer(fields["end"])
		at, ok := offsets.toBytes(start, end)
		if !ok || start < prevEnd {
			return fmt.Errorf(`token %d does not fit the text; give each a "start" and an "end" in code points, in order`, t+1)
		}
		prevEnd = end
		if sentenceStarts[start] {
			r.open(opensSentence)
		}
		word := at.of(r.text)
		if strings.TrimSpace(word) == "" {
			continue
		}
		for _, l := range spacyLayers {
			if label, ok := fields[l.key].(string); ok {
				labels[l.layer] = cmp.Or(trim(label), "_")
			} else if labels[l.layer] != nil {
				labels[l.layer] = "_"
			}
		}
		if err := r.addWord(word, labels); err != nil {
			return err
		}
	}
	return nil
}

// readSpanGroups reads Doc.spans, if there are no entities. Of several groups
// each is a layer.
func (r *record) readSpanGroups(groups object) error {
	if r.spanLayers != nil {
		r.warnf(`the groups under "spans" are not read; if they are the ones you mean, remove the entities`)
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		layer := name
		if len(groups) == 1 {
			layer = defaultSpanLayer
		}
		items, isList := groups[name].([]any)
		if !isList {
			return fmt.Errorf(`%.40q under "spans" is not a list; put the spans in [ ]`, name)
		}
		if err := r.addSpanLayer(layer); err != nil {
			return err
		}
		if err := r.addSpans(name, items, layer); err != nil {
			return err
		}
	}
	return nil
}
