package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A jsonSource reads records one by one from JSON values of any layout. Each
// value is a record, an array of them, or an object that wraps such arrays.
type jsonSource struct {
	*Reader
	records recordDecoder
	input   *lineCounter
	decoder *json.Decoder

	inArray bool       // the decoder is in an array of records
	object  *topObject // the decoder is in this object, or nil
}

// A topObject is a record or a wrapper; only its members tell which.
type topObject struct {
	line    int
	members object   // read so far
	wraps   []string // the names of the members that held records
}

// A rawRecord is a record's JSON, and the line where it starts.
type rawRecord struct {
	data []byte
	line int
}

func (r *Reader) newJSONSource() *jsonSource {
	text := transform.NewReader(r.source, transform.Chain(encoding.UTF8Validator, unicode.UTF8BOM.NewDecoder()))
	s := &jsonSource{Reader: r, input: &lineCounter{r: text, line: 1}}
	s.decoder = json.NewDecoder(s.input)
	s.decoder.UseNumber()
	return s
}

func (s *jsonSource) record() *record {
	raw, err := s.step()
	if err != nil {
		s.stop(err)
		return nil
	}
	if raw.data == nil {
		return nil
	}
	s.input.pending = 0
	r, err := s.records.parse(raw.data)
	if errors.Is(err, errNoRecord) {
		err = fmt.Errorf(`%w; give objects with "text" or "tokens", or pairs of a text and its annotations`, err)
	}
	if err != nil {
		s.faultf(raw.line, "%w", err)
		return nil
	}
	r.line = raw.line
	return r
}

// stop ends the reading, since broken JSON does not show where the next record starts.
func (s *jsonSource) stop(err error) {
	line := s.line()
	_, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF) && !s.inArray && s.object == nil:
		s.err = io.EOF
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		s.stopf(line, "the JSON is cut short; export the file again")
	case errors.Is(err, encoding.ErrInvalidUTF8):
		s.stopf(s.input.lineAt(s.input.offset), "invalid UTF-8; name the file's encoding, as in Options.Encoding latin1")
	case broken:
		s.stopf(s.lineOfSyntaxError(err), "%w; mend the JSON", err)
	default:
		s.stopf(line, "%w", err)
	}
}

// lineOfSyntaxError scans the broken value again, as the decoder's own offset
// leaves out what it has read as tokens.
func (s *jsonSource) lineOfSyntaxError(err error) int {
	rest, _ := io.ReadAll(s.decoder.Buffered()) // from memory
	again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(rest, new(json.RawMessage)))
	if !ok || again.Error() != err.Error() {
		return s.line()
	}
	return s.input.lineAt(s.decoder.InputOffset() + again.Offset - 1)
}

// step reads on a little, and returns a record if that completes one.
func (s *jsonSource) step() (raw rawRecord, err error) {
	switch {
	case s.inArray && s.decoder.More():
		return s.element()
	case s.inArray:
		_, err = s.decoder.Token()
		if err == nil {
			s.inArray = false
		}
		return raw, err
	case s.object != nil && s.decoder.More():
		return s.member()
	case s.object != nil:
		return s.closeObject()
	}
	return s.openValue()
}

func (s *jsonSource) line() int { return s.input.lineAt(s.decoder.InputOffset()) }

func (s *jsonSource) element() (rawRecord, error) {
	var data json.RawMessage
	if err := s.decoder.Decode(&data); err != nil {
		return rawRecord{}, err
	}
	return rawRecord{data, s.line() - bytes.Count(data, []byte("\n"))}, nil
}

// openValue starts on a value at the top of the file.
func (s *jsonSource) openValue() (raw rawRecord, err error) {
	token, err := s.decoder.Token()
	switch {
	case err != nil:
		return raw, err
	case token == json.Delim('{'):
		s.object = &topObject{line: s.line(), members: object{}}
		return raw, nil
	case token != json.Delim('['):
		return raw, errors.New("not a JSON array or object; check that it is the file you meant")
	}
	s.inArray = true
	if !s.decoder.More() {
		return raw, nil
	}
	raw, err = s.element()
	if err != nil || raw.data[0] != '"' {
		return raw, err
	}
	pair, err := s.restOfArray(raw.data) // an array that starts with a text is spaCy's pair, and one record
	if err != nil {
		return raw, err
	}
	s.inArray = false
	raw.data, err = json.Marshal(pair)
	return raw, err
}

