package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/output"
)

// settings say how to tag. They are members of a request, or the query of a batch.
type settings struct {
	Model   string   `json:"model"`
	Layers  []string `json:"layers"`
	From    string   `json:"from"`
	Offsets string   `json:"offsets"`
	Omit    []string `json:"omit"`
}

// writing says what to answer with. It too is members of a request, or the query of a batch.
type writing struct {
	To string `json:"to"`
	redaction
}

// A textRequest has one document.
type textRequest struct {
	settings
	Text *string `json:"text"`
}

// A job is settings that have been checked.
type job struct {
	model     string
	tagger    *tagger.Tagger
	from      corpus.Format
	options   output.Options
	redaction redaction
}

var inputFormats = []string{"text", "html", "markdown", "mail"}

func (s *server) newJob(given settings) (*job, error) {
	j := &job{model: cmp.Or(given.Model, s.models[0].Name), from: corpus.Text}
	j.options = output.Options{Format: "documents", Offsets: corpus.Bytes, Threads: 1} // the requests are shared out
	i := slices.IndexFunc(s.models, func(m Model) bool { return m.Name == j.model })
	if i < 0 {
		return nil, badRequest("there is no model %.40q; name one of %s", j.model, s.modelNames())
	}
	var err error
	j.tagger, err = withLayers(s.models[i].Tagger, given.Layers)
	if err != nil {
		return nil, badRequest("%.300v", err)
	}
	if given.From != "" && (!slices.Contains(inputFormats, given.From) || j.from.UnmarshalText([]byte(given.From)) != nil) {
		return nil, badRequest(`"from" is %.40q; choose one of %s`, given.From, strings.Join(inputFormats, ", "))
	}
	if given.Offsets != "" && j.options.Offsets.UnmarshalText([]byte(given.Offsets)) != nil {
		return nil, badRequest(`"offsets" is %.40q; choose bytes, runes or utf16`, given.Offsets)
	}
	j.options.Omit, err = tagger.ParseOmit(given.Omit...)
	if err != nil {
		return nil, badRequest("%v", err)
	}
	return j, nil
}

// setWriting checks that the format is one of some.
func (j *job) setWriting(given writing, formats ...string) error {
	j.options.Format, j.redaction = cmp.Or(given.To, j.options.Format), given.redaction
	if !slices.Contains(formats, j.options.Format) {
		return badRequest(`"to" is %.40q; choose one of %s`, given.To, strings.Join(formats, ", "))
	}
	if !j.redacts() && given.isSet() {
		return badRequest(`the settings of redaction need "to": "redacted"`)
	}
	return nil
}

func (j *job) redacts() bool { return j.options.Format == "redacted" }

func (s *server) modelNames() string {
	var names []string
	for _, m := range s.models {
		names = append(names, m.Name)
	}
	return strings.Join(names, ", ")
}

// withLayers keeps the tagger's other options, such as its rules.
func withLayers(t *tagger.Tagger, layers []string) (*tagger.Tagger, error) {
	if len(layers) == 0 {
		return t, nil
	}
	o := t.Options()
	o.Layers = layers
	return t.With(o)
}

// receive reads the body into a struct that embeds the request, and checks that part.
func (x *exchange) receive(whole any, request *textRequest) (*job, error) {
	body, err := x.readBody()
	if err == nil {
		body, err = inUTF8(body, x.charset())
	}
	if err == nil {
		err = decode(body, whole)
	}
	if err == nil && request.Text == nil {
		err = badRequest(`the request has no "text"; %s`, example)
	}
	if err != nil {
		return nil, err
	}
	return x.newJob(request.settings)
}

const example = `send one JSON object, such as {"text": "Susan flew to Chicago."}`

var kindNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Slice: "a list", reflect.Int: "a whole number",
	reflect.Float64: "a number", reflect.Bool: "true or false",
}

func inUTF8(body []byte, charset string) ([]byte, error) {
	text, _, err := textio.Transcode(bytes.NewReader(body), charset)
	if err != nil {
		return nil, badRequest("%.200v", err)
	}
	body, err = io.ReadAll(textio.Validate(text, "", charset))
	if err != nil {
		return nil, badRequest("the request %s, and do not compress it", isNotIn(charset))
	}
	return body, nil
}

func isNotIn(charset string) string {
	return "is not in " + cmp.Or(charset, "UTF-8") + "; convert it to that or name its charset in Content-Type"
}

func decode(body []byte, request any) error {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		member := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return badRequest("%q has a JSON %s where %s belongs", member, wrong.Value, kindNames[wrong.Type.Kind()])
	} else if ok || errors.Is(err, io.EOF) {
		return badRequest("the request is not an object; %s", example)
	}
	if err != nil {
		if member, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
			return badRequest(`%.40s is no member of this request; /openapi.json lists them, and /v1/tag carries your own along in "input"`, member)
		}
		return badRequest("the request is not JSON (%v); %s", err, example)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return badRequest("more follows the request's object; send JSON lines to /v1/batch")
	}
	return nil
}
