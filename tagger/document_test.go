package tagger_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/markup"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// names finds the entities of docs/examples/train.conll.
var names = sync.OnceValue(sample)

var units = []corpus.Unit{corpus.Bytes, corpus.Runes, corpus.UTF16}

func tagDocument(t *testing.T, source tagger.Source) *tagger.Document {
	t.Helper()
	d, err := names().TagDocument(t.Context(), source)
	require.NoError(t, err)
	return d
}

// randomDocument returns text that is also HTML and Markdown.
func randomDocument(seed uint64, bytes int) string {
	parts := []string{
		"Petra Thorne flew to Quenby. ", "Osk didn't. ", "Petra\r\n  Thorne", "Zoë 🚣 ", "\n\n", "\n", " ", `"\`, "\ufeff",
		"<p>", "<b>", "</b>", "Petra <i>Thorne</i> left. ", "&amp;", "Dr&auml;via ", "<script>Osk</script>", "**",
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for text.Len() < bytes {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func TestDocumentHasTheStatedShape(t *testing.T) {
	d := tagDocument(t, tagger.Source{Text: "Petra\nThorne flew.", Input: json.RawMessage("{\"id\":\n7}")})
	d.Sentences[0].Tokens, d.Entities[0].Confidence = d.Sentences[0].Tokens[:1], 0.98
	line, err := json.Marshal(d)
	require.NoError(t, err)
	assert.Equal(t, `{"text":"Petra\nThorne flew.","offsets":"bytes",`+
		`"sentences":[{"start":0,"end":18,"tokens":[{"text":"Petra","start":0,"end":5,"labels":{"ner":"B-PER"}}]}],`+
		`"entities":[{"text":"Petra Thorne","type":"PER","layer":"ner","start":0,"end":12,"confidence":0.980000,"name":"Petra Thorne"}],"input":{"id":7}}`, string(line))

	line, err = json.Marshal(tagDocument(t, tagger.Source{}))
	require.NoError(t, err)
	assert.JSONEq(t, `{"text":"","offsets":"bytes","sentences":[],"entities":[]}`, string(line))
}

// cut is the text between two offsets, as another language would find it.
func cut(text string, unit corpus.Unit, start, end int) string {
	switch unit {
	case corpus.Runes:
		return string([]rune(text)[start:end])
	case corpus.UTF16:
		return string(utf16.Decode(utf16.Encode([]rune(text))[start:end]))
	}
	return text[start:end]
}

func TestDocumentSurvivesARoundTripInEveryUnit(t *testing.T) {
	for seed := range uint64(60) {
		source := tagger.Source{Text: randomDocument(seed, 300), Input: json.RawMessage(`{"a":[1]}`)}
		source.Markup = []tagger.Markup{nil, markup.HTML, markup.Markdown}[seed%3]
		inBytes := tagDocument(t, source)
		for _, unit := range units {
			d := tagDocument(t, source)
			require.NoError(t, d.Convert(unit))
			for i, s := range d.Sentences {
				for j, token := range s.Tokens {
					want := inBytes.Sentences[i].Tokens[j]
					require.Equal(t, d.Text[want.Start:want.End], cut(d.Text, unit, token.Start, token.End))
				}
			}
			line, err := json.Marshal(d)
			require.NoError(t, err)
			back := new(tagger.Document)
			require.NoError(t, json.Unmarshal(line, back))
			require.Equal(t, d, back)
			require.NoError(t, back.Convert(corpus.Bytes))
			require.Equal(t, inBytes, back)
		}
	}
}

func TestOffsetsFitTheJSONOfInvalidText(t *testing.T) {
	for _, unit := range units {
		d := tagDocument(t, tagger.Source{Text: "Zo\xeb\xff said so. Petra Thorne flew."})
		require.NoError(t, d.Convert(unit))
		line, err := json.Marshal(d)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(line, d))
		e := d.Entities[len(d.Entities)-1]
		assert.Equal(t, "Petra Thorne", cut(d.Text, unit, e.Start, e.End))
	}
}

func TestSentenceKeepsItsLayersInJSON(t *testing.T) {
	s := names().Tag("Petra Thorne didn't fly.")[0]
	line, err := json.Marshal(s)
	require.NoError(t, err)
	var back tagger.Sentence
	require.NoError(t, json.Unmarshal(line, &back))
	assert.Equal(t, s.Tokens, back.Tokens)
	assert.Equal(t, "I-PER", back.Tokens[1].Label("ner"))
	assert.Equal(t, 2, back.Entities[0].EndToken)
	assert.True(t, back.NewParagraph)

	const released = `{"Text":"Osk","Start":1,"End":4,"Tokens":[{"Text":"Osk","Start":1,"End":4,"Labels":["B-PER"],"Joined":false}],` +
		`"Entities":[{"Text":"Osk","Type":"PER","Start":1,"End":4,"FirstToken":0,"EndToken":1,"Layer":"ner","Confidence":0.5}],"NewParagraph":true}`
	require.NoError(t, json.Unmarshal([]byte(released), &back))
	assert.Equal(t, tagger.Sentence{
		Text: "Osk", Start: 1, End: 4, NewParagraph: true,
		Tokens:   []tagger.Token{{Text: "Osk", Start: 1, End: 4, Labels: []string{"B-PER"}}},
		Entities: []tagger.Entity{{Text: "Osk", Type: "PER", Start: 1, End: 4, EndToken: 1, Layer: "ner", Confidence: 0.5}},
	}, back)
}

func TestBadDocumentsAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		`{"text":"é","offsets":"runes","entities":[{"start":0,"end":2}]}`:    "0 to 2 runes, which is not in the text",
		`{"sentences":[{"start":2,"end":4,"tokens":[{"start":1,"end":3}]}]}`: "not in its sentence",
		`{"offsets":"inches"}`:     "unknown unit",
		`{"error":"bad","line":3}`: "bad record",
	} {
		assert.ErrorContains(t, json.Unmarshal([]byte(line), new(tagger.Document)), want)
	}
	_, err := json.Marshal(tagger.Document{Input: json.RawMessage("{")})
	assert.ErrorContains(t, err, "not JSON")
	textless := tagger.Document{Offsets: corpus.Bytes, Entities: []tagger.Entity{{End: 3}}}
	assert.ErrorContains(t, textless.Convert(corpus.Runes), "no text")
}

func FuzzDocumentJSON(f *testing.F) {
	for seed := range uint64(3) {
		d, err := names().TagDocument(f.Context(), tagger.Source{Text: randomDocument(seed, 40)})
		require.NoError(f, err)
		require.NoError(f, d.Convert(units[seed]))
		line, err := json.Marshal(d)
		require.NoError(f, err)
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var d, again tagger.Document
		if json.Unmarshal(line, &d) != nil {
			return
		}
		for _, s := range d.Sentences {
			s.Corpus()
		}
		first, err := json.Marshal(d)
		require.NoError(t, err)
		if json.Unmarshal(first, &again) != nil {
			require.Empty(t, d.Text, "only offsets into an omitted text cannot be read back")
			return
		}
		second, err := json.Marshal(again)
		require.NoError(t, err)
		require.Equal(t, string(first), string(second))
		_ = d.Convert(corpus.UTF16)
	})
}

func TestEncoderStreamsWhatTagDocumentGives(t *testing.T) {
	long := strings.Repeat(" ", tokenize.MaxPieceBytes+9) + randomDocument(1, 5*tokenize.MaxPieceBytes/2)
	for i, omit := range []tagger.Omit{{}, {Text: true}, {Sentences: true, Input: true}, {}, {Text: true, Sentences: true}, {}} {
		for _, text := range []string{"", " ", randomDocument(2, 200), long} {
			source := tagger.Source{Text: text, Markup: []tagger.Markup{nil, markup.HTML, markup.Markdown}[i/2], Input: json.RawMessage("{}")}
			var want, got bytes.Buffer
			e := tagger.NewEncoder(&want)
			e.Omit, e.Offsets = omit, units[i%3]
			require.NoError(t, e.Encode(tagDocument(t, source)))
			require.True(t, json.Valid(want.Bytes()))

			e = tagger.NewEncoder(&got)
			e.Omit, e.Offsets, e.Threads = omit, units[i%3], 1+i%3
			if i%2 == 0 {
				source.Text, source.Reader = "", iotest.HalfReader(strings.NewReader(text))
			}
			require.NoError(t, e.Tag(t.Context(), names(), source))
			require.True(t, bytes.Equal(want.Bytes(), got.Bytes()), "case %d, %d bytes", i, len(text))
		}
	}
}

func TestEveryWayHasTheSameWindows(t *testing.T) {
	// The second half is one paragraph, too long for a window.
	text := randomDocument(3, 2*tokenize.MaxPieceBytes) + strings.Repeat("Osk flew to Port Dravia and ", 5000)
	var want []string
	for w, err := range (tagger.Source{Text: text}).Windows(corpus.Bytes) {
		require.NoError(t, err)
		want = append(want, w.Text)
	}
	require.Greater(t, len(want), 4)
	asIs := func(io.Reader) iter.Seq2[tagger.Run, error] {
		return func(yield func(tagger.Run, error) bool) {
			for part := range strings.SplitAfterSeq(text, "a") {
				yield(tagger.Run{Source: part, Text: part}, nil)
			}
		}
	}
	for _, windows := range []iter.Seq2[tagger.Window, error]{
		tagger.Source{Reader: iotest.OneByteReader(strings.NewReader(text))}.Windows(corpus.Bytes),
		tagger.Source{Markup: asIs}.Windows(corpus.Bytes),
		tagger.EagerWindows(strings.NewReader(text), corpus.Bytes),
	} {
		var got []string
		for w, err := range windows {
			require.NoError(t, err)
			start, end := w.Locator()(0, len(w.Text))
			got = append(got, text[start:end])
		}
		require.True(t, slices.Equal(want, got))
	}

	var streamed []tagger.Sentence
	nameless, err := names().With(tagger.Options{SkipNames: true}) // which a stream knows less of
	require.NoError(t, err)
	for s, err := range nameless.Stream(strings.NewReader(text)) {
		require.NoError(t, err)
		streamed = append(streamed, s)
	}
	tagged := nameless.Tag(text)
	require.True(t, reflect.DeepEqual(tagged, streamed))
	for i, s := range tagDocument(t, tagger.Source{Text: text}).Sentences {
		require.Equal(t, tagged[i].Tokens, s.Tokens)
	}
}

func TestAPauseDoesNotChangeADocument(t *testing.T) {
	model := names()
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		go func() {
			_, _ = io.WriteString(w, "Petra\n")
			time.Sleep(time.Hour)
			_, _ = io.WriteString(w, "Thorne flew.")
			_ = w.Close()
		}()
		redactor, err := model.NewRedactor()
		require.NoError(t, err)
		var out strings.Builder
		require.NoError(t, redactor.Redact(t.Context(), &out, tagger.Source{Reader: r}))
		assert.Equal(t, "[PER]\n[PER] flew.", out.String())
	})
}

func TestOffsetsPointIntoTheMarkup(t *testing.T) {
	const paragraph = "<p>🚣 &amp; so. <a href='Osk'>Petra</a>\n Th&#111;rne flew to <b>Quenby</b>.</p><!-- Osk -->"
	const copies = 4000 // for several windows
	source := tagger.Source{Text: strings.Repeat(paragraph, copies), Markup: markup.HTML}
	inSource := map[string]string{"Petra Thorne": "Petra</a>\n Th&#111;rne", "Quenby": "Quenby"}
	found := 0
	for _, e := range tagDocument(t, source).Entities {
		if want, ok := inSource[e.Text]; ok {
			require.Equal(t, want, source.Text[e.Start:e.End])
			found++
		}
	}
	require.Equal(t, 2*copies, found)

	redactor, err := names().NewRedactorWith(tagger.RedactOptions{Types: []string{"PER"}, Threshold: 1})
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, redactor.Redact(t.Context(), &out, source))
	want := strings.Replace(paragraph, inSource["Petra Thorne"], "[PER]</a>\n [PER]", 1)
	require.Equal(t, want, out.String()[:len(want)])
	require.True(t, strings.Repeat(want, copies) == out.String())
}

func TestFailuresAreReturned(t *testing.T) {
	broken := errors.New("broken")
	var out bytes.Buffer
	e := tagger.NewEncoder(&out)
	require.ErrorIs(t, e.Tag(t.Context(), names(), tagger.Source{Reader: io.MultiReader(strings.NewReader("Osk"), iotest.ErrReader(broken))}), broken)
	require.NoError(t, e.Fail(&corpus.ParseError{File: "f", Line: 12, Err: broken}))
	assert.Equal(t, `{"error":"f:12: broken","line":12}`+"\n", out.String())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := names().TagDocument(cancelled, tagger.Source{Text: "Osk"})
	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, e.Tag(cancelled, names(), tagger.Source{Text: "Osk"}), context.Canceled)
}

func TestARefusedDocumentIsNotReadToItsEnd(t *testing.T) {
	refused := errors.New("too long")
	refuse := func(io.Reader) iter.Seq2[tagger.Run, error] {
		return func(yield func(tagger.Run, error) bool) { yield(tagger.Run{}, refused) }
	}
	rest := strings.NewReader("Osk rows.")
	_, err := names().TagDocument(t.Context(), tagger.Source{Reader: rest, Markup: refuse})
	require.ErrorIs(t, err, refused)
	assert.NotZero(t, rest.Len())
}

func TestAReaderGivesTheSameDocumentAsAString(t *testing.T) {
	page := strings.Repeat("<p>Zoë met <b>Petra</b> Thorne.</p>\n\n", 3000) + "<!-- end -->"
	for _, m := range []tagger.Markup{nil, markup.HTML, markup.Markdown} {
		want, err := names().TagDocument(t.Context(), tagger.Source{Text: page, Markup: m})
		require.NoError(t, err)
		got, err := names().TagDocument(t.Context(), tagger.Source{Reader: strings.NewReader(page), Markup: m})
		require.NoError(t, err)
		assert.True(t, reflect.DeepEqual(want, got))
	}
}

func TestLayersInAnotherOrderAreRefused(t *testing.T) {
	const line = `{"tokens":[{"text":"a","labels":{"upos":"DET","ner":"O"}},{"text":"b","labels":{"ner":"O","upos":"X"}}]}`
	assert.ErrorContains(t, json.Unmarshal([]byte(line), new(tagger.Sentence)), "in the same order")
}

func TestAnAnalysisTakesOffsetsInAnyUnit(t *testing.T) {
	d := tagDocument(t, tagger.Source{Text: "Él café, Petra Thorne flew."})
	require.NoError(t, d.Convert(corpus.Runes))
	a, err := names().Analyse(d.Sentences[0].Corpus(), "ner")
	require.NoError(t, err)
	assert.Equal(t, "Petra Thorne", a.Entities(d.Sentences[0], strings.Fields("O O O B-PER I-PER O O"))[0].Text)
	assert.Nil(t, a.Marginals(7))
}
