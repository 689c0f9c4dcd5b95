package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/tagger"
	reading "github.com/chaintag/chaintag/tagger/input"
	"github.com/chaintag/chaintag/tagger/output"
)

// tagging holds the flags of tag.
type tagging struct {
	app     *app
	in      *textInput
	model   *modelFlags
	options output.Options
	omitted []string
	redact  redactFlags
	colour  string
}

var omittable = []string{"text", "sentences", "input"}

func tagCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag [FILE|FOLDER...]",
		Short: "Label raw text, pages, records or a corpus",
		Long: `Tag labels each word, by default with parts of speech and entities, by the
built-in model of each document's language.

Raw text comes out as one word on each line, with its labels. A corpus comes out
as it went in, with the labels as new last columns. With --to documents, each
file, JSON record or CSV row becomes one line of JSON. Input is tagged as it
arrives, and output keeps its order. In a folder, texts, pages and mail are read.`,
		Example: `  echo "Susan Miller flew to Chicago." | chaintag tag
  chaintag tag --to pretty article.txt
  chaintag tag --field body --to documents --omit sentences reviews.csv
  chaintag tag --layers ner,extra --names ORG=clients.txt --to pretty mail.txt
  chaintag tag --field body --layers ner,extra --to entities reviews.csv
  chaintag tag --to redacted page.html
  chaintag tag -m ner.model -v1 test.conll`,
	}
	c := &tagging{app: a, in: newTextInput(a, cmd), model: a.addModelFlags(cmd, "use this `MODEL`, a file or a language such as german; repeat it to run several (default: that of each document's language)")}
	c.model.addDecoding(cmd)
	flags := cmd.Flags()
	c.in.opts.Offsets = corpus.Bytes
	flags.Lookup("offsets").DefValue = "bytes"
	var detail output.Detail
	flags.StringVar(&c.options.Format, "to", "", "write the `FORMAT` "+strings.Join(output.Formats(), ", ")+" (default: that of the input, or conll)")
	flags.StringSliceVar(&c.model.options.Layers, "layers", nil, "give only these `LAYERS`, such as upos,ner; all adds those given on request, such as lemma and extra")
	flags.StringSliceVar(&c.omitted, "omit", nil, "leave these `MEMBERS` out of documents: "+strings.Join(omittable, ", "))
	c.redact.add(cmd)
	flags.StringVar(&c.colour, "color", "auto", "colour pretty output `WHEN`: auto (on a terminal, unless NO_COLOR is set), always or never")
	flags.IntVarP(&detail.Probabilities, "probabilities", "v", 0, "at `LEVEL` 1 add the probability of the path and of each label; at 2, of every label")
	flags.IntVarP(&detail.Paths, "nbest", "n", 0, "give the `K` likeliest paths")
	flags.StringVar(&c.options.Allow, "allow", "", "keep to the labels in this `COLUMN`: one, a set such as B-PER|O, or ? for any")
	complete(cmd, "to", output.Formats()...)
	complete(cmd, "omit", omittable...)
	complete(cmd, "color", "auto", "always", "never")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if flags.Changed("probabilities") || detail.Paths != 0 {
			c.options.Detail = &detail
		}
		err := c.run(cmd.Context(), paths)
		if _, wrongCall := errors.AsType[output.OptionError](err); wrongCall {
			return usageError{err}
		}
		return err
	}
	return cmd
}

// settle checks the flags, and completes the options from them.
func (c *tagging) settle() (err error) {
	o := &c.options
	switch {
	case !slices.Contains([]string{"auto", "always", "never"}, c.colour):
		return usagef("--color is %q; choose auto, always or never", c.colour)
	case len(c.omitted) > 0 && !slices.Contains([]string{"documents", "entities", "answers"}, o.Format):
		return usagef("--omit needs --to documents or --to entities")
	}
	if err := c.redact.check(o.Format == "redacted"); err != nil {
		return err
	}
	o.Omit, err = tagger.ParseOmit(c.omitted...)
	if err != nil {
		return usagef("--omit: %v", err)
	}
	o.Offsets, o.Threads = c.in.opts.Offsets, c.app.threads
	o.Colour = c.colour == "always" || c.colour == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout)
	if c.in.opts.SkipBad {
		o.Skip = warnOfSkipped
	}
	return nil
}

func warnOfSkipped(fault error) string {
	message := advice.Reword(fault, advice.Option.Flag)
	notef("warning: skipped %s", message)
	return message
}

func (c *tagging) load() (*tagger.Tagger, error) {
	if c.options.Format != "redacted" {
		return c.model.load()
	}
	t, redactor, err := c.redact.open(c.model)
	c.options.Redactor = redactor
	return t, err
}

func (c *tagging) run(ctx context.Context, paths []string) (err error) {
	files, err := c.in.withoutFolders(paths)
	if err != nil {
		return err
	}
	c.options.NameFiles = len(files) > 1 || !slices.Equal(files, paths)
	if err := c.settle(); err != nil {
		return err
	}
	collectOftenOnceWarm()
	if c.options.Format == "pretty" { // which escapes the text itself, and must keep its colours
		c.app.out.Reset(os.Stdout)
	}
	t, err := c.load()
	if err != nil {
		return err
	}
	if redactor := c.options.Redactor; redactor != nil {
		defer func() { err = c.redact.finish(redactor, err) }()
	}
	w, err := output.NewWriter(flushing{c.app.out}, t, c.options)
	if err != nil {
		return err
	}
	err = c.in.eachFile(t, files, w.Need(), func(f *reading.File) error {
		if f.Corpus == nil {
			c.model.noteTokenizer()
		}
		return w.Write(ctx, f)
	}, w.Fail)
	return cmp.Or(err, w.Close())
}

// flushing has each write seen at once.
type flushing struct{ w *bufio.Writer }

func (f flushing) Write(p []byte) (int, error) {
	n, _ := f.w.Write(p) // Flush repeats the error
	return n, f.w.Flush()
}