// member reads a member of the top object, or only its first record if it has any.
func (s *jsonSource) member() (raw rawRecord, err error) {
	name, err := s.decoder.Token()
	if err != nil {
		return raw, err
	}
	key, _ := name.(string)
	value, err := s.decoder.Token()
	switch value {
	case json.Delim('{'):
		value, err = s.restOfObject()
	case json.Delim('['):
		// The first item that is not null shows whether the array holds records.
		var read []json.RawMessage
		for s.decoder.More() && (raw.data == nil || string(raw.data) == "null") {
			raw, err = s.element()
			if err != nil {
				return raw, err
			}
			read = append(read, raw.data)
		}
		var first any
		if mayWrap(s.object.members, key) && json.Unmarshal(raw.data, &first) == nil && isWrapped(first) {
			s.unwrap(key)
			return raw, nil
		}
		value, err = s.restOfArray(read...)
	}
	s.object.members[key] = value
	return rawRecord{}, err
}

// unwrap goes on to read the rest of a member as records.
func (s *jsonSource) unwrap(key string) {
	if len(s.object.wraps) > 0 {
		s.warnf(s.line(), "the records under %.40q are read too, after those under %.40q; if they must stay apart, put each array in a file of its own", key, s.object.wraps[0])
	}
	s.object.wraps = append(s.object.wraps, key)
	s.inArray = true
}

func (s *jsonSource) closeObject() (raw rawRecord, err error) {
	_, err = s.decoder.Token()
	if err != nil {
		return raw, err
	}
	if s.object.wraps == nil {
		raw.line = s.object.line
		raw.data, err = json.Marshal(s.object.members)
	}
	s.object = nil
	return raw, err
}

func (s *jsonSource) restOfArray(items ...json.RawMessage) ([]json.RawMessage, error) {
	items = append([]json.RawMessage{}, items...) // never null
	for s.decoder.More() {
		item, err := s.element()
		if err != nil {
			return nil, err
		}
		items = append(items, item.data)
	}
	_, err := s.decoder.Token()
	return items, err
}

func (s *jsonSource) restOfObject() (map[string]json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	for s.decoder.More() {
		name, err := s.decoder.Token()
		if err != nil {
			return nil, err
		}
		value, err := s.element()
		if err != nil {
			return nil, err
		}
		key, _ := name.(string)
		members[key] = value.data
	}
	_, err := s.decoder.Token()
	return members, err
}

// recordParts are the members of a record whose items can look like records.
var recordParts = []string{"tokens", "words", "labels", "comments", "options", "versions", "drafts", "predictions"}

// isWrapper reports whether an object holds records, and is none itself.
func isWrapper(fields object) bool {
	for key, value := range fields {
		if items, _ := value.([]any); mayWrap(fields, key) && slices.ContainsFunc(items, isWrapped) {
			return true
		}
	}
	return false
}

// mayWrap reports whether an object with these members can have records under a key.
func mayWrap(members object, key string) bool {
	isRecord := members["text"] != nil || members["tokens"] != nil || members["offsets"] != nil
	return !isRecord && !slices.Contains(recordParts, strings.ToLower(key))
}

// isWrapped reports whether the item of an array is a record, not a part of one.
func isWrapped(item any) bool {
	fields, _ := recordFields(item)
	_, isPart := field[any](fields, startKeys...)
	_, hasText := field[any](fields, slices.Concat(textKeys, tokenKeys)...)
	return (hasText || isLabelStudioTask(fields)) && !isPart
}

// A lineCounter turns offsets into line numbers, though the decoder reads ahead of
// them. It also keeps one record from filling memory.
type lineCounter struct {
	r       io.Reader
	offset  int64
	pending int     // bytes read since the last record
	breaks  []int64 // offsets of the line breaks ahead
	line    int
}

func (c *lineCounter) Read(p []byte) (int, error) {
	if c.pending > maxRecord {
		return 0, fmt.Errorf("record is longer than %d MiB; break it up", maxRecord>>20)
	}
	n, err := c.r.Read(p)
	for i, b := range p[:n] {
		if b == '\n' {
			c.breaks = append(c.breaks, c.offset+int64(i))
		}
	}
	c.offset += int64(n)
	c.pending += n
	return n, err
}

// lineAt returns the line of an offset that is no less than the one before.
func (c *lineCounter) lineAt(offset int64) int {
	passed, _ := slices.BinarySearch(c.breaks, offset)
	c.breaks = c.breaks[passed:]
	c.line += passed
	return c.line
}
