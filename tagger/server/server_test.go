package server

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/german"
	"github.com/chaintag/chaintag/tagger/spanish"
)

type client struct {
	*httptest.Server
	t      *testing.T
	header http.Header // of each request
}

func start(t *testing.T, o Options, first ...Model) (*server, *client) {
	handler, err := New(append(first, Model{"english", english.Tagger()}, Model{"german", german.Tagger()}, Model{"spanish", spanish.Tagger()}), o)
	require.NoError(t, err)
	c := &client{Server: httptest.NewServer(handler), t: t, header: http.Header{}}
	t.Cleanup(c.Close)
	s, _ := handler.(*server)
	return s, c
}

type answer struct {
	*http.Response
	t    *testing.T
	body string
}

func (c *client) open(method, path string, body io.Reader) *http.Response {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, body)
	require.NoError(c.t, err)
	request.Header, request.Host = c.header, c.header.Get("Host")
	response, err := c.Client().Do(request)
	require.NoError(c.t, err)
	return response
}

func (c *client) do(method, path string, body io.Reader) answer {
	c.t.Helper()
	return readAnswer(c.t, c.open(method, path, body))
}

func readAnswer(t *testing.T, response *http.Response) answer {
	t.Helper()
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	requireAsSpecified(t, response, string(text))
	return answer{response, t, string(text)}
}

func (c *client) get(path string) answer { return c.do(http.MethodGet, path, nil) }

func (c *client) post(path, body string) answer {
	return c.do(http.MethodPost, path, strings.NewReader(body))
}

func (a answer) requireStatus(status int) answer {
	a.t.Helper()
	require.Equal(a.t, status, a.StatusCode, "%.300s", a.body)
	return a
}

func (a answer) requireError(status int, cause string) {
	a.t.Helper()
	var fault struct{ Error string }
	require.NoError(a.t, json.Unmarshal([]byte(a.requireStatus(status).body), &fault))
	require.Contains(a.t, fault.Error, cause)
}

func (a answer) document() (d tagger.Document) {
	a.t.Helper()
	require.NoError(a.t, json.Unmarshal([]byte(a.requireStatus(http.StatusOK).body), &d))
	return d
}

const sentence = `{"text": "Susan Miller flew to Chicago."}`

func TestTagGivesTheLibrarysDocument(t *testing.T) {
	_, c := start(t, Options{})
	for _, text := range []string{"", " \n", "Susan Miller didn't fly to Chicago.\n\nShe stayed \x00 <b>home</b>."} {
		d, err := english.Tagger().TagDocument(t.Context(), tagger.Source{Text: text, Input: []byte(`{"id":7}`)})
		require.NoError(t, err)
		want, err := d.MarshalJSON()
		require.NoError(t, err)
		quoted, err := json.Marshal(text)
		require.NoError(t, err)
		assert.Equal(t, string(want)+"\n", c.post("/v1/tag", fmt.Sprintf("\ufeff"+`{"text": %s, "input": {"id": 7}}`, quoted)).body)
	}
}

func TestSettings(t *testing.T) {
	_, c := start(t, Options{})
	d := c.post("/v1/tag", `{"text": "<p>😀 Sie wohnt in <i>Berlin</i>.", "model": "german", "layers": ["ner"], "from": "html", "offsets": "utf16", "omit": ["sentences"]}`).document()
	require.Len(t, d.Entities, 1)
	assert.Equal(t, "Berlin", string(utf16.Decode(utf16.Encode([]rune(d.Text))[d.Entities[0].Start:d.Entities[0].End])))
	assert.Empty(t, d.Sentences)
	assert.Equal(t, "Mail [PER] at [EMAIL].", c.post("/v1/tag", `{"text": "Mail Susan Miller at sm@example.org.", "to": "redacted"}`).body)
	assert.Contains(t, c.post("/v1/tag", `{"text": "The mice ran.", "to": "conllu"}`).body, "2\tmice\tmouse\tNOUN\tNNS\tNumber=Plur\t")
}

func TestAModelKeepsItsRulesWhateverTheLayers(t *testing.T) {
	ruled, err := english.Tagger().With(tagger.Options{Rules: []tagger.Rule{tagger.Names("ORG", "blue moon")}})
	require.NoError(t, err)
	_, c := start(t, Options{}, Model{"ruled", ruled})
	assert.Equal(t, "once in a [ORG]", c.post("/v1/tag", `{"text": "once in a blue moon", "layers": ["ner"], "to": "redacted"}`).body)
}

