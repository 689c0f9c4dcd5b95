package main

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/cmd/chaintag/internal/render"
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// tagging holds the flags of tag.
type tagging struct {
	app    *app
	in     *input
	model  *modelFlags
	to     string
	field  string
	colour string
	detail detail
}

var outputFormats = []string{"conll", "conllu", "jsonl", "pretty", "html", "lines", "csv", "crfsuite"}

func tagCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tag [FILE...]",
		Short: "Label raw text or a corpus",
		Long: `Tag labels each word, by default with English parts of speech and entities.

Raw text comes out as one word on each line, with its labels. A corpus comes out
as it went in, with the labels as new last columns. Input is tagged as it
arrives, and output keeps its order.`,
		Example: `  echo "Susan Miller flew to Chicago." | chaintag tag
  chaintag tag --to pretty article.txt
  chaintag tag --layers ner --field body reviews.jsonl
  chaintag tag -m ner.model -v1 test.conll`,
	}
	c := &tagging{app: a, in: newInput(a, cmd), model: addModelFlags(cmd, "use this `MODEL`; repeat it to run several (default english)")}
	c.model.addDecoding(cmd)
	flags := cmd.Flags()
	c.in.opts.Offsets, flags.Lookup("offsets").DefValue = corpus.Bytes, "bytes"
	flags.StringVar(&c.to, "to", "", "write the `FORMAT` "+strings.Join(outputFormats, ", ")+" (default: that of the input, or conll)")
	flags.StringSliceVar(&c.model.options.Layers, "layers", nil, "give only these `LAYERS`, such as upos,ner")
	flags.StringVar(&c.field, "field", "text", "tag the field of JSON records that has this `NAME`")
	flags.StringVar(&c.colour, "color", "auto", "colour pretty output `WHEN`: auto (on a terminal, unless NO_COLOR is set), always or never")
	flags.IntVarP(&c.detail.verbosity, "probabilities", "v", 0, "at `LEVEL` 1 add the probability of the path and of each label; at 2, of every label")
	flags.IntVarP(&c.detail.paths, "nbest", "n", 0, "give the `K` likeliest paths")
	flags.StringVar(&c.detail.allow, "allow", "", "keep to the labels in this `COLUMN`: one, a set such as B-PER|O, or ? for any")
	complete(cmd, "to", outputFormats...)
	complete(cmd, "color", "auto", "always", "never")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		c.detail.asCRFPP = flags.Changed("probabilities") || c.detail.paths > 0
		return c.run(paths)
	}
	return cmd
}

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
	}
	return nil
}

func (c *tagging) run(paths []string) error {
	if err := c.check(); err != nil {
		return err
	}
	t, err := c.model.load()
	if err != nil {
		return err
	}
	collectOften()
	if c.detail.isWanted() && len(t.Layers()) > 1 {
		return usagef("-v, -n and --allow work on one layer; choose it with --layers from %s", strings.Join(t.Layers(), ", "))
	}
	// Formats that do not show confidence get a tagger that skips it.
	c.model.options.SkipConfidence = true
	quick, err := t.With(c.model.options)
	if err != nil {
		return err
	}
	if c.to == "html" {
		c.app.out.WriteString(render.PageStart)
		defer c.app.out.WriteString(render.PageEnd)
	}
	files := 0
	return c.in.each(paths, func(r *corpus.Reader, name string) error {
		format, err := r.Format()
		if err != nil {
			return err
		}
		if files++; c.to == "csv" && format != corpus.CSV {
			return usagef("--to csv needs CSV input; pipe the default output into 'chaintag convert --to csv'")
		}
		p := c.newPrinter(format, t, quick)
		if len(paths) > 1 {
			p.idPrefix, p.fileMember = fmt.Sprint(files, "-"), render.String([]byte(`,"file":`), name)
		}
		return c.tagFile(p, r, format, name)
	})
}

func (c *tagging) tagFile(p *printer, r *corpus.Reader, format corpus.Format, name string) error {
	if format != corpus.Text && format != corpus.JSONL {
		return stream(c, 128, sentencesOf(r), p, (*printer).sentence)
	}
	text, err := r.Rest()
	if err != nil {
		return err
	}
	if c.detail.allow != "" {
		return usagef("--allow needs a file in columns, and %s is not one", name)
	}
	if format == corpus.JSONL {
		return stream(c, 32, readRecords(textio.NewDecodedLines(text, name, c.app.encoding), name, c.field), p, (*printer).record)
	}
	return stream(c, 1, c.pieces(text, name, p.to == "jsonl"), p, (*printer).piece)
}

// stream prints items on all threads, each with its own copy of the printer.
func stream[T any](c *tagging, batch int, items iter.Seq2[T, error], p *printer, format func(*printer, []byte, T) ([]byte, error)) error {
	onTerminal := isTerminal(os.Stdout) && p.to != "pretty"
	return parallel.Ordered(c.app.threads, batch, items, func() func([]byte, T) ([]byte, error) {
		own := *p
		return func(dst []byte, item T) ([]byte, error) { return format(&own, dst, item) }
	}, func(out []byte) error {
		if onTerminal {
			out = unsafeForTerminals.ReplaceAllFunc(out, func(b []byte) []byte { return []byte(textio.Printable(string(b))) })
		}
		c.app.out.Write(out)
		return c.app.out.Flush()
	})
}

var unsafeForTerminals = regexp.MustCompile(`[^\t\n -~]+`)

func sentencesOf(r *corpus.Reader) iter.Seq2[*corpus.Sentence, error] {
	return func(yield func(*corpus.Sentence, error) bool) {
		for s, err := r.Read(); !errors.Is(err, io.EOF) && yield(s, err); {
			s, err = r.Read()
		}
	}
}

// A piece is raw text, and where in its file it starts.
type piece struct {
	tokenize.Piece
	bytes, units int
}

func (c *tagging) pieces(text io.Reader, name string, countUnits bool) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		var next piece
		warned := false
		for p, err := range tokenize.Pieces(text) {
			if err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			} else if !warned && !utf8.ValidString(p.Text) {
				notef("warning: %s is not all UTF-8; if it is in another encoding, name that with --encoding", name)
				warned = true
			}
			if next.Piece = p; !yield(next, err) {
				return
			}
			if next.bytes += len(p.Text); countUnits {
				next.units += c.in.opts.Offsets.Count(p.Text)
			}
		}
	}
}
