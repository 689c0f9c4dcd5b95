// Package jsonarray reads the records of a JSON file one at a time: the items of
// an array, or values that follow one another, however they are spread over lines.
package jsonarray

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/chaintag/chaintag/internal/textio"
)

// An Item is a record. The Before and Value of all items, and then
// [Reader.Rest], are the file byte for byte.
type Item struct {
	Before []byte // brackets, commas and white space since the last record
	Value  []byte
	Line   int    // where Value starts
	Key    string // of the array, if an object wraps it
}

// A Reader returns each record as soon as it has arrived.
type Reader struct {
	// IsList, if set, says whether an array holds records or is part of one, given
	// its first item. The array is at the top of the file if there are no keys. Else it
	// is under the last of the keys so far of an object at the top, and nulls are passed over.
	// By default only the arrays at the top hold records.
	IsList func(keys []string, first []byte) bool

	name    string
	source  *recorder
	decoder *json.Decoder
	offset  int64 // of source.kept
	line    int   // likewise

	top              int64 // the offset of the current value at the top of the file
	inList, inObject bool
	keys             []string // of that object
	wraps            bool     // the value at the top has held records
}

// NewReader returns a reader of records of up to limit bytes in a text that
// was decoded from the named encoding. The name is for messages.
func NewReader(r io.Reader, name, encoding string, limit int) *Reader {
	source := &recorder{r: bufio.NewReader(textio.Validate(r, name, encoding)), limit: limit}
	decoder := json.NewDecoder(source)
	decoder.UseNumber()
	return &Reader{name: name, source: source, decoder: decoder, line: 1}
}

// Next returns the next record, or [io.EOF]. Any other error is a [*textio.Error]
// and ends the reading, since broken JSON does not show where a record starts.
func (r *Reader) Next() (Item, error) {
	for {
		size, err := r.step()
		switch {
		case errors.Is(err, io.EOF) && !r.inList && !r.inObject:
			return Item{}, io.EOF
		case err != nil:
			return Item{}, r.explain(err)
		case size > r.source.limit:
			return Item{}, r.explain(errTooLong)
		case size > 0:
			return r.take(size), nil
		}
	}
}

// Rest returns what follows the last record, once Next has returned [io.EOF].
func (r *Reader) Rest() []byte { return r.source.kept }

// step reads on a little. If that completes a record, it returns its size.
func (r *Reader) step() (size int, err error) {
	more := r.decoder.More()
	switch {
	case r.inList && more:
		value, err := r.value()
		return len(value), err
	case r.inList:
		err = r.finish(openArray)
		r.inList = err != nil
		return 0, err
	case r.inObject && more:
		return r.member()
	case r.inObject:
		err = r.finish(openObject)
		r.inObject = err != nil
		if r.wraps || err != nil {
			return 0, err
		}
		return r.sizeOfTop(), err
	}
	r.top, r.keys, r.wraps = r.decoder.InputOffset(), nil, false
	token, err := r.decoder.Token()
	switch {
	case err != nil:
		return 0, err
	case token == openObject:
		r.inObject = true
		return 0, nil
	case token == openArray:
		size, err = r.array()
	}
	if r.wraps || err != nil {
		return size, err
	}
	return r.sizeOfTop(), err
}

const openArray, openObject = json.Delim('['), json.Delim('{')

// member reads a member of the object at the top, or only its first record if it has any.
func (r *Reader) member() (size int, err error) {
	key, err := r.decoder.Token()
	if err != nil {
		return 0, err
	}
	r.keys = append(r.keys, fmt.Sprint(key))
	token, err := r.decoder.Token()
	switch token {
	case openArray:
		return r.array()
	case openObject:
		return 0, r.finish(openObject)
	}
	return 0, err
}

// array reads the first record of an array that has just opened, or all of it if it holds none.
func (r *Reader) array() (size int, err error) {
	r.inList = true
	var first []byte
	for (first == nil || r.inObject && string(first) == "null") && r.decoder.More() {
		first, err = r.value()
		if err != nil {
			return 0, err
		}
	}
	isList := !r.inObject
	if r.IsList != nil {
		isList = r.IsList(r.keys, first)
	}
	if isList {
		r.wraps = true
		return len(first), nil
	}
	err = r.finish(openArray)
	r.inList = err != nil
	return 0, err
}

func (r *Reader) value() (value json.RawMessage, err error) {
	err = r.decoder.Decode(&value)
	return value, err
}

// finish passes over the rest of an array or an object.
func (r *Reader) finish(opening json.Delim) (err error) {
	for err == nil && r.decoder.More() {
		if opening == openObject {
			_, err = r.decoder.Token()
		}
		if err == nil {
			_, err = r.value()
		}
	}
	if err == nil {
		_, err = r.decoder.Token()
	}
	return err
}

// read returns the bytes that the decoder has passed since the last record.
func (r *Reader) read() []byte { return r.source.kept[:r.decoder.InputOffset()-r.offset] }

// sizeOfTop returns the size of the value at the top of the file that has just ended.
func (r *Reader) sizeOfTop() int {
	return len(bytes.TrimLeft(r.read()[r.top-r.offset:], bom+" \t\r\n"))
}

// take returns the last bytes read as a record.
func (r *Reader) take(size int) Item {
	read := r.read()
	start, end := len(read)-size, len(read)
	item := Item{Before: read[:start:start], Value: read[start:end:end], Line: r.line + countLines(read[:start])}
	if r.inList && r.inObject {
		item.Key = r.keys[len(r.keys)-1]
	}
	r.line = item.Line + countLines(item.Value)
	r.offset += int64(end)
	r.source.kept = r.source.kept[end:]
	return item
}

func countLines(text []byte) int { return bytes.Count(text, []byte("\n")) }

// explain says where an error is, and how to mend it.
func (r *Reader) explain(err error) error {
	if _, placed := errors.AsType[*textio.Error](err); placed {
		return err
	}
	at := len(r.read())
	switch _, broken := errors.AsType[*json.SyntaxError](err); {
	case errors.Is(err, errTooLong):
		at = len(r.source.kept) - len(bytes.TrimLeft(r.source.kept, bom+"[, \t\r\n"))
		err = fmt.Errorf("record is longer than %d MiB; break it up", r.source.limit>>20)
	case broken:
		// The decoder's own offset leaves out what it has read as tokens, so scan the value again.
		again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(r.source.kept[at:], new(json.RawMessage)))
		if ok && again.Error() == err.Error() {
			at += int(again.Offset) - 1
		}
		err = fmt.Errorf("%w; mend the JSON", err)
	default:
		err = errors.New("the JSON is cut short; export the file again")
	}
	return &textio.Error{File: r.name, Line: r.line + countLines(r.source.kept[:at]), Err: err}
}

const bom = "\ufeff"

var errTooLong = errors.New("too long")

// A recorder keeps what has been read since the last record, within a limit.
type recorder struct {
	r       *bufio.Reader
	kept    []byte
	limit   int
	started bool
}

func (r *recorder) Read(p []byte) (int, error) {
	const between = 1 << 20 // room for what stands before a record
	if len(r.kept) > r.limit+between {
		return 0, errTooLong
	}
	if !r.started {
		r.started = true
		if head, _ := r.r.Peek(len(bom)); string(head) == bom { // the validator repeats any error
			r.kept = []byte(bom)
			_, err := r.r.Discard(len(bom))
			return copy(p, "   "), err // which the decoder passes over
		}
	}
	n, err := r.r.Read(p)
	r.kept = append(r.kept, p[:n]...)
	return n, err
}