func TestBadInputGetsItsCause(t *testing.T) {
	_, c := start(t, Options{})
	for body, cause := range map[string]string{
		``:                                    "not an object",
		`["a"]`:                               "not an object",
		`Susan flew.`:                         "not JSON",
		`{"text": "a"`:                        "not JSON",
		`{}`:                                  `no "text"`,
		`{"text": null}`:                      `no "text"`,
		`{"text": 7}`:                         `"text" has a JSON number where a string belongs`,
		"{\"text\": \"caf\xe9\"}":             "not in UTF-8",
		`{"text": "a"} {"text": "b"}`:         "/v1/batch",
		`{"text": "a", "layer": "ner"}`:       `"layer" is no member`,
		`{"text": "a", "layers": "ner"}`:      `"layers" has a JSON string where a list belongs`,
		`{"text": "a", "layers": ["deps"]}`:   `no layer "deps"`,
		`{"text": "a", "offsets": "chars!"}`:  "bytes, runes or utf16",
		`{"text": "a", "from": "conllu"}`:     "text, html, markdown",
		`{"text": "a", "to": "xml"}`:          "documents, conllu, redacted",
		`{"text": "a", "omit": ["entities"]}`: "cannot be omitted",
		`{"text": "a", "model": "../testdata/version1.model"}`: "name one of english, german, spanish",
		`{"text": "a", "types": ["NONE"], "to": "redacted"}`:   "NONE",
	} {
		c.post("/v1/tag", body).requireError(http.StatusBadRequest, cause)
	}
	nested := strings.Repeat(`Content-Type: message/rfc822\n\n`, 40)
	c.post("/v1/tag", `{"from": "mail", "text": "`+nested+`"}`).requireError(http.StatusBadRequest, "text:1: the message")
	c.get("/v1/tag").requireError(http.StatusMethodNotAllowed, "POST")
	c.get("/page/index.html").requireError(http.StatusNotFound, "openapi.json")
}

func TestExplainAgreesWithTagInEveryWindow(t *testing.T) {
	_, c := start(t, Options{})
	text := "Susan Miller met the mice." + strings.Repeat(`\n\n`+strings.Repeat(" ", 40_000)+"They saw Miller.", 2)
	d := c.post("/v1/tag", `{"layers": ["all"], "text": "`+text+`"}`).document()
	require.Len(t, d.Sentences, 3)
	for i, s := range d.Sentences {
		var got struct{ Explanations []explanation }
		a := c.post("/v1/explain", fmt.Sprintf(`{"layers": ["all"], "text": "%s", "sentence": %d, "token": 2}`, text, i)).requireStatus(http.StatusOK)
		require.NoError(t, json.Unmarshal([]byte(a.body), &got))
		require.Len(t, got.Explanations, len(s.Tokens[2].Labels))
		for _, e := range got.Explanations {
			assert.Equal(t, s.Tokens[2].Text+" "+s.Tokens[2].Label(e.Layer), e.Word+" "+e.Label)
		}
	}
	c.post("/v1/explain", `{"text": "Hi.", "sentence": 1}`).requireError(http.StatusBadRequest, "the text has 1")
	c.post("/v1/explain", `{"text": "Hi.", "sentence": -1}`).requireError(http.StatusBadRequest, "the text has 1")
	c.post("/v1/explain", `{"text": "Hi.", "token": 2}`).requireError(http.StatusBadRequest, "the sentence has 2")
}

func TestBatchHasALineForEachRecord(t *testing.T) {
	_, c := start(t, Options{})
	const records = `{"id": 1, "body": "Susan flew."}` + "\n\noops\n" + `{"text": "x"}` + "\n" + `{"body": ""}`
	const want = `{"language":"en","offsets":"runes","entities":[],"input":{"id":1}}
{"error":"request:3: this is not a JSON object; put one whole record on each line","line":3}
{"error":"request:4: the record has no field \"body\"; name one of [\"text\"] with ?field=","line":4}
{"language":"en","offsets":"runes","entities":[],"input":{}}
`
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, records)
	require.NoError(t, zipper.Close())
	for _, body := range []string{records, "\ufeff" + strings.ReplaceAll(records, "\n", "\r\n"), zipped.String()} {
		const path = "/v1/batch?field=body&layers=upos,lemma&omit=text&omit=sentences&offsets=runes"
		assert.Equal(t, want, c.post(path, body).body)
		assert.Equal(t, want, c.do(http.MethodPost, path, io.MultiReader(strings.NewReader(body))).body, "of unknown length")
	}
	assert.Empty(t, c.post("/v1/batch", "").requireStatus(http.StatusOK).body)
	assert.Equal(t, 2, strings.Count(c.post("/v1/batch", "caf\xe9\na\x00\n").body, "not in UTF-8; convert it"))
	c.post("/v1/batch?layer=ner", sentence).requireError(http.StatusBadRequest, `"layer"`)
	c.post("/v1/batch", zipped.String()[:20]).requireError(http.StatusBadRequest, "")
}

