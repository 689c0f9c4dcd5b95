package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func requestOf(words int) string { return `{"text": "` + strings.Repeat("Go on. ", words/3) + `"}` }

// begin sends the start of a request whose body is to have so many bytes, and reads nothing.
func (c *client) begin(path string, length int, start string) net.Conn {
	conn, err := net.Dial("tcp", c.Listener.Addr().String())
	require.NoError(c.t, err)
	c.t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: test\r\nContent-Length: %d\r\n\r\n%s", path, length, start)
	require.NoError(c.t, err)
	return conn
}

func (c *client) finish(conn net.Conn, path string) answer {
	response, err := http.ReadResponse(bufio.NewReader(conn), httptest.NewRequest(http.MethodPost, path, nil))
	require.NoError(c.t, err)
	return readAnswer(c.t, response)
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	require.Eventually(t, holds, time.Minute, time.Millisecond, what)
}

func TestBodyLimit(t *testing.T) {
	_, c := start(t, Options{MaxBodyBytes: int64(len(sentence))})
	for _, path := range []string{"/v1/tag", "/v1/batch"} {
		c.post(path, sentence).requireStatus(http.StatusOK)
		c.post(path, sentence+" ").requireError(http.StatusRequestEntityTooLarge, "over 41 bytes")
		c.do(http.MethodPost, path, io.MultiReader(strings.NewReader(sentence+" "))).requireError(http.StatusRequestEntityTooLarge, "over 41 bytes")
	}
	c.finish(c.begin("/v1/tag", 1<<40, ""), "/v1/tag").requireError(http.StatusRequestEntityTooLarge, "in parts")
	c.finish(c.begin("/v1/tag", 20<<20, strings.Repeat(" ", 20<<20)), "/v1/tag").requireError(http.StatusRequestEntityTooLarge, "in parts")

	lines := strings.Split(c.post("/v1/batch", strings.Repeat(sentence+"\n", 50)+sentence+" \n"+sentence).requireStatus(http.StatusOK).body, "\n")
	require.Len(t, lines, 52)
	assert.Equal(t, `{"error":"a line has over 41 bytes; send the text in parts"}`, lines[50])
}

func TestTimeLimit(t *testing.T) {
	_, c := start(t, Options{Timeout: 200 * time.Millisecond})
	c.finish(c.begin("/v1/tag", 100, "{"), "/v1/tag").requireError(http.StatusRequestTimeout, "to arrive")
	c.finish(c.begin("/v1/batch", 1<<30, "{"), "/v1/batch").requireError(http.StatusRequestTimeout, "to arrive")

	// A recorder takes no deadlines, so only the tagging can be late.
	s, _ := start(t, Options{Timeout: time.Nanosecond})
	recorder := httptest.NewRecorder()
	s.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/v1/tag", strings.NewReader(sentence)))
	answer{recorder.Result(), t, recorder.Body.String()}.requireError(http.StatusRequestTimeout, "tagging took over")
}

func TestRequestLimitAndHangingUp(t *testing.T) {
	s, c := start(t, Options{MaxRequests: 1, MaxBodyBytes: 1 << 30, Timeout: time.Hour})
	long := requestOf(3_000_000)
	conn := c.begin("/v1/tag", len(long), long)
	await(t, "it is being tagged", func() bool { return s.load.tagging.Load() == 1 })
	for _, path := range []string{"/v1/tag", "/v1/batch"} {
		a := c.post(path, sentence)
		a.requireError(http.StatusServiceUnavailable, "try again")
		assert.Equal(t, "1", a.Header.Get("Retry-After"))
	}
	require.NoError(t, conn.Close())
	await(t, "it has ended", func() bool { return s.load.bytes.Load() == 0 })
	metrics := c.get("/metrics").body
	assert.Contains(t, metrics, `{route="/v1/tag",status="499"} 1`)
	assert.NotContains(t, metrics, "documents_total{", "it was not tagged to its end")
	c.post("/v1/tag", sentence).requireStatus(http.StatusOK)
}

func TestSlowClientsStarveNobody(t *testing.T) {
	s, c := start(t, Options{MaxRequests: 1, Timeout: time.Hour})
	for range 200 {
		c.begin("/v1/tag", 100, "{")
		c.begin("/v1/batch", 1<<30, "{")
	}
	if !testing.Short() {
		long := requestOf(300_000) // its answer is more than the sockets take
		conn := c.begin("/v1/tag", len(long), long)
		_, err := conn.Read(make([]byte, 1))
		require.NoError(t, err)
		require.Positive(t, s.load.bytes.Load())
	}
	c.post("/v1/tag", sentence).requireStatus(http.StatusOK)
}

func TestLargeRequestsShareALimitThatSparesSmallOnes(t *testing.T) {
	const limit = 2 * freeBytes
	s, c := start(t, Options{MaxBodyBytes: limit, Timeout: time.Hour})
	var held []net.Conn
	for range 2 * heldBodies {
		held = append(held, c.begin("/v1/tag", limit, strings.Repeat(" ", limit-1)))
	}
	await(t, "all have arrived", func() bool { return s.load.bytes.Load() == 2*heldBodies*(freeBytes-1) })
	c.post("/v1/tag", requestOf(3000)).requireError(http.StatusServiceUnavailable, "large requests")
	c.post("/v1/tag", sentence).requireStatus(http.StatusOK)
	for _, conn := range held {
		require.NoError(t, conn.Close())
	}
	await(t, "all have gone", func() bool { return s.load.bytes.Load() == 0 })
	c.post("/v1/tag", requestOf(3000)).requireStatus(http.StatusOK)
}

func TestBatchAnswersEachLineBeforeTheNext(t *testing.T) {
	_, c := start(t, Options{})
	body, send := io.Pipe()
	context.AfterFunc(t.Context(), func() { _ = send.Close() })
	go fmt.Fprintln(send, sentence)
	response := c.open(http.MethodPost, "/v1/batch", body)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for _, word := range []string{"Susan", "second", "third"} {
		if word != "Susan" {
			fmt.Fprintf(send, "{\"text\": %q}\n", word)
		}
		require.True(t, lines.Scan())
		assert.Contains(t, lines.Text(), word)
	}
	require.NoError(t, send.Close())
	assert.False(t, lines.Scan())
	assert.NoError(t, lines.Err())
}

func TestBatchServesAClientThatSendsAllBeforeItReads(t *testing.T) {
	_, c := start(t, Options{MaxBodyBytes: 64 << 20})
	const records = 400
	body := strings.Repeat(`{"text": "Hi", "padding": "`+strings.Repeat("x", 50_000)+"\"}\n", records)
	a := c.finish(c.begin("/v1/batch", len(body), body), "/v1/batch")
	assert.Equal(t, records, strings.Count(a.body, "}}\n"))
}
