package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
)

// conversion holds the flags of convert.
type conversion struct {
	in     *input
	to     corpus.Format
	scheme corpus.Scheme
	labels []string
}

func convertCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert [FILE...]",
		Short: "Change a corpus's format or label scheme",
		Long: `Convert writes corpora in another format or label scheme, in UTF-8.

JSON records with character spans, as annotation tools export them, are split
into tokens. Each span that is not on token boundaries is reported.`,
		Example: `  chaintag convert --scheme bioes train.conll
  chaintag convert --to conll --label xpos treebank.conllu
  chaintag convert -o train.conll annotations.jsonl`,
	}
	c := &conversion{in: newInput(a, cmd)}
	flags := cmd.Flags()
	flags.TextVar(&c.to, "to", corpus.Auto, "write the `FORMAT` conll, conllu, crfsuite, csv, jsonl, lines or text; auto goes by the name of the output, or else keeps the format")
	flags.TextVar(&c.scheme, "scheme", corpus.None, "rewrite spans in the `SCHEME` io, iob1, iob2, bioes or bilou")
	flags.StringSliceVar(&c.labels, "label", nil, "keep only the words and these `COLUMNS`, by name or number from 0")
	output := flags.StringP("output", "o", "-", "write to `FILE`")
	complete(cmd, "to", "conll", "conllu", "crfsuite", "csv", "jsonl", "lines", "text")
	complete(cmd, "scheme", "io", "iob1", "iob2", "bioes", "bilou")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if c.to == corpus.Auto {
			c.to = corpus.FormatOf(*output)
		}
		return a.writeOutput(*output, orStdin(paths), func(w io.Writer) error {
			if !strings.HasSuffix(*output, ".gz") {
				return c.run(w, paths)
			}
			zipped := gzip.NewWriter(w)
			return cmp.Or(c.run(zipped, paths), zipped.Close())
		})
	}
	return cmd
}

func (c *conversion) run(out io.Writer, paths []string) error {
	var w *corpus.Writer
	for s, err := range c.in.sentences(paths...) {
		if err != nil {
			return err
		}
		if w == nil {
			if c.to == corpus.Auto {
				c.to = s.Layout.Format
			}
			w = corpus.NewWriter(out, c.to)
			w.Offsets = c.in.opts.Offsets
		}
		if s.Layout.Format == corpus.CRFsuite && (c.to != corpus.CRFsuite || c.labels != nil) {
			return fmt.Errorf("%s: the crfsuite format has attributes instead of words, so only its --scheme can change", s.File)
		}
		s, err = c.convert(s)
		if err != nil {
			return err
		}
		if err := w.Write(s); err != nil {
			return err
		}
	}
	if w == nil {
		return nil
	}
	return w.Flush()
}

func (c *conversion) convert(s *corpus.Sentence) (*corpus.Sentence, error) {
	if c.labels != nil {
		var layers []corpus.Layer
		for _, name := range c.labels {
			labels, err := s.ColumnOrLast(name)
			if err != nil {
				return nil, err
			}
			layers = append(layers, corpus.Layer{Name: name, Labels: labels})
		}
		s = s.WithLayers(layers...)
	}
	if c.scheme == corpus.None {
		return s, nil
	}
	labels, err := s.Column("")
	if err != nil {
		return nil, err
	}
	if t := slices.IndexFunc(labels, isNoSpanLabel); t >= 0 {
		return nil, fmt.Errorf("%s:%d: label %.40q is not part of a span; mend it, or name the column of spans with --label", s.File, s.LineOf(t), labels[t])
	}
	converted, err := c.scheme.ConvertColumn(s, labels)
	if err != nil {
		return nil, err
	}
	copy(labels, converted)
	return s, nil
}

func isNoSpanLabel(label string) bool {
	prefix, _ := corpus.SplitLabel(label)
	return prefix == 0 && !corpus.IsPartial(label)
}