func TestRedactionHasTheLibrarysOptions(t *testing.T) {
	_, c := start(t, Options{})
	const request = `{"text": "Susan Miller and John Smith left Chicago.", "to": "redacted", `
	assert.Equal(t, "Susan Miller and [PER_1] left Chicago.", c.post("/v1/tag", request+`"types": ["PER"], "keep": ["Susan Miller"], "replace": "number"}`).body)
	assert.Regexp(t, `^\[PER_[0-9a-f]{12}\] and`, c.post("/v1/tag", request+`"replace": "hash", "key": "a long random secret"}`).body)
	assert.JSONEq(t, `{"text": "[PER] and [PER] left [LOC].", "counts": {"PER": 2, "LOC": 1}, "removed": 0}`, c.post("/v1/tag", request+`"counts": true}`).body)
	assert.Regexp(t, `"map":\[\{"stand_in":"\[PER_1\]","text":"Susan Miller"`, c.post("/v1/tag", request+`"map": true, "replace": "number"}`).body)
	c.post("/v1/tag", request+`"replace": "hash"}`).requireError(http.StatusBadRequest, `with "key"`)
	c.post("/v1/tag", request+`"threshold": 0}`).requireError(http.StatusBadRequest, "above 0")
	c.post("/v1/tag", `{"text": "a", "types": ["PER"]}`).requireError(http.StatusBadRequest, `need "to"`)

	const record = `{"id": 1, "a": "Susan Miller", "b": ["ann@example.org"]}`
	assert.Equal(t, `{"id": 1, "a": "[PER]", "b": ["[EMAIL]"]}
{"error":"request:2: this is not a JSON object; put one whole record on each line","line":2}
`, c.post("/v1/batch?to=redacted", record+"\nSusan Miller\n").body)
	assert.JSONEq(t, `{"record": {"id": 1, "a": "Susan Miller", "b": ["[EMAIL]"]}, "counts": {"EMAIL": 1}, "removed": 0}`,
		c.post("/v1/batch?to=redacted&field=b&field=c&counts", record).body)
	c.post("/v1/batch?to=redacted&key=a", record).requireError(http.StatusBadRequest, keyHeader)
	c.post("/v1/batch?to=redacted&types=NONE", record).requireError(http.StatusBadRequest, "NONE")
}

func TestMail(t *testing.T) {
	_, c := start(t, Options{})
	const request = `{"from": "mail", "text": "To: ann@example.org\nContent-Transfer-Encoding: quoted-printable\n\nWe saw Par=\nis.\n", `
	d := c.post("/v1/tag", request+`"input": 7}`).document()
	require.Len(t, d.Entities, 1)
	assert.Equal(t, "Paris", d.Entities[0].Text)
	assert.JSONEq(t, `{"to": "ann@example.org", "content-transfer-encoding": "quoted-printable", "input": 7}`, string(d.Input))
	assert.Contains(t, c.post("/v1/tag", request+`"to": "redacted"}`).body, "We saw [LOC].")
}

