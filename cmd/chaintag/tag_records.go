package main

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/cmd/chaintag/internal/render"
	"github.com/chaintag/chaintag/internal/textio"
)

// A recordLine is a JSON object with a field to tag.
type recordLine struct {
	text, file, field string
	number            int
}

func readRecords(lines *textio.Lines, file, field string) iter.Seq2[recordLine, error] {
	return func(yield func(recordLine, error) bool) {
		for lines.Next() {
			if text := strings.TrimSpace(lines.Text()); text != "" && !yield(recordLine{text, file, field, lines.Number()}, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(recordLine{}, err)
		}
	}
}

// ownMembers are the names that tag writes. A record's field of such a name
// is kept with "input_" before it.
var ownMembers = []string{"text", "start", "end", "tokens", "entities", "file", "probability", "paths"}

// parse returns the text to tag, and the other fields in order, each after a comma.
func (r recordLine) parse() (text string, members []byte, err error) {
	fault := func(format string, args ...any) error {
		return fmt.Errorf("%s:%d: %s", r.file, r.number, fmt.Sprintf(format, args...))
	}
	if r.text[0] != '{' || !json.Valid([]byte(r.text)) {
		return "", nil, fault("this is not a JSON object; put one whole record on each line, or use --from text")
	}
	decoder := json.NewDecoder(strings.NewReader(r.text))
	_, _ = decoder.Token() // the line is valid, so reading it cannot fail
	var names []string
	for decoder.More() {
		token, _ := decoder.Token()
		var value json.RawMessage
		_ = decoder.Decode(&value)
		name, _ := token.(string)
		if names = append(names, name); name == r.field {
			if json.Unmarshal(value, &text) != nil {
				return "", nil, fault("the field %q is not a string; name another with --field", name)
			}
			continue
		} else if slices.Contains(ownMembers, name) {
			name = "input_" + name
		}
		members = append(append(render.String(append(members, ','), name), ':'), value...)
	}
	if !slices.Contains(names, r.field) {
		return "", nil, fault("the record has no field %q; name one of %q with --field", r.field, names)
	}
	return text, members, nil
}
