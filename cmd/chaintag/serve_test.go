//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A service is a running "chaintag serve".
type service struct {
	*exec.Cmd
	address string // on loopback
	log     *bufio.Scanner
}

func startService(t *testing.T, flags ...string) service {
	s := service{Cmd: exec.CommandContext(t.Context(), "chaintag", append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)}
	stderr, err := s.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, s.Start())
	t.Cleanup(func() { _ = s.Wait() })
	s.log = bufio.NewScanner(stderr)
	awaitLine(t, s.log, "listening on http://")
	_, port, err := net.SplitHostPort(strings.TrimPrefix(s.log.Text(), "listening on http://"))
	require.NoError(t, err)
	s.address = "127.0.0.1:" + port
	return s
}

// stop returns what the service has said since its first line.
func (s service) stop(t *testing.T) string {
	require.NoError(t, s.Process.Signal(syscall.SIGTERM))
	return s.awaitExit(t)
}

func (s service) awaitExit(t *testing.T) (log string) {
	for s.log.Scan() {
		log += s.log.Text() + "\n"
	}
	require.NoError(t, s.Wait())
	return log
}

func (s service) tag(t *testing.T, token, body string) (status int, answer string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+s.address+"/v1/tag", strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func TestServeGivesWhatTagDoesAndLogsNoText(t *testing.T) {
	const text = "Osk rows to Berlin."
	s := startService(t, "-m", sampleModel, "-m", "mine="+sampleModel)
	for name, model := range map[string]string{"": sampleModel, "version1": sampleModel, "mine": sampleModel, "english": "english", "german": "german"} {
		command := exec.Command("chaintag", "tag", "-m", model, "--to", "documents")
		command.Stdin = strings.NewReader(text)
		want, err := command.Output()
		require.NoError(t, err)
		_, got := s.tag(t, "", fmt.Sprintf(`{"text": %q, "model": %q}`, text, name))
		assert.Equal(t, string(want), got, name)
	}
	status, _ := s.tag(t, "", fmt.Sprintf(`{"text": %q, "model": %q}`, text, sampleModel))
	assert.Equal(t, http.StatusBadRequest, status, "a request named a path")
	assert.NotContains(t, s.stop(t), "Osk")
}

func TestServeWarnsOfAnOpenPortWithoutAToken(t *testing.T) {
	assert.NotContains(t, startService(t).stop(t), "warning")
	assert.Contains(t, startService(t, "--addr", ":0").stop(t), "warning: anyone on the network")

	tokenFile := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(tokenFile, []byte("\ufeffsesame\r\n"), 0o600))
	s := startService(t, "--addr", ":0", "--token-file", tokenFile)
	for token, want := range map[string]int{"sesame": http.StatusOK, "barley": http.StatusUnauthorized} {
		status, _ := s.tag(t, token, `{"text": "Hi."}`)
		assert.Equal(t, want, status)
	}
	assert.NotContains(t, s.stop(t), "warning")
}

func TestAStalledBodyDoesNotBlockSIGTERM(t *testing.T) {
	s := startService(t, "--timeout", "500ms")
	for _, line := range []string{"GET /healthz", "HEAD /", "OPTIONS *", "GET /none"} {
		connection, err := net.Dial("tcp", s.address)
		require.NoError(t, err)
		t.Cleanup(func() { _ = connection.Close() })
		fmt.Fprintf(connection, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n1", line)
	}
	s.tag(t, "", "{}") // by when it has taken the others
	s.stop(t)
}

func TestServeAnswersToTheHostsThatAreAllowed(t *testing.T) {
	s := startService(t, "--allow-host", "tagger.example")
	for host, want := range map[string]int{"tagger.example": http.StatusOK, "other.example": http.StatusForbidden} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+s.address, nil)
		require.NoError(t, err)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode)
	}
}

func TestSIGTERMFinishesARequestUnderWay(t *testing.T) {
	const body = `{"text": "Susan flew to Chicago.", "to": "redacted"}`
	s := startService(t)
	connection, err := net.Dial("tcp", s.address)
	require.NoError(t, err)
	defer connection.Close()
	answers := bufio.NewReader(connection)
	fmt.Fprintf(connection, "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(body))
	response, err := http.ReadResponse(answers, nil)
	require.NoError(t, err)
	require.Equal(t, http.StatusContinue, response.StatusCode)

	require.NoError(t, s.Process.Signal(syscall.SIGTERM))
	for { // until it takes no more connections
		other, err := net.Dial("tcp", s.address)
		if err != nil {
			break
		}
		require.NoError(t, other.Close())
	}
	fmt.Fprint(connection, body)
	response, err = http.ReadResponse(answers, nil)
	require.NoError(t, err)
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "[PER] flew to [LOC].", string(answer))
	s.awaitExit(t)
}
