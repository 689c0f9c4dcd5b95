package server

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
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
	q, err := parseQuery(x.r.URL.RawQuery)
	if err != nil {
		return err
	}
	q.Key = x.r.Header.Get(keyHeader)
	j, err := x.newBatchJob(q)
	if err != nil {
		return err
	}
	x.contentType, x.streaming = linesType, true
	body, err := x.openBatch()
	if err != nil {
		return err
	}
	lines := textio.NewDecodedLines(body, "request", x.charset())
	for {
		var fault error
		if !lines.Next() {
			fault = lines.Recover()
			if fault == nil {
				break
			}
		}
		if err := x.answerLine(j, q.fields, lines, fault); err != nil {
			return x.endBatch(err)
		}
	}
	if err := lines.Err(); err != nil {
		return x.endBatch(err)
	}
	x.received = true
	return nil
}

// A query has the settings of a batch.
type query struct {
	settings
	writing
	fields []string
}

func parseQuery(text string) (q query, err error) {
	values, err := url.ParseQuery(text)
	if err != nil {
		return q, badRequest("the query is damaged: %.100v", err)
	}
	texts := map[string]*string{"model": &q.Model, "from": &q.From, "offsets": &q.Offsets, "to": &q.To, "replace": &q.Replace}
	lists := map[string]*[]string{"layers": &q.Layers, "omit": &q.Omit, "types": &q.Types}
	repeated := map[string]*[]string{"field": &q.fields, "keep": &q.Keep} // which may hold commas
	switches := map[string]*bool{"map": &q.Map, "counts": &q.Counts}
	for name, all := range values {
		switch {
		case lists[name] != nil:
			*lists[name] = strings.FieldsFunc(strings.Join(all, ","), func(r rune) bool { return r == ',' })
		case repeated[name] != nil:
			*repeated[name] = all
		case len(all) > 1:
			return q, badRequest("the query has %.40q twice", name)
		case texts[name] != nil:
			*texts[name] = all[0]
		case switches[name] != nil:
			*switches[name], err = strconv.ParseBool(cmp.Or(all[0], "true"))
		case name == "threshold":
			q.Threshold = new(float64)
			*q.Threshold, err = strconv.ParseFloat(all[0], 64)
		case name == "key":
			return q, badRequest("a query may be logged, so send the key in the header %s", keyHeader)
		default:
			return q, badRequest("the query has %.40q; /openapi.json lists what it takes", name)
		}
		if err != nil {
			return q, badRequest("the query has %.40q for %s; /openapi.json says what it takes", all[0], name)
		}
	}
	return q, nil
}

func (x *exchange) newBatchJob(q query) (*job, error) {
	j, err := x.newJob(q.settings)
	if err == nil {
		err = j.setWriting(q.writing, "documents", "redacted")
	}
	switch {
	case err != nil:
		return nil, err
	case !j.redacts() && len(q.fields) > 1:
		return nil, badRequest("only redaction takes several fields; give field once")
	case j.redacts() && j.from == corpus.Mail:
		return nil, badRequest("a batch cannot redact mail; send each message to /v1/tag")
	case j.redacts():
		_, err = j.redaction.newRedactor(j.tagger, io.Discard) // to refuse bad settings before any line
	}
	return j, err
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
	text, err := textio.Decode(body, x.charset())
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
func inQuery(o advice.Option) string { return "?" + memberFor(o) + "=" }

// answerLine answers the current one, which may have a fault.
func (x *exchange) answerLine(j *job, fields []string, lines *textio.Lines, fault error) error {
	if unreadable, ok := errors.AsType[*textio.Error](fault); ok {
		if strings.ContainsAny(lines.Text(), "\x00\ufffd") { // which matches any invalid byte
			unreadable.Err = errors.New("this line " + isNotIn(x.charset()))
		}
		fault = (*corpus.ParseError)(unreadable)
	} else if line := strings.TrimSpace(lines.Text()); line != "" {
		fault = x.answerRecord(j, fields, line)
	}
	if bad, ok := errors.AsType[*corpus.ParseError](fault); ok {
		fault = tagger.NewEncoder(x).Fail(&corpus.ParseError{File: "request", Line: lines.Number(), Err: errors.New(advice.Reword(bad.Err, inQuery))})
	}
	if fault != nil {
		return fault
	}
	if len(x.answer) < freeBytes/2 {
		return nil
	}
	return x.send(http.StatusOK)
}

func (x *exchange) answerRecord(j *job, fields []string, record string) error {
	if j.redacts() {
		file := input.String(record+"\n", j.from, input.Redaction, nil)
		file.Format, file.Options.Fields = corpus.JSONL, fields
		return x.writeRedacted(j, file, len(record))
	}
	source, err := records.Parse(record, records.Options{Field: cmp.Or(fields...)}).Source()
	if err != nil {
		return err
	}
	return x.writeFile(j, input.String(source.Text, j.from, input.Documents, source.Input), len(source.Text))
}

// endBatch sends the lines that were tagged before an error, which then has the last line.
func (x *exchange) endBatch(fault error) error {
	if errors.Is(fault, errGone) {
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
