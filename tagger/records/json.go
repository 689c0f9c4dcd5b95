package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/docjson"
	"github.com/chaintag/chaintag/internal/jsonarray"
	"github.com/chaintag/chaintag/internal/textio"
)

// Parse returns one JSON object as a record.
func Parse(json string, o Options) Record {
	return Record{options: o.withDefaults(), content: object(strings.TrimSpace(json))}
}

// JSONLines yields a record for each line of UTF-8 that is not blank, as soon as
// the line has arrived. A line has at most 16 MiB.
func JSONLines(r io.Reader, o Options) iter.Seq2[Record, error] {
	lines := o.lines(r)
	return readRecords(o.withDefaults(), lines, func() (Record, bool) {
		for lines.Next() {
			if text := strings.TrimSpace(lines.Text()); text != "" {
				return Record{Line: lines.Number(), content: object(text)}, true
			}
		}
		return Record{}, false
	})
}

// JSONArray yields the items of an array in UTF-8, or else the values that follow
// one another in r, however they are spread over lines.
func JSONArray(r io.Reader, o Options) iter.Seq2[Record, error] {
	options := o.withDefaults()
	return func(yield func(Record, error) bool) {
		items := jsonarray.NewReader(r, o.File, o.Encoding, textio.MaxLine)
		for {
			item, err := items.Next()
			if fault, ok := errors.AsType[*textio.Error](err); ok {
				yield(Record{}, (*corpus.ParseError)(fault))
			}
			if err != nil {
				return
			}
			var compact bytes.Buffer
			_ = json.Compact(&compact, item.Value) // the reader has checked it
			if !yield(Record{item.Line, options, object(compact.String())}, nil) {
				return
			}
		}
	}
}

// An object is a record in JSON.
type object string

func (o object) size() int { return len(o) }

func (o object) split(field string) (text string, others []byte, err error) {
	if !strings.HasPrefix(string(o), "{") || !json.Valid([]byte(o)) {
		return "", nil, errors.New("this is not a JSON object; put one whole record on each line")
	}
	var w docjson.Writer
	value := o.extract(&w, field)
	if value == "" {
		return "", nil, advice.Errorf("the record has no field %q; name one of %.40q with %v", field, o.paths(field), advice.Field)
	}
	text, ok := docjson.Unquote(value)
	if !ok {
		return "", nil, advice.Errorf("the field %q is not a string; name another with %v", field, advice.Field)
	}
	return text, w.Bytes, nil
}

// members returns the object's members, and for each what is left of the field's
// name inside it, or "" if it is not on the way to the field.
func (o object) members(field string) (members []docjson.Member, inside []string) {
	members = slices.Collect(docjson.Members(string(o)))
	inside = make([]string, len(members))
	if slices.ContainsFunc(members, func(m docjson.Member) bool { return m.Name == field }) {
		return members, inside
	}
	for i, m := range members {
		if rest, ok := strings.CutPrefix(field, m.Name+"."); ok && m.Value[0] == '{' {
			inside[i] = rest
		}
	}
	return members, inside
}

// extract writes the object without the field, and returns the field's value or "".
func (o object) extract(w *docjson.Writer, field string) (value string) {
	w.Raw("{")
	members, inside := o.members(field)
	for i, m := range members {
		switch {
		case m.Name == field:
			value = m.Value
		case inside[i] != "":
			w.Member(m.Name)
			value = cmp.Or(object(m.Value).extract(w, inside[i]), value)
		default:
			w.Member(m.Name)
			w.Raw(m.Value)
		}
	}
	w.Raw("}")
	return value
}

// paths lists the fields to choose from, with those of the objects on the way to a field.
func (o object) paths(field string) []string {
	var paths []string
	members, inside := o.members(field)
	for i, m := range members {
		if inside[i] == "" {
			paths = append(paths, m.Name)
			continue
		}
		for _, path := range object(m.Value).paths(inside[i]) {
			paths = append(paths, m.Name+"."+path)
		}
	}
	return paths[:min(len(paths), maxChoices)]
}

// maxChoices is how many names a message lists.
const maxChoices = 30
