// Package server answers HTTP requests to tag text, and has a page to try it on.
// It is what "chaintag serve" runs. openapi.json describes the routes, and is
// one of them.
//
// A request names one of the server's models, and can name no file. The server
// logs nothing.
package server

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
)

// A Model is a tagger, and the name by which requests ask for it.
type Model struct {
	Name   string
	Tagger *tagger.Tagger
}

// The defaults of [Options].
const (
	DefaultMaxBodyBytes = 4 << 20
	DefaultTimeout      = 30 * time.Second
	DefaultMaxRequests  = 2048
)

// Options say whom to serve, and how much. The zero value means the defaults.
type Options struct {
	// Token, if set, is the bearer token that /v1/ and /metrics ask for.
	Token string
	// Hosts are further names of the server, such as that of a proxy in front of it.
	// So that no web page can use a server without a Token, it answers 403 to another
	// site's Origin, and on loopback to any Host but these, localhost and addresses.
	Hosts []string
	// MaxBodyBytes bounds a request, or one line of a batch. Past it the answer
	// is 413. All the requests and answers that are on their way may take 128
	// times as much, besides 64 KiB each. Past that the answer is 503.
	MaxBodyBytes int64
	// Timeout bounds each of receiving a request, tagging it and sending the
	// answer. Past it the answer is 408. A batch may take any time, but no longer
	// than this to tag one line, or waiting for its client.
	Timeout time.Duration
	// MaxRequests bounds those that are being tagged or wait for a core. Past it
	// the answer is 503. One that waits for its client does not count.
	MaxRequests int
}

type server struct {
	Options
	models  []Model
	routes  map[string]*route
	load    load
	metrics *metrics
}

type route struct {
	method string
	public bool // it needs no token
	handle func(*exchange) error
}

//go:embed page openapi.json
var files embed.FS

// New returns a handler for the models, of which the first is the default.
// To mount it below the root, wrap it in [http.StripPrefix]. It sets the deadlines
// of bodies and answers itself; give the [http.Server] a ReadHeaderTimeout.
func New(models []Model, o Options) (http.Handler, error) {
	if o.MaxBodyBytes < 0 || o.MaxBodyBytes > maxMaxBodyBytes || o.Timeout < 0 || o.MaxRequests < 0 {
		return nil, errors.New("the limits must not be negative, nor that of a body above 1 GiB")
	}
	for _, host := range o.Hosts {
		if host == "" || strings.ContainsAny(host, ":/*") {
			return nil, advice.Errorf("%v has %q; give a name alone, such as tagger.example.org", advice.Hosts, host)
		}
	}
	if err := checkModels(models); err != nil {
		return nil, err
	}
	o.Hosts = slices.Clone(o.Hosts)
	o.MaxBodyBytes = cmp.Or(o.MaxBodyBytes, DefaultMaxBodyBytes)
	o.Timeout = cmp.Or(o.Timeout, DefaultTimeout)
	o.MaxRequests = cmp.Or(o.MaxRequests, DefaultMaxRequests)
	routes := map[string]*route{
		"/":             file("page/index.html", "text/html; charset=utf-8"),
		"/page.css":     file("page/page.css", "text/css; charset=utf-8"),
		"/openapi.json": file("openapi.json", jsonType),
		"/healthz":      {http.MethodGet, true, (*exchange).health},
		"/metrics":      {http.MethodGet, false, (*exchange).reportMetrics},
		"/v1/models":    {http.MethodGet, false, (*exchange).listModels},
		"/v1/tag":       {http.MethodPost, false, (*exchange).tag},
		"/v1/explain":   {http.MethodPost, false, (*exchange).explain},
		"/v1/batch":     {http.MethodPost, false, (*exchange).batch},
	}
	scripts, err := fs.Glob(files, "page/*.js")
	for _, name := range scripts {
		routes[strings.TrimPrefix(name, "page")] = file(name, "text/javascript; charset=utf-8")
	}
	return &server{Options: o, models: slices.Clone(models), metrics: newMetrics(), routes: routes}, err
}

const maxMaxBodyBytes = 1 << 30

func checkModels(models []Model) error {
	if len(models) == 0 {
		return errors.New("there is no model to serve")
	}
	taken := map[string]bool{}
	for _, m := range models {
		if m.Name == "" || m.Tagger == nil {
			return errors.New("each model needs a name and a tagger")
		}
		if taken[m.Name] {
			return fmt.Errorf("two models are named %q; rename one", m.Name)
		}
		taken[m.Name] = true
		if err := m.Tagger.CheckText(); err != nil {
			return fmt.Errorf("%s cannot tag raw text: %w", m.Name, err)
		}
	}
	return nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, path := time.Now(), r.URL.Path
	x := &exchange{server: s, w: w, r: r, control: http.NewResponseController(w)}
	defer x.release()
	route := s.routes[path]
	if route == nil {
		path = "other" // the client's own text must not become a label
	}
	err := x.dispatch(route)
	if err == nil {
		err = x.send(http.StatusOK)
	}
	if err != nil {
		x.fail(err)
	}
	s.metrics.countRequest(path, x.status, time.Since(start))
}

func (x *exchange) dispatch(route *route) error {
	switch method := x.r.Method; {
	case route == nil:
		return refuse(http.StatusNotFound, "there is no such route; /openapi.json lists them")
	case method != route.method && (method != http.MethodHead || route.method != http.MethodGet):
		x.w.Header().Set("Allow", route.method)
		return refuse(http.StatusMethodNotAllowed, "this route takes %s", route.method)
	}
	if err := x.admit(route); err != nil {
		return err
	}
	if route.method == http.MethodGet && x.r.ContentLength != 0 { // or net/http would wait for it with no deadline
		if _, err := x.readBody(); err != nil {
			return err
		}
	}
	return route.handle(x)
}

func file(name, contentType string) *route {
	return &route{http.MethodGet, true, func(x *exchange) error {
		content, err := files.ReadFile(name)
		x.contentType, x.answer = contentType, content
		x.w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'")
		return err
	}}
}

func (x *exchange) health() error {
	return x.writeJSON(map[string]string{"status": "ok"})
}
