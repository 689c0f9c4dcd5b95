package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/chaintag/chaintag/internal/advice"
)

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
	textType  = "text/plain; charset=utf-8"
)

// An exchange is one request and its answer. The request is read whole, then
// tagged, and then the answer is sent. So a slow client holds only memory, and
// a failure gets its own status. A batch goes through those steps again and again.
type exchange struct {
	*server
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController

	received    bool  // all of the body has been read
	input       int64 // bytes of it that are held
	answer      []byte
	contentType string
	charged     int64 // to the server's load
	streaming   bool  // the answer goes in parts
	status      int   // once it has been sent
}

// A refusal is an error with its HTTP status.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

// deadline returns the end of a step that starts now. A ResponseWriter that
// takes no deadlines leaves slow clients to whatever wraps it.
func (x *exchange) deadline() time.Time { return time.Now().Add(x.Timeout) }

// readBody returns all of it.
func (x *exchange) readBody() ([]byte, error) {
	if x.r.ContentLength > x.MaxBodyBytes {
		return nil, x.tooLarge("the request")
	}
	_ = x.control.SetReadDeadline(x.deadline())
	body, err := io.ReadAll(readerFunc(func(p []byte) (int, error) {
		n, err := x.r.Body.Read(p)
		x.input += int64(n)
		if x.input > x.MaxBodyBytes {
			return 0, x.tooLarge("the request")
		}
		if busy := x.charge(); busy != nil {
			return 0, busy
		}
		return n, x.readFault(err)
	}))
	x.received = err == nil
	return body, err
}

// charset returns the one that the request names, or "".
func (x *exchange) charset() string {
	_, parameters, _ := mime.ParseMediaType(x.r.Header.Get("Content-Type"))
	return parameters["charset"]
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// readFault says what an error in reading the body means for the client.
func (x *exchange) readFault(err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the request took over %v to arrive", x.Timeout)
	}
	return badRequest("the request breaks off: %v", err)
}

// Write adds to the answer.
func (x *exchange) Write(p []byte) (int, error) {
	x.answer = append(x.answer, p...)
	return len(p), x.charge()
}

func (x *exchange) writeJSON(value any) error {
	x.contentType = jsonType
	return json.NewEncoder(x).Encode(value)
}

// send writes the answer so far. The status counts only the first time.
func (x *exchange) send(status int) error {
	_ = x.control.SetWriteDeadline(x.deadline())
	if x.status == 0 {
		x.status = status
		header := x.w.Header()
		header.Set("Content-Type", x.contentType)
		header.Set("X-Content-Type-Options", "nosniff")
		if !x.streaming {
			header.Set("Content-Length", strconv.Itoa(len(x.answer)))
		}
		x.w.WriteHeader(status)
	}
	_, err := x.w.Write(x.answer)
	x.answer = nil
	if err != nil {
		return errGone
	}
	return nil
}

var errGone = errors.New("the client has gone")

// statusGone is the number that nginx gives to a client that has not waited.
const statusGone = 499

// fail answers with an error, unless that is too late.
func (x *exchange) fail(err error) {
	status := http.StatusInternalServerError
	if r, ok := errors.AsType[refusal](err); ok {
		status = r.status
	} else if errors.Is(err, errGone) {
		x.status = statusGone
		return
	}
	if status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	lingers := false
	if !x.received && x.r.ContentLength != 0 {
		x.w.Header().Set("Connection", "close")
		_ = x.control.EnableFullDuplex() // or the answer would wait for the body
		lingers = x.control.SetReadDeadline(time.Now().Add(min(lingering, x.Timeout))) == nil
	}
	x.answer, x.input, x.streaming = nil, 0, false
	_ = x.writeJSON(map[string]string{"error": advice.Reword(err, inRequest)})
	if x.send(status) == nil && lingers && x.control.Flush() == nil {
		_, _ = io.Copy(io.Discard, x.r.Body)
	}
	x.status = status
}

// lingering is how long a refused body is read on. Many clients look for an answer
// only once they have sent everything, and would otherwise see just a broken connection.
const lingering = 2 * time.Second
