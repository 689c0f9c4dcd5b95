package server

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"
)

// The load is what all requests together take of a server.
type load struct {
	tagging atomic.Int64 // requests
	bytes   atomic.Int64
}

const (
	// freeBytes of each exchange are not charged, so that large ones never crowd out small ones.
	freeBytes = 64 << 10
	// All exchanges together may hold as much as so many of the largest requests.
	// An answer is about 20 times as large as its request.
	heldBodies = 128
)

// charge brings the server's load up to date with what the exchange holds.
func (x *exchange) charge() error {
	holds := max(x.input+int64(len(x.answer))-freeBytes, 0)
	more := holds - x.charged
	if more == 0 {
		return nil
	}
	x.charged = holds
	total := x.load.bytes.Add(more)
	switch limit := heldBodies * x.MaxBodyBytes; {
	case holds > limit:
		return refuse(http.StatusRequestEntityTooLarge, "the answer would have over %d bytes; send less text, or omit its sentences", limit)
	case total > limit && more > 0:
		return refuse(http.StatusServiceUnavailable, "the server holds all the large requests that it can; try again soon")
	}
	return nil
}

func (x *exchange) release() { x.load.bytes.Add(-x.charged) }

func (x *exchange) tooLarge(what string) error {
	return refuse(http.StatusRequestEntityTooLarge, "%s has over %d bytes; send the text in parts", what, x.MaxBodyBytes)
}

// work runs the tagging of a request within the limits. A batch that is being answered is not turned away.
func (x *exchange) work(tag func(context.Context) error) error {
	tagging := x.load.tagging.Add(1)
	defer x.load.tagging.Add(-1)
	if tagging > int64(x.MaxRequests) && x.status == 0 && len(x.answer) == 0 {
		return refuse(http.StatusServiceUnavailable, "the server is tagging %d requests already; try again soon", x.MaxRequests)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(x.r.Context()), x.Timeout)
	defer cancel()
	stopWatching := x.onGivingUp(cancel)
	defer stopWatching()
	err := tag(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "tagging took over %v; send the text in parts", x.Timeout)
	case errors.Is(err, context.Canceled):
		return refuse(statusGone, "the client closed its connection while it waited; keep it open for the answer")
	}
	return err
}

// onGivingUp calls f if the client stops waiting. In HTTP/1, one that closes only its
// sending half looks the same, but it does so as soon as it has sent its request.
func (x *exchange) onGivingUp(f func()) (stop func() bool) {
	const soon = time.Second
	start, mayHalfClose := time.Now(), x.r.ProtoMajor == 1
	return context.AfterFunc(x.r.Context(), func() {
		if !mayHalfClose || time.Since(start) > soon {
			f()
		}
	})
}
