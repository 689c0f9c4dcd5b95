package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/server"
)

// serving holds the flags of serve.
type serving struct {
	app       *app
	address   string
	models    []string
	tokenFile string
	options   server.Options
}

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer HTTP requests to tag text, with a page to try it on",
		Long: `Serve tags text for programs in any language: POST {"text": "…"} to /v1/tag, or
JSON lines to /v1/batch. /openapi.json describes all routes, and / is a page for
people. It serves the built-in languages and any files of -m, and logs no text.
Ctrl-C or SIGTERM lets it finish the requests that are under way.`,
		Example: `  chaintag serve
  chaintag serve -m products=ner.model --addr :8080 --token-file token.txt`,
		Args: cobra.NoArgs,
	}
	c, flags := &serving{app: a}, cmd.Flags()
	flags.StringVar(&c.address, "addr", "127.0.0.1:8080", "listen on this `HOST:PORT`; with no host, on all interfaces; with port 0, on a free one")
	flags.StringArrayVarP(&c.models, "model", "m", nil, "also serve this `MODEL`, by its file's name or as NAME=FILE; the first is the default (default auto, which detects the language)")
	flags.StringVar(&c.tokenFile, "token-file", "", "ask requests for the bearer token in this `FILE`")
	flags.StringSliceVar(&c.options.Hosts, "allow-host", nil, "without a token, also answer to these `NAMES`, such as that of a proxy")
	sizeVar(cmd, &c.options.MaxBodyBytes, "max-body", "answer 413 to a request, or a line of a batch, above this `SIZE` (default 4M)")
	flags.DurationVar(&c.options.Timeout, "timeout", server.DefaultTimeout, "answer 408 if a request takes longer than this `TIME` to arrive, or to tag")
	flags.IntVar(&c.options.MaxRequests, "max-requests", server.DefaultMaxRequests, "answer 503 while `N` requests are being tagged or wait for a core")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) }
	return cmd
}

func (c *serving) run(ctx context.Context) error {
	if c.options.Timeout <= 0 || c.options.MaxRequests <= 0 {
		return usagef("--timeout and --max-requests must be above 0")
	}
	host, _, err := net.SplitHostPort(c.address)
	if err != nil {
		return usagef("--addr is %q; give a host and a port, such as 127.0.0.1:8080 or :8080", c.address)
	}
	if host != "" && !strings.Contains(host, ":") {
		c.options.Hosts = append(c.options.Hosts, host)
	}
	models, err := c.loadModels()
	if err != nil {
		return err
	}
	c.options.Token, err = c.readToken()
	if err != nil {
		return err
	}
	handler, err := server.New(models, c.options)
	if err != nil {
		return usageError{err}
	}
	ctx = untilInterrupt(ctx)
	listener, err := net.Listen("tcp", c.address)
	if err != nil {
		return fmt.Errorf("%w; choose another with --addr", err)
	}
	notef("listening on http://%s", listener.Addr())
	if address, _ := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() && c.options.Token == "" {
		notef("warning: anyone on the network can use this server; ask for a token with --token-file")
	}
	s := &http.Server{
		Handler: handler, ReadHeaderTimeout: c.options.Timeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		DisableGeneralOptionsHandler: true, // which waits for a body with no deadline
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return s.Shutdown(context.WithoutCancel(ctx))
	}
}

// loadModels returns those of the flags, and then the built-in ones whose names are still free.
func (c *serving) loadModels() (models []server.Model, err error) {
	for _, given := range c.models {
		name, path, isNamed := strings.Cut(given, "=")
		if !isNamed || isFile(given) {
			name, path = strings.TrimSuffix(filepath.Base(given), ".gz"), given
			name = strings.TrimSuffix(name, filepath.Ext(name))
		}
		if isTaken(name, models) {
			return nil, usagef("two models are named %q; give one as NAME=%s", name, path)
		}
		t, err := c.app.loadModel(path)
		if err != nil {
			return nil, err
		}
		models = append(models, server.Model{Name: name, Tagger: t})
	}
	detecting, err := withOtherLanguages(languages[0].tagger())
	if err != nil {
		return nil, err
	}
	if !isTaken("auto", models) {
		models = append(models, server.Model{Name: "auto", Tagger: detecting})
	}
	for _, l := range languages {
		if !isTaken(l.name, models) {
			models = append(models, server.Model{Name: l.name, Tagger: l.tagger()})
		}
	}
	return models, nil
}

func isTaken(name string, models []server.Model) bool {
	return slices.ContainsFunc(models, func(m server.Model) bool { return m.Name == name })
}

func (c *serving) readToken() (string, error) {
	if c.tokenFile == "" {
		return "", nil
	}
	file, err := os.Open(c.tokenFile)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := textio.ReadAll(file, c.tokenFile, "")
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(text)
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New(c.tokenFile + " must hold one token of ASCII letters, digits and marks, as from 'openssl rand -hex 32'")
	}
	return token, nil
}
