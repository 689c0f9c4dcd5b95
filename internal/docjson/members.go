package docjson

import (
	"encoding/json"
	"iter"
	"strings"
	"unicode/utf8"
)

// A Member is a name and its value in an object.
type Member struct {
	Name  string
	Value string // its JSON, as it stands in the object
}

// Members yields the members of an object in order. It must be valid JSON.
func Members(object string) iter.Seq[Member] {
	return func(yield func(Member) bool) {
		decoder := json.NewDecoder(strings.NewReader(object))
		_, _ = decoder.Token() // the object is valid, so reading it cannot fail
		for decoder.More() {
			token, _ := decoder.Token()
			var length valueLength
			_ = decoder.Decode(&length)
			name, _ := token.(string)
			end := int(decoder.InputOffset())
			if !yield(Member{name, object[end-int(length) : end]}) {
				return
			}
		}
	}
}

// A valueLength measures a value without copying it.
type valueLength int

func (n *valueLength) UnmarshalJSON(value []byte) error {
	*n = valueLength(len(value))
	return nil
}

// Unquote returns the string that a valid JSON value holds, or "" for null.
func Unquote(value string) (text string, ok bool) {
	if value[0] == '"' && !strings.Contains(value, `\`) && utf8.ValidString(value) {
		return value[1 : len(value)-1], true
	}
	err := json.Unmarshal([]byte(value), &text)
	return text, err == nil
}
