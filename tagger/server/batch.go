package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/records"
)

// batch answers each JSON line with one, as soon as it can.
func (x *exchange) batch() error {
	given, field, err := parseQuery(x.r.URL.RawQuery)
	if err != nil {
		return err
	}
	j, err := x.newJob(given)
	if err != nil {
		return err
	}
	x.contentType, x.streaming = linesType, true
	body, err := x.openBatch()
	if err != nil {
		return err
	}
	for record, err := range records.JSONLines(body, records.Options{Field: field, File: "request"}) {
		if err == nil {
			err = x.answerRecord(j, record)
		}
		if err != nil {
			return x.endBatch(err)
		}
	}
	x.received = true
	return nil
}

func parseQuery(query string) (given settings, field string, err error) {
	values, err := url.ParseQuery(query)
	if err != nil {
		return given, "", badRequest("the query is damaged: %.100v", err)
	}
	texts := map[string]*string{"model": &given.Model, "from": &given.From, "offsets": &given.Offsets, "field": &field}
	lists := map[string]*[]string{"layers": &given.Layers, "omit": &given.Omit}
	for name, all := range values {
		switch {
		case lists[name] != nil:
			*lists[name] = strings.FieldsFunc(strings.Join(all, ","), func(r rune) bool { return r == ',' })
		case texts[name] != nil && len(all) == 1:
			*texts[name] = all[0]
		default:
			return given, "", badRequest("the query has %.40q; give each of model, layers, from, offsets, omit and field at most once", name)
		}
	}
	return given, field, nil
}

// openBatch returns the body as UTF-8. Many clients read nothing until they
// have sent everything, so a body that is known to be within the limit is read first.
func (x *exchange) openBatch() (io.Reader, error) {
	var body io.Reader = readerFunc(x.answerAndRead)
	if length := x.r.ContentLength; 0 <= length && length <= x.MaxBodyBytes {
		whole, err := x.readBody()
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(whole)
	} else {
		_ = x.control.EnableFullDuplex()
		x.w.Header().Set("Connection", "close") // as the batch may end before its body does
	}
	text, err := textio.Decode(body, "")
	if err != nil {
		return nil, asRefusal(err)
	}
	return x.limitLines(text), nil
}

// answerAndRead sends what has been tagged before it waits for more.
func (x *exchange) answerAndRead(p []byte) (int, error) {
	if len(x.answer) > 0 {
		if x.send(http.StatusOK) != nil {
			return 0, errGone
		}
		_ = x.control.Flush()
	}
	_ = x.control.SetReadDeadline(x.deadline())
	n, err := x.r.Body.Read(p)
	return n, x.readFault(err)
}

// limitLines fails once a line has grown too long.
func (x *exchange) limitLines(r io.Reader) io.Reader {
	held, line := x.input, int64(0)
	return readerFunc(func(p []byte) (int, error) {
		n, err := r.Read(p[:min(int64(len(p)), x.MaxBodyBytes+1-line)])
		if end := bytes.LastIndexAny(p[:n], "\r\n"); end >= 0 {
			line = int64(n - end - 1)
		} else {
			line += int64(n)
		}
		if line > x.MaxBodyBytes {
			return 0, x.tooLarge("a line")
		}
		x.input = held + line
		if busy := x.charge(); busy != nil {
			return 0, busy
		}
		return n, err
	})
}

// inQuery names an option as the client of a batch sets it.
func inQuery(o advice.Option) string {
	if o == advice.Encoding {
		return "a byte-order mark"
	}
	return "?" + strings.TrimLeft(o.Flag(), "-") + "="
}

func (x *exchange) answerRecord(j *job, record records.Record) error {
	source, err := record.Source()
	if fault, ok := errors.AsType[*corpus.ParseError](err); ok {
		return tagger.NewEncoder(x).Fail(&corpus.ParseError{File: fault.File, Line: fault.Line, Err: errors.New(advice.Reword(fault.Err, inQuery))})
	}
	if err := x.writeFile(j, input.String(source.Text, j.from, source.Input), len(source.Text)); err != nil {
		return err
	}
	if len(x.answer) < freeBytes/2 {
		return nil
	}
	return x.send(http.StatusOK)
}

// endBatch sends the lines that were tagged before an error, which then has the last line.
func (x *exchange) endBatch(fault error) error {
	if errors.Is(fault, errGone) || errors.Is(fault, context.Canceled) {
		return fault
	}
	if len(x.answer) > 0 && x.send(http.StatusOK) != nil {
		return errGone
	}
	return asRefusal(fault)
}

// asRefusal blames the input for an error in reading it.
func asRefusal(err error) error {
	if r, ok := errors.AsType[refusal](err); ok {
		return r
	}
	return badRequest("%v", err)
}
