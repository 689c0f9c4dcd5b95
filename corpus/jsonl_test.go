package corpus

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// tokenize splits at spaces, and ends a sentence after each full stop.
func tokenize(text string) (sentences []*Sentence) {
	for part := range strings.SplitAfterSeq(text, ".") {
		sentences = append(sentences, NewSentence(strings.Fields(strings.ReplaceAll(part, ".", " .")), nil))
	}
	return sentences
}

var annotationExports = map[string]string{
	"doccano":         `{"id":1,"text":"🚣 Zoë Pell rows","label":[[2,10,"PER"]],"Comments":[]}`,
	"doccano, newer":  `{"text":"🚣 Zoë Pell rows","entities":[{"id":4,"label":"PER","start_offset":2,"end_offset":10}],"relations":[]}`,
	"Prodigy":         `{"text":"🚣 Zoë Pell rows","tokens":[{"text":"🚣"},{"text":"Zoë"},{"text":"Pell"},{"text":"rows"}],"spans":[{"start":2,"end":10,"label":"PER"}],"answer":"accept"}` + "\n" + `{"text":"x","answer":"reject"}`,
	"spaCy":           `["🚣 Zoë Pell rows",{"entities":[[2,10,"PER"]]}]`,
	"Label Studio":    `{"data":{"text":"🚣 Zoë Pell rows"},"annotations":[{"result":[{"type":"labels","value":{"start":2,"end":10,"text":"Zoë Pell","labels":["PER"]}}]}]}`,
	"in a longer one": `{"text":"🚣 Zoë Pell rows","start":100,"entities":[{"start":102,"end":111,"type":"PER"}]}`,
}

func TestAnnotationExports(t *testing.T) {
	for tool, file := range annotationExports {
		sentences, err := read("-", file, Options{Tokenize: tokenize})
		require.NoError(t, err, tool)
		require.Equal(t, "🚣/O Zoë/B-PER Pell/I-PER rows/O", brief(sentences), tool)
	}
}

func TestOffsetUnits(t *testing.T) {
	for unit, span := range map[Unit]string{Runes: `"start":2,"end":5`, UTF16: `"start":3,"end":6`, Bytes: `"start":5,"end":9`} {
		file := `{"text":"🚣 Zoë rows","spans":[{"text":"Zoë","type":"PER",` + span + `}]}`
		sentences, err := read("-", file, Options{Tokenize: tokenize, Offsets: unit})
		require.NoError(t, err)
		var out strings.Builder
		w := NewWriter(&out, JSONL)
		w.Offsets = unit
		require.NoError(t, w.Write(sentences[0]))
		require.NoError(t, w.Flush())
		require.Contains(t, out.String(), `"entities":[{"text":"Zoë","type":"PER",`+span+`}]`)

		_, err = read("-", file, Options{Tokenize: tokenize, Offsets: (unit + 1) % 3})
		require.ErrorContains(t, err, "check Options.Offsets")
	}
}

func TestAwkwardSpansAreReported(t *testing.T) {
	const file = `{"text":"St. Osk rows. Dravian ships","label":[[14,20,"LOC"],[4,7,"X"],[0,7,"PER"]]}`
	var warnings []string
	sentences, err := read("f", file, Options{Tokenize: tokenize, Warn: func(e *ParseError) { warnings = append(warnings, e.Error()) }})
	require.NoError(t, err)
	require.Equal(t, "St/B-PER ./I-PER Osk/I-PER rows/O ./O | Dravia/B-LOC n/O ships/O", brief(sentences))
	require.Equal(t, "St. Osk rows.", sentences[0].Text())
	require.Len(t, warnings, 2)
	require.Contains(t, warnings[0], `f:1: span 4-7 "Osk" overlaps`)
	require.Contains(t, warnings[1], `inside the word "Dravian", which is cut there`)

	_, err = read("f", file, Options{Tokenize: tokenize})
	require.ErrorContains(t, err, "overlaps")
}

func TestBadRecords(t *testing.T) {
	for record, want := range map[string]string{
		`{"text":`:                                                      "one whole JSON record",
		`[{"text":"a"}]`:                                                "not a JSON object",
		`{"body":"a"}`:                                                  `neither "text" nor "tokens"`,
		`{"tokens":["a","b"],"tags":["O"]}`:                             `"tags" has 1 label for 2 tokens`,
		`{"tokens":["a"],"spans":[[0,1,"X"]]}`:                          "spans cannot be placed",
		`{"text":"a","spans":[[0,9,"X"]]}`:                              "does not fit",
		`{"text":"a","spans":[{"start":0}]}`:                            "is not a span",
		`{"text":"a","spans":{"start":0,"end":1,"label":"X"}}`:          "is not a list",
		`{"tokens":[{"text":"a"},{"text":"b","labels":{"ner":"B-X"}}]}`: "token 2 has more labels",
		`{"text":"a","weight":0}`:                                       "positive",
		`{"tokens":["a","b"],"tags":["O",null]}`:                        `"tags" has 1 label for 2 tokens`,
		`{"tokens":["a"],"ner_tags":[null]}`:                            `"ner_tags" has 0 labels for 1 token`,
		`{"tokens":[{"start":0}],"labels":["O"]}`:                       "token 1 has no text",
	} {
		_, err := read("f.jsonl", record, Options{Tokenize: tokenize})
		require.ErrorContains(t, err, want, record)
	}
}

func TestFieldsThatMayMeanSomethingElse(t *testing.T) {
	for fields, want := range map[string]struct{ sentence, warning string }{
		`"start":8,"end":19`:    {"Ann/B-PER saw/O Bob/O", ""},
		`"start":8`:             {"Ann/B-PER saw/O Bob/O", `"start" is taken for the offset`},
		`"start":120,"end":125`: {"Ann/O saw/O Bob/B-PER", ""},
		`"weight":"3"`:          {"Ann/O saw/O Bob/B-PER", `"weight" is not a number`},
	} {
		var w warnings
		sentences, err := read("f.jsonl", `{"text":"Ann saw Bob","label":[[8,11,"PER"]],`+fields+"}", w.options())
		require.NoError(t, err, fields)
		require.Equal(t, want.sentence, brief(sentences), fields)
		w.expect(t, want.warning, fields)
	}
}

func TestAPartialLabelIsNoEntity(t *testing.T) {
	s := NewSentence([]string{"Ann", "Lee"}, nil, Layer{Name: "ner", Labels: []string{"B-PER", "I-PER|O"}})
	_, entities, _ := strings.Cut(string(Append(nil, s, JSONL)), `"entities":`)
	require.JSONEq(t, `[{"text":"Ann","start":0,"end":3,"type":"PER"}]`, strings.TrimSuffix(entities, "}\n"))
}
