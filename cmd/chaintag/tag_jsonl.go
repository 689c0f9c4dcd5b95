package main

import (
	"slices"

	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/tagger"
)

// A locator turns a range of bytes in a window into the offsets that users see.
type locator = func(start, end int) (int, int)

// extras are further members of the objects in a line, each after a comma.
type extras struct {
	sentence []byte
	tokens   [][]byte // may be nil
}

// appendJSONL appends the view of a document that has a line for each sentence.
func appendJSONL(dst []byte, s *tagger.Sentence, layers []string, locate locator, more extras) []byte {
	w := docjson.Writer{Bytes: dst, Locate: locate}
	w.Span(s.Text, s.Start, s.End)
	w.Raw(`,"tokens":[`)
	for i := range s.Tokens {
		t := &s.Tokens[i]
		w.Token(t.Text, t.Start, t.End, layers, t.Labels)
		if more.tokens != nil {
			w.Bytes = append(w.Bytes, more.tokens[i]...)
		}
		w.Raw("}")
	}
	w.Raw(`],"entities":[`)
	for _, e := range s.Entities {
		w.Comma()
		w.Span(e.Text, e.Start, e.End)
		w.Member("type")
		w.String(e.Type)
		w.Member("confidence")
		w.Probability(e.Confidence)
		w.Raw("}")
	}
	w.Raw("]")
	return append(append(w.Bytes, more.sentence...), "}\n"...)
}

// ownMembers are the names that a line may have of itself.
var ownMembers = []string{"text", "start", "end", "tokens", "entities", "file", "probability", "paths"}

// jsonlMembers returns the members of an object, each after a comma, and with
// "input_" before a name that is taken.
func jsonlMembers(object []byte, taken []string) []byte {
	w := docjson.Writer{Continued: true}
	for m := range docjson.Members(string(object)) {
		if slices.Contains(taken, m.Name) {
			m.Name = "input_" + m.Name
		}
		w.Member(m.Name)
		w.Raw(m.Value)
	}
	return w.Bytes
}
