package server

import (
	"fmt"
	"maps"
	runtime "runtime/metrics"
	"slices"
	"strings"
	"sync"
	"time"
)

// metrics are written in Prometheus's text format. Its own client would add to
// the start-up time of every command.
type metrics struct {
	sync.Mutex
	routes map[string]*routeCounts
	models map[string]*modelCounts
}

type routeCounts struct {
	byStatus map[int]uint64
	within   [len(buckets)]uint64
	all      uint64
	time     time.Duration
}

type modelCounts struct{ documents, bytes uint64 }

var buckets = [...]float64{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10} // seconds

func newMetrics() *metrics {
	return &metrics{routes: map[string]*routeCounts{}, models: map[string]*modelCounts{}}
}

func (m *metrics) countRequest(route string, status int, took time.Duration) {
	m.Lock()
	defer m.Unlock()
	counts := m.routes[route]
	if counts == nil {
		counts = &routeCounts{byStatus: map[int]uint64{}}
		m.routes[route] = counts
	}
	counts.byStatus[status]++
	counts.all++
	counts.time += took
	for i, bound := range buckets {
		if took.Seconds() <= bound {
			counts.within[i]++
		}
	}
}

func (m *metrics) countDocument(model string, bytes int) {
	m.Lock()
	defer m.Unlock()
	counts := m.models[model]
	if counts == nil {
		counts = new(modelCounts)
		m.models[model] = counts
	}
	counts.documents++
	counts.bytes += uint64(bytes)
}

var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func (x *exchange) reportMetrics() error {
	x.contentType = "text/plain; version=0.0.4; charset=utf-8"
	var name string
	family := func(called, kind, help string) {
		name = "chaintag_" + called
		x.answer = fmt.Appendf(x.answer, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	}
	sample := func(format string, args ...any) { x.answer = fmt.Appendf(x.answer, name+format+"\n", args...) }

	m := x.metrics
	m.Lock()
	defer m.Unlock()
	routes, models := slices.Sorted(maps.Keys(m.routes)), slices.Sorted(maps.Keys(m.models))
	family("requests_total", "counter", "Requests that have ended; status 499 is a client that hung up.")
	for _, route := range routes {
		byStatus := m.routes[route].byStatus
		for _, status := range slices.Sorted(maps.Keys(byStatus)) {
			sample(`{route=%q,status="%d"} %d`, route, status, byStatus[status])
		}
	}
	family("request_duration_seconds", "histogram", "Time from a request's headers to the end of its answer.")
	for _, route := range routes {
		counts := m.routes[route]
		for i, bound := range buckets {
			sample(`_bucket{route=%q,le="%g"} %d`, route, bound, counts.within[i])
		}
		sample(`_bucket{route=%q,le="+Inf"} %d`, route, counts.all)
		sample(`_sum{route=%q} %g`, route, counts.time.Seconds())
		sample(`_count{route=%q} %d`, route, counts.all)
	}
	family("documents_total", "counter", "Documents that were tagged.")
	for _, model := range models {
		sample(`{model="%s"} %d`, labelEscapes.Replace(model), m.models[model].documents)
	}
	family("text_bytes_total", "counter", "Bytes of those documents.")
	for _, model := range models {
		sample(`{model="%s"} %d`, labelEscapes.Replace(model), m.models[model].bytes)
	}
	family("requests_tagging", "gauge", "Requests that are being tagged or wait for a core.")
	sample(" %d", x.load.tagging.Load())
	family("held_bytes", "gauge", "Bytes of large requests and answers that are on their way.")
	sample(" %d", x.load.bytes.Load())
	heap := []runtime.Sample{{Name: "/gc/heap/live:bytes"}}
	runtime.Read(heap)
	family("heap_bytes", "gauge", "Memory in use after the last garbage collection.")
	sample(" %d", heap[0].Value.Uint64())
	return nil
}
