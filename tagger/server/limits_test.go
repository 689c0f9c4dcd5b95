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
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func requestOf(words int) string { return `{"text": "` + strings.Repeat("Go on. ", words/3) + `"}` }

// begin sends the start of a request whose body is to have so many bytes, and reads nothing.
func (c *client) begin(path string, length int, start string) *net.TCPConn {
	return c.dial(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, length, start))
}

func (c *client) dial(sent string) *net.TCPConn {
	address, _ := c.Listener.Addr().(*net.TCPAddr)
	conn, err := net.DialTCP("tcp", nil, address)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { _ = conn.Close() })
	_, err = io.WriteString(conn, sent)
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

func TestAStalledBodyMeetsTheTimeLimitOnEveryRoute(t *testing.T) {
	s, c := start(t, Options{Timeout: 50 * time.Millisecond})
	for path, route := range s.routes {
		for _, framing := range []string{"Content-Length: 9", "Transfer-Encoding: chunked"} {
			conn := c.dial(route.method + " " + path + " HTTP/1.1\r\nHost: localhost\r\n" + framing + "\r\n\r\n1")
			all, err := io.ReadAll(conn) // until the server closes
			require.NoError(t, err)
			assert.Contains(t, string(all), "HTTP/1.1 408", path)
		}
	}
}

func TestMarkdownThatIsHardToParseIsAnswered(t *testing.T) {
	_, c := start(t, Options{})
	for _, run := range []string{"[a](", "*a_ ", "- ", "> ", "[", "`a``"} {
		c.post("/v1/tag", `{"from": "markdown", "layers": ["upos"], "omit": ["text", "sentences"], "text": "`+strings.Repeat(run, 400_000/len(run))+`"}`).requireStatus(http.StatusOK)
	}
}

func TestRequestLimit(t *testing.T) {
	s, c := start(t, Options{MaxRequests: 1})
	require.NoError(t, (&exchange{server: s, r: httptest.NewRequest(http.MethodPost, "/", nil)}).work(func(context.Context) error {
		for _, path := range []string{"/v1/tag", "/v1/batch"} {
			a := c.post(path, sentence)
			a.requireError(http.StatusServiceUnavailable, "try again")
			assert.Equal(t, "1", a.Header.Get("Retry-After"))
		}
		return nil
	}))
	c.post("/v1/tag", sentence).requireStatus(http.StatusOK)
}

func TestAClientThatHalfClosesGetsItsWholeAnswer(t *testing.T) {
	_, c := start(t, Options{MaxBodyBytes: 100_000})
	long := `{"omit": ["sentences"], "text": "` + strings.Repeat("Go on. ", 12_000) + `"}`
	for _, request := range [][2]string{
		{"/v1/tag", sentence}, {"/v1/tag", long}, {"/v1/explain", sentence},
		{"/v1/batch?to=redacted", strings.Repeat(sentence+"\n", 100)},
		{"/v1/batch?omit=sentences", long + "\n" + long},
	} {
		path, body := request[0], request[1]
		conn := c.begin(path, len(body), body)
		require.NoError(t, conn.CloseWrite())
		got := c.finish(conn, path).requireStatus(http.StatusOK)
		assert.Equal(t, c.post(path, body).body, got.body, path)
	}
}

func TestAClientThatGivesUpStopsItsWork(t *testing.T) {
	s, _ := start(t, Options{})
	synctest.Test(t, func(t *testing.T) {
		ctx, hangUp := context.WithCancel(t.Context())
		time.AfterFunc(2*time.Second, hangUp)
		recorder := httptest.NewRecorder()
		x := &exchange{server: s, w: recorder, r: httptest.NewRequestWithContext(ctx, http.MethodPost, "/", nil), control: http.NewResponseController(recorder)}
		x.fail(x.work(func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		}))
		answer{recorder.Result(), t, recorder.Body.String()}.requireError(statusGone, "keep it open")
	})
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
