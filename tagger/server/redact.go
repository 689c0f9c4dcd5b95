package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"reflect"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
)

// redaction has the settings of "to": "redacted".
type redaction struct {
	Types     []string `json:"types"`
	Replace   string   `json:"replace"`
	Key       string   `json:"key"`
	Threshold *float64 `json:"threshold"`
	Keep      []string `json:"keep"`
	// Either of these makes the answer a report.
	Map    bool `json:"map"`
	Counts bool `json:"counts"`
}

// keyHeader has the key of a batch. Proxies log a query.
const keyHeader = "Redaction-Key"

func (r *redaction) isSet() bool { return !reflect.ValueOf(*r).IsZero() }

// newRedactor returns one for a single document, so that no request sees the numbers of another.
func (r *redaction) newRedactor(t *tagger.Tagger, entries io.Writer) (*tagger.Redactor, error) {
	o := tagger.RedactOptions{Types: r.Types, Key: []byte(r.Key), Keep: r.Keep}
	if err := o.Replace.UnmarshalText([]byte(cmp.Or(r.Replace, "type"))); err != nil {
		return nil, badRequest(`"replace": %v`, err)
	}
	if r.Threshold != nil {
		o.Threshold = *r.Threshold
		if o.Threshold == 0 {
			return nil, badRequest(`"threshold" 0 would hide every word; give a probability above 0`)
		}
	}
	if r.Map {
		o.Map = entries
	}
	redactor, err := t.NewRedactorWith(o)
	if err != nil {
		return nil, badRequest("%.300s", advice.Reword(err, inRequest))
	}
	return redactor, nil
}

// inRequest names an option as a member of a request.
func inRequest(o advice.Option) string { return strconv.Quote(memberFor(o)) }

func memberFor(o advice.Option) string {
	if o == advice.Model {
		return "model"
	}
	return strings.TrimLeft(o.Flag(), "-")
}

// A report is the answer that has more than the redacted text or record.
type report struct {
	Text    *string           `json:"text,omitempty"`
	Record  json.RawMessage   `json:"record,omitempty"`
	Counts  map[string]int    `json:"counts"`
	Removed int               `json:"removed"`
	Map     []json.RawMessage `json:"map,omitzero"`
}

// writeRedacted adds a redacted text or record of some size to the answer, or its report.
func (x *exchange) writeRedacted(j *job, file *input.File, size int) (err error) {
	var entries bytes.Buffer
	j.options.Redactor, err = j.redaction.newRedactor(j.tagger, &entries)
	if err != nil {
		return err
	}
	start := len(x.answer)
	if err := x.writeFile(j, file, size); err != nil || !j.redaction.Map && !j.redaction.Counts {
		return err
	}
	redacted := string(x.answer[start:])
	r := report{Text: &redacted, Counts: map[string]int{}}
	if x.streaming {
		r.Text, r.Record = nil, []byte(redacted)
	} else {
		x.contentType = jsonType
	}
	hidden, removed := j.options.Redactor.Counts()
	maps.Copy(r.Counts, hidden)
	r.Removed = removed
	if j.redaction.Map {
		r.Map = []json.RawMessage{}
		for line := range bytes.Lines(entries.Bytes()) {
			r.Map = append(r.Map, line)
		}
	}
	x.answer = x.answer[:start]
	encoder := json.NewEncoder(x)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}
