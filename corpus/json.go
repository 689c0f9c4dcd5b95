package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// nextJSONLine reads a record from a line.
func (p *recordParser) nextJSONLine() *record {
	if !p.next() {
		if badLine, ok := errors.AsType[*textio.Error](p.lines.Recover()); ok { // the other lines are records of their own
			p.faultf(badLine.Line, "%w", badLine.Err)
			p.err = nil
		}
		return nil
	}
	if isBlank(p.lines.Bytes()) {
		return nil
	}
	return p.decodeAt(p.lines.Number(), p.lines.Bytes())
}

// nextJSONItem reads a record from JSON values of any layout. Each value is a
// record, an array of them, or an object that wraps such arrays.
func (p *recordParser) nextJSONItem() *record {
	item, err := p.items.Next()
	if err != nil {
		p.err = asParseError(err)
		return nil
	}
	if p.arrayKey != "" && item.Key != "" && item.Key != p.arrayKey {
		p.warnf(item.Line, "the records under %.40q are read too, after those under %.40q; if they must stay apart, put each array in a file of its own", item.Key, p.arrayKey)
	}
	p.arrayKey = item.Key
	return p.decodeAt(item.Line, item.Value)
}

// decodeAt returns the record that starts on a line, or records its fault.
func (p *recordParser) decodeAt(line int, data []byte) *record {
	r, err := p.decode(data)
	switch _, broken := errors.AsType[*json.SyntaxError](err); {
	case err == nil:
		r.line = line
		return r
	case !broken && !errors.Is(err, errNoRecord):
		p.faultf(line, "%w", err)
	case p.format == JSONL:
		p.faultf(line, "%w; put one whole JSON record on each line, or if the file is one array or object set %v to json", err, advice.Format)
	default:
		p.faultf(line, `%w; give objects with "text" or "tokens", or pairs of a text and its annotations`, err)
	}
	return nil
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
