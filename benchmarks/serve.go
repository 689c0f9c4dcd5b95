package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// serve sends the sentences of EWT's test file, one in each request, from this process.
func (s *suite) serve() {
	const clients, paced = 32, 5000
	seconds := func(n float64) time.Duration { return time.Duration(n * *slice * float64(time.Second)) }
	service := s.startService()
	defer service.stop()
	report := func(name string, l load) {
		s.service.add(name, fmt.Sprintf("%.0f", l.perSecond), duration(l.quantile(0.5)), duration(l.quantile(0.99)))
	}
	service.drive(clients, 0, seconds(2)) // to warm it up
	report("32 connections, as fast as they can", service.drive(clients, 0, seconds(10)))
	report("32 connections, paced", service.drive(clients, paced, seconds(10)))
	report("1,000 connections, as fast as they can", service.drive(1000, 0, seconds(10)))
	release := service.stall(1000)
	report("32 paced, beside 1,000 that stall in mid-request", service.drive(clients, paced, seconds(10)))
	release()

	var sizes []string
	for range 3 {
		service.drive(clients, paced, seconds(20))
		sizes = append(sizes, fmt.Sprintf("%.0f", service.residentBytes()/1e6))
	}
	s.note("Memory of `serve` after 20, 40 and 60 s at 5,000 requests/s", strings.Join(sizes, ", ")+" MB", "")
}

// A service is a running "chaintag serve", and the requests to send it.
type service struct {
	process  *exec.Cmd
	address  string
	requests [][]byte
}

func (s *suite) startService() *service {
	v := &service{process: exec.Command(s.chaintag, "serve", "--addr", "127.0.0.1:0")}
	for _, sentence := range readCorpus("ewt/test.conllu.gz") {
		body := must(json.Marshal(map[string]string{"text": sentence.Text()}))
		v.requests = append(v.requests, fmt.Appendf(nil, "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body))
	}
	messages := bufio.NewReader(must(v.process.StderrPipe()))
	check(v.process.Start())
	v.address = strings.TrimSpace(strings.TrimPrefix(must(messages.ReadString('\n')), "listening on http://"))
	return v
}

func (v *service) stop() {
	check(v.process.Process.Kill())
	_ = v.process.Wait() // it reports the kill
}

func (v *service) residentBytes() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", v.process.Process.Pid)))
	return 1024 * must(strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]), 64))
}

// stall opens connections that send all of a request but its last byte.
func (v *service) stall(count int) (release func()) {
	var connections []net.Conn
	for range count {
		connection := must(net.Dial("tcp", v.address))
		must(connection.Write(bytes.TrimSuffix(v.requests[0], []byte("}"))))
		connections = append(connections, connection)
	}
	return func() {
		for _, connection := range connections {
			check(connection.Close())
		}
	}
}

// A load is what clients saw.
type load struct {
	perSecond float64
	latencies []time.Duration // in order of size
}

func (l load) quantile(q float64) float64 {
	return l.latencies[int(q*float64(len(l.latencies)))].Seconds()
}

// drive sends so many requests a second in all, or with 0 each as soon as the last is answered.
// A paced request is timed from when it was due, so a late answer counts against those behind it too.
func (v *service) drive(clients, perSecond int, length time.Duration) load {
	connections := make([]net.Conn, clients)
	for i := range connections {
		connections[i] = must(net.Dial("tcp", v.address))
	}
	latencies, failures := make([][]time.Duration, clients), make([]error, clients)
	start := time.Now()
	var running sync.WaitGroup
	for i, connection := range connections {
		running.Go(func() {
			defer connection.Close()
			answers := bufio.NewReader(connection)
			for n := i; time.Since(start) < length && failures[i] == nil; n += clients {
				due := time.Now()
				if perSecond > 0 {
					due = start.Add(time.Duration(n) * time.Second / time.Duration(perSecond))
					time.Sleep(time.Until(due))
				}
				failures[i] = ask(connection, answers, v.requests[n%len(v.requests)])
				latencies[i] = append(latencies[i], time.Since(due))
			}
		})
	}
	running.Wait()
	elapsed := time.Since(start)
	for _, err := range failures {
		check(err)
	}
	all := slices.Concat(latencies...)
	slices.Sort(all)
	return load{float64(len(all)) / elapsed.Seconds(), all}
}

// ask fails unless the answer is a success.
func ask(connection net.Conn, answers *bufio.Reader, request []byte) error {
	if _, err := connection.Write(request); err != nil {
		return err
	}
	response, err := http.ReadResponse(answers, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the service answered %s", response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
