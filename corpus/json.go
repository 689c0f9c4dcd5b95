package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/jsonarray"
)

// A jsonSource reads records one by one from JSON values of any layout. Each
// value is a record, an array of them, or an object that wraps such arrays.
type jsonSource struct {
	*Reader
	records recordDecoder
	items   *jsonarray.Reader
	key     string // of the array that held the last record
}

func (r *Reader) newJSONSource() *jsonSource {
	items := jsonarray.NewReader(r.source, r.name, r.opts.Encoding, maxRecord)
	items.IsList = isListOfRecords
	return &jsonSource{Reader: r, items: items}
}

func (s *jsonSource) record() *record {
	item, err := s.items.Next()
	if err != nil {
		s.err = asParseError(err)
		return nil
	}
	if s.key != "" && item.Key != "" && item.Key != s.key {
		s.warnf(item.Line, "the records under %.40q are read too, after those under %.40q; if they must stay apart, put each array in a file of its own", item.Key, s.key)
	}
	s.key = item.Key
	r, err := s.records.parse(item.Value)
	if errors.Is(err, errNoRecord) {
		err = fmt.Errorf(`%w; give objects with "text" or "tokens", or pairs of a text and its annotations`, err)
	}
	if err != nil {
		s.faultf(item.Line, "%w", err)
		return nil
	}
	r.line = item.Line
	return r
}

// isListOfRecords is [jsonarray.Reader.IsList].
func isListOfRecords(keys []string, first []byte) bool {
	if keys == nil { // an array that starts with a text is spaCy's pair, and one record
		return !bytes.HasPrefix(first, []byte(`"`))
	}
	var item any
	return json.Unmarshal(first, &item) == nil && isWrapped(item) && mayWrap(keys, keys[len(keys)-1])
}

// recordParts are the members of a record whose items can look like records.
var recordParts = []string{"tokens", "words", "labels", "comments", "options", "versions", "drafts", "predictions"}

// isWrapper reports whether an object holds records, and is none itself.
func isWrapper(fields object) bool {
	keys := slices.Collect(maps.Keys(fields))
	return slices.ContainsFunc(keys, func(key string) bool {
		items, _ := fields[key].([]any)
		return slices.ContainsFunc(items, isWrapped) && mayWrap(keys, key)
	})
}

// mayWrap reports whether an object with these keys can have records under one of them.
func mayWrap(keys []string, key string) bool {
	isRecord := slices.Contains(keys, "text") || slices.Contains(keys, "tokens") || slices.Contains(keys, "offsets")
	return !isRecord && !slices.Contains(recordParts, strings.ToLower(key))
}

// isWrapped reports whether the item of an array is a record, not a part of one.
func isWrapped(item any) bool {
	fields, _ := recordFields(item)
	_, isPart := field[any](fields, startKeys...)
	_, hasText := field[any](fields, slices.Concat(textKeys, tokenKeys)...)
	return (hasText || isLabelStudioTask(fields)) && !isPart
}
