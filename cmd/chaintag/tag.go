package main

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/view"
)

// tagging holds the flags of tag, and what it makes of them.
type tagging struct {
	app      *app
	in       *input
	model    *modelFlags
	to       string
	field    string
	hasField bool // it was given
	omitted  []string
	redact   redactFlags
	colour   string
	detail   detail

	ctx      context.Context
	out      io.Writer // flushes each write
	tagger   *tagger.Tagger
	quick    *tagger.Tagger // skips confidence, for the formats that do not show it
	redactor *tagger.Redactor
	markup   tagger.Markup
	omit     tagger.Omit
}

var (
	outputFormats = []string{"conll", "conllu", "documents", "jsonl", "redacted", "pretty", "html", "lines", "csv", "crfsuite"}
	omittable     = []string{"text", "sentences", "input"}
)

func tagCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag [FILE...]",
		Short: "Label raw text, pages, records or a corpus",
		Long: `Tag labels each word, by default with English parts of speech and entities.

Raw text comes out as one word on each line, with its labels. A corpus comes out
as it went in, with the labels as new last columns. With --to documents, each
file, JSON record or CSV row becomes one line of JSON. Input is tagged as it
arrives, and output keeps its order.`,
		Example: `  echo "Susan Miller flew to Chicago." | chaintag tag
  chaintag tag --to pretty article.txt
  chaintag tag --field body --to documents --omit sentences reviews.csv
  chaintag tag --layers ner,extra --names ORG=clients.txt --to pretty mail.txt
  chaintag tag --from html --to redacted page.html
  chaintag tag -m ner.model -v1 test.conll`,
	}
	c := &tagging{app: a, in: newInput(a, cmd), model: a.addModelFlags(cmd, "use this `MODEL`, a file or a language such as german; repeat it to run several (default english)")}
	c.model.addDecoding(cmd)
	flags := cmd.Flags()
	c.in.opts.Offsets = corpus.Bytes
	flags.Lookup("offsets").DefValue = "bytes"
	flags.Lookup("from").Usage += "; or html or markdown, also for the text in --field"
	flags.StringVar(&c.to, "to", "", "write the `FORMAT` "+strings.Join(outputFormats, ", ")+" (default: that of the input, or conll)")
	flags.StringSliceVar(&c.model.options.Layers, "layers", nil, "give only these `LAYERS`, such as upos,ner; all adds those given on request, such as lemma and extra")
	flags.StringVar(&c.field, "field", "text", "tag the field of JSON records, or the column of CSV or TSV, that has this `NAME`; a.b is nested")
	flags.StringSliceVar(&c.omitted, "omit", nil, "leave these `MEMBERS` out of documents: "+strings.Join(omittable, ", "))
	c.redact.add(cmd)
	flags.StringVar(&c.colour, "color", "auto", "colour pretty output `WHEN`: auto (on a terminal, unless NO_COLOR is set), always or never")
	flags.IntVarP(&c.detail.verbosity, "probabilities", "v", 0, "at `LEVEL` 1 add the probability of the path and of each label; at 2, of every label")
	flags.IntVarP(&c.detail.paths, "nbest", "n", 0, "give the `K` likeliest paths")
	flags.StringVar(&c.detail.allow, "allow", "", "keep to the labels in this `COLUMN`: one, a set such as B-PER|O, or ? for any")
	complete(cmd, "to", outputFormats...)
	complete(cmd, "omit", omittable...)
	complete(cmd, "color", "auto", "always", "never")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		c.ctx, c.hasField = cmd.Context(), flags.Changed("field")
		c.detail.asCRFPP = flags.Changed("probabilities") || c.detail.paths > 0
		return c.run(orStdin(paths))
	}
	return cmd
}

// writesDocuments reports whether the output is of whole documents, not of sentences.
func (c *tagging) writesDocuments() bool { return c.to == "documents" || c.to == "redacted" }

func (c *tagging) check() error {
	switch d := &c.detail; {
	case c.to != "" && !slices.Contains(outputFormats, c.to):
		return usagef("--to is %q; choose one of %s", c.to, strings.Join(outputFormats, ", "))
	case !slices.Contains([]string{"auto", "always", "never"}, c.colour):
		return usagef("--color is %q; choose auto, always or never", c.colour)
	case d.verbosity < 0 || d.verbosity > 2 || d.paths < 0 || d.paths > maxPaths:
		return usagef("-v takes 0, 1 or 2, and -n takes 1 to %d", maxPaths)
	case d.asCRFPP && c.to != "" && c.to != "conll" && c.to != "jsonl":
		return usagef("-v and -n need --to conll or --to jsonl")
	case d.allow != "" && c.writesDocuments():
		return usagef("--allow does not work with --to %s; use --to jsonl", c.to)
	case len(c.omitted) > 0 && c.to != "documents":
		return usagef("--omit needs --to documents")
	}
	if err := c.redact.check(c.to == "redacted"); err != nil {
		return err
	}
	var err error
	c.omit, err = tagger.ParseOmit(c.omitted...)
	if err != nil {
		return usagef("--omit: %v", err)
	}
	return nil
}

func (c *tagging) load() (err error) {
	if c.to == "redacted" && len(c.model.options.Layers) == 0 {
		c.model.options.Layers = []string{tagger.AllLayers}
	}
	c.tagger, err = c.model.load()
	if err != nil {
		return err
	}
	if layers := c.tagger.Layers(); c.detail.isWanted() && len(layers) > 1 {
		return usagef("-v, -n and --allow work on one layer; choose it with --layers from %s", strings.Join(layers, ", "))
	}
	if c.to == "redacted" {
		c.redactor, err = c.redact.open(c.tagger, c.app.encoding)
		if err != nil {
			return err
		}
	}
	options := c.model.options
	options.SkipConfidence = true
	c.quick, err = c.tagger.With(options)
	return err
}

func (c *tagging) run(paths []string) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	collectOftenOnceWarm()
	if err := c.load(); err != nil {
		return err
	}
	if c.redactor != nil {
		defer func() { err = c.redact.finish(c.redactor, err) }()
	}
	c.chooseMarkup()
	c.out = c.openOutput()
	if c.to == "html" {
		c.app.out.WriteString(view.PageStart)
		defer c.app.out.WriteString(view.PageEnd)
	}
	for i, path := range paths {
		f := &file{path: path, number: i + 1, oneOfMany: len(paths) > 1}
		if err := c.tagPath(f); err != nil {
			return err
		}
	}
	return nil
}

func (c *tagging) newEncoder(w io.Writer, threads int) *tagger.Encoder {
	e := tagger.NewEncoder(w)
	e.Offsets, e.Omit, e.Threads = c.in.opts.Offsets, c.omit, threads
	return e
}