func TestARequestIsReadInItsCharset(t *testing.T) {
	_, c := start(t, Options{})
	for charset, text := range map[string]string{"ISO-8859-1": "Zoë Ã©", `"windows-1251"`: "Москва", "shift_jis": "東京", "utf-16le": "Zoë", "UTF-8": "Zoë"} {
		body := `{"text": "` + text + `"}`
		if e, _ := textio.Encoding(strings.Trim(charset, `"`)); e != nil {
			body, _ = e.NewEncoder().String(body)
		}
		c.header.Set("Content-Type", "application/json; charset="+charset)
		assert.Equal(t, text, c.post("/v1/tag", body).document().Text)
		assert.Equal(t, text, c.post("/v1/batch", body).document().Text)
		assert.Contains(t, c.post("/v1/explain", body).body, string([]rune(text)[:1]))
	}
	for _, path := range []string{"/v1/tag", "/v1/batch"} {
		c.header.Set("Content-Type", "application/json; charset=runic")
		c.post(path, sentence).requireError(http.StatusBadRequest, `unknown encoding "runic"`)
		c.header.Set("Content-Type", "application/json; charset=shift_jis")
		assert.Contains(t, c.post(path, "{\"text\": \"\x81 \"}").body, "is not in shift_jis")
	}
}

func TestModelsAreListed(t *testing.T) {
	_, c := start(t, Options{MaxBodyBytes: 1000})
	var got struct {
		Models []listing
		Limit  int `json:"max_body_bytes"`
	}
	require.NoError(t, json.Unmarshal([]byte(c.get("/v1/models").body), &got))
	assert.Equal(t, 1000, got.Limit)
	i := slices.IndexFunc(got.Models, func(l listing) bool { return l.Name == "german" })
	assert.Equal(t, "de", got.Models[i].Language)
	assert.Subset(t, got.Models[i].Layers, []string{"upos", "feats", "lemma", "ner"})
	assert.Subset(t, got.Models[i].Types["ner"], []string{"PER", "ORG", "LOC"})
	assert.NotContains(t, got.Models[i].Types, "upos")
}

func TestMetricsCountAndHoldNoTextOfUsers(t *testing.T) {
	_, c := start(t, Options{})
	c.post("/v1/tag", `{"text": "secret"}`)
	c.post("/v1/tag", `{"text": "a", "model": "secret"}`)
	c.post("/v1/batch", `{"text": "a"}`+"\n"+`{"text": "bc"}`)
	c.get("/secret")
	metrics := c.get("/metrics").body
	for _, line := range []string{
		`requests_total{route="/v1/tag",status="200"} 1`, `requests_total{route="/v1/tag",status="400"} 1`, `requests_total{route="other",status="404"} 1`,
		`request_duration_seconds_bucket{route="/v1/tag",le="+Inf"} 2`, `documents_total{model="english"} 3`, `text_bytes_total{model="english"} 9`,
		"requests_tagging 0", "held_bytes 0",
	} {
		assert.Contains(t, metrics, "\nchaintag_"+line+"\n")
	}
	assert.NotContains(t, metrics, "secret")
}

func TestNewRefusesWhatItCannotServe(t *testing.T) {
	one := Model{"a", english.Tagger()}
	for cause, models := range map[string][]Model{"no model": nil, "two models": {one, one}, "needs a name": {{Name: "a"}}} {
		_, err := New(models, Options{})
		assert.ErrorContains(t, err, cause)
	}
	_, err := New([]Model{one}, Options{Timeout: -1})
	assert.ErrorContains(t, err, "negative")
	_, err = New([]Model{one}, Options{Hosts: []string{"https://tagger.example"}})
	assert.ErrorContains(t, err, "a name alone")
}

func TestAModelMayDetectTheLanguage(t *testing.T) {
	auto, err := english.Tagger().WithLanguages(tagger.Languages{"de": german.Tagger})
	require.NoError(t, err)
	handler, err := New([]Model{{Name: "auto", Tagger: auto}}, Options{})
	require.NoError(t, err)
	post := func(path, text string) string {
		answer := httptest.NewRecorder()
		handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, path, strings.NewReader(`{"text": "`+text+`"}`)))
		return fmt.Sprint(answer.Code, " ", answer.Body)
	}
	const inGerman, inPolish = "Sie wohnt seit gestern in Berlin.", "Wczoraj pojechała do Krakowa i rozmawiała z dyrektorem banku."
	assert.Regexp(t, `^200 .*"language":"de"`, post("/v1/tag", inGerman))
	assert.Regexp(t, `^200 .*"layer":"upos","label":"PRON"`, post("/v1/explain", inGerman))
	assert.Regexp(t, `^400 .*Polish.* with \\"model\\""`, post("/v1/tag", inPolish))
	assert.Regexp(t, `^400 .*Polish.* with \\"model\\""`, post("/v1/explain", inPolish))
	assert.Regexp(t, `^200 .*request:1: .*Polish.* with \?model=`, post("/v1/batch", inPolish))
}
