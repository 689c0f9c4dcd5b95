package corpus

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// taggedDocument writes "🚣 Zoë's AT&T-Osk. Go" as a tagger does, from the
// spellings that its words have in a source, without the field named by omit.
func taggedDocument(source string, spellings []string, unit Unit, entities []entityIn, omit string) string {
	words := []string{"🚣", "Zoë", "'s", "AT&T-Osk", ".", "Go"}
	offsets := func(part string) object {
		start := unit.Count(source[:strings.Index(source, part)])
		return object{"start": start, "end": start + unit.Count(part)}
	}
	var tokens []object
	for t, word := range words {
		token := offsets(spellings[t])
		token["text"], token["joined"] = word, t == 2
		token["labels"] = object{"upos": []string{"SYM", "PROPN", "PART", "PROPN", "PUNCT", "VERB"}[t], "ner": "S-OLD", "extra": "O"}
		tokens = append(tokens, token)
	}
	list := []object{}
	for _, e := range entities {
		entity := offsets(e.spelling)
		entity["type"], entity["layer"] = e.kind, e.layer
		list = append(list, entity)
	}
	document := object{
		"text": source, "offsets": unit, "entities": list, "input": object{"text": 7},
		"sentences": []object{{"tokens": tokens[:5]}, {"tokens": tokens[5:], "new_paragraph": true}},
	}
	delete(document, omit)
	data, _ := json.Marshal(document)
	return string(data)
}

type entityIn struct{ spelling, kind, layer string }

const (
	plainSource = "🚣 Zoë's  AT&T-Osk.\n\nGo"
	htmlSource  = `<p>🚣 <a href="x y">Zo&euml;</a>'s <b>AT</b>&amp;T-Osk<i>.</i></p><p>Go</p>`
)

var (
	plainSpellings = []string{"🚣", "Zoë", "'s", "AT&T-Osk", ".", "Go"}
	htmlSpellings  = []string{"🚣", "Zo&euml;", "'s", "AT</b>&amp;T-Osk", ".", "Go"}
)

func TestCorrectedEntitiesWin(t *testing.T) {
	for source, spellings := range map[string][]string{plainSource: plainSpellings, htmlSource: htmlSpellings} {
		for _, unit := range []Unit{Runes, Bytes, UTF16} {
			for _, omit := range []string{"", "text", "input"} {
				entities := []entityIn{{spellings[3], "ORG", "ner"}, {spellings[1], "PER", ""}, {spellings[3], "BRAND", "extra"}}
				file := taggedDocument(source, spellings, unit, entities, omit)
				var w warnings
				sentences, err := read("-", file+"\n"+`{"error":"bad","line":2}`+"\n"+file, w.options())
				require.NoError(t, err, file)
				require.Equal(t, "🚣/O Zoë/B-PER 's/O AT&T-Osk/B-ORG ./O | Go/O", brief(sentences[:2]), file)
				require.Equal(t, []string{"word", "extra", "upos", "ner"}, sentences[0].Layout.Names)
				require.Equal(t, []string{"O", "O", "O", "B-BRAND", "O"}, sentences[0].Columns[1])
				require.Equal(t, []string{"SYM", "PROPN", "PART", "PROPN", "PUNCT"}, sentences[0].Columns[2])
				if omit == "" {
					require.Equal(t, "🚣 Zoë's AT&T-Osk.", strings.Join(strings.Fields(sentences[0].Text()), " "))
				}
				require.True(t, sentences[2].NewDocument && !sentences[1].NewDocument && sentences[1].NewParagraph)
				w.expect(t, "left out 1 record: 1 not tagged because of an error", file)
			}
		}
	}
}

func TestDocumentVariants(t *testing.T) {
	osk := []entityIn{{"Osk", "PER", "ner"}}
	for file, want := range map[string]string{
		taggedDocument(plainSource, plainSpellings, Bytes, nil, ""):          "🚣/O Zoë/O 's/O AT&T-Osk/O ./O | Go/O",
		taggedDocument(plainSource, plainSpellings, UTF16, osk, "text"):      "🚣/O Zoë/O 's/O AT&T-/O Osk/B-PER ./O | Go/O",
		taggedDocument(plainSource, plainSpellings, Bytes, osk, "sentences"): "🚣/O Zoë's/O AT&T-/O Osk/B-PER ./O | Go/O",
		taggedDocument(plainSource, plainSpellings, Bytes, nil, "sentences"): "🚣/O Zoë's/O AT&T-Osk/O ./O | Go/O",
		taggedDocument(plainSource, plainSpellings, Bytes, nil, "entities"):  "🚣/S-OLD Zoë/S-OLD 's/S-OLD AT&T-Osk/S-OLD ./S-OLD | Go/S-OLD",
		`{"text":"","offsets":"bytes","sentences":[],"entities":[]}`:         "",
	} {
		sentences, err := read("-", file, Options{Tokenize: tokenize})
		require.NoError(t, err, file)
		require.Equal(t, want, brief(sentences), file)
	}
}

func TestDocumentWithoutEntitiesKeepsItsLabels(t *testing.T) {
	file := taggedDocument(plainSource, plainSpellings, Bytes, nil, "") + "\n" + taggedDocument(plainSource, plainSpellings, Bytes, nil, "entities")
	sentences, err := read("-", file, Options{})
	require.NoError(t, err)
	require.Equal(t, "Go/O | Go/S-OLD", brief([]*Sentence{sentences[1], sentences[3]}))
}

func TestDocumentKeepsTokensOfSeveralWords(t *testing.T) {
	const file = `{"text":"du can't","offsets":"bytes","entities":[],"sentences":[{"tokens":[{"text":"de","start":0,"end":2},` +
		`{"text":"le","start":0,"end":2,"joined":true},{"text":"ca","start":3,"end":5},{"text":"n't","start":5,"end":8,"joined":true}]}]}`
	sentences, err := read("-", file, Options{})
	require.NoError(t, err)
	require.Equal(t, []Token{{"du", true, 0, 2}, {"can't", true, 2, 4}}, sentences[0].Tokens())
}

func TestBadDocuments(t *testing.T) {
	for fields, want := range map[string]string{
		`"entities":[]`: `neither "text" nor "sentences"`,
		`"text":"a","entities":[{"type":"X","start":0,"end":9}]`:   "entity 0-9 does not fit",
		`"text":"a","entities":[{"type":"X","text":"a"}]`:          `entity 1 lacks`,
		`"text":"a","entities":[{"type":"X","start":"0","end":1}]`: `"entities.start" of a document cannot be a JSON string`,
		`"sentences":[{"tokens":[{"text":"a"}]}]`:                  `token 1 lacks`,
	} {
		_, err := read("f.jsonl", `{"offsets":"bytes",`+fields+"}", Options{Tokenize: tokenize})
		require.ErrorContains(t, err, want, fields)
	}
	var w warnings
	_, err := read("f", `{"offsets":"runes","text":"Osk rows","entities":[{"type":"X","text":"Osk","start":4,"end":8}]}`, w.options())
	require.NoError(t, err)
	w.expect(t, `entity 4-8 is read as "rows", in runes, though its "text" is "Osk"`, "")
}

func FuzzDocument(f *testing.F) {
	entities := []entityIn{{"Osk", "PER", "ner"}, {"'s", "X", "extra"}}
	fuzzFormat(f, JSONL, taggedDocument(plainSource, plainSpellings, Runes, entities, "text"), taggedDocument(htmlSource, htmlSpellings, Bytes, entities, ""))
}
