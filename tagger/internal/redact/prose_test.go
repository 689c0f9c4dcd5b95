package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestForeignProseIsTakenOutOfASpan(t *testing.T) {
	for _, c := range []struct{ typ, tagged, want string }{
		{person, "die/DET Rechnung/NOUN", ""},
		{person, "Herrn/NOUN Koch/PROPN", "Herrn Koch"},
		{address, "Anna/PROPN wohnt/VERB in/ADP der/DET Au/PROPN 5/NUM ./PUNCT", "Au 5"},
		{address, "wohne/VERB seit/ADP kurzem/ADJ", ""},
		{address, "1911/NUM in/ADP Bonn/PROPN", ""},
		{place, "moro/VERB em/ADP Faro/PROPN", "Faro"},
		{person, "anna/PROPN koch/PROPN rief/VERB", "anna koch"},
		{person, "ANNA/NOUN KOCH/NOUN", "ANNA KOCH"},
		{secret, "Geheimnis/NOUN", "Geheimnis"},
	} {
		var words ForeignWords
		text := ""
		for token := range strings.FieldsSeq(c.tagged) {
			word, upos, _ := strings.Cut(token, "/")
			words = append(words, Span{Start: len(text), End: len(text) + len(word), Type: upos})
			text += word + " "
		}
		var pieces []string
		for _, s := range words.AppendWithoutProse(nil, text, Span{End: len(text) - 1, Type: c.typ}) {
			pieces = append(pieces, text[s.Start:s.End])
		}
		assert.Equal(t, c.want, strings.Join(pieces, "|"), c.tagged)

		after := Span{Start: len(text), End: len(text) + len("Hope"), Type: person}
		assert.Equal(t, []Span{after}, words.AppendWithoutProse(nil, text+"Hope", after), "a span of another paragraph stays")
	}
}
