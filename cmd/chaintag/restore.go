package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// syntaxes has the way in which a format quotes its values.
var syntaxes = map[string]tagger.Syntax{
	"text": tagger.Verbatim, "json": tagger.JSONValue, "jsonl": tagger.JSONValue, "ndjson": tagger.JSONValue, "csv": tagger.CSVCell, "tsv": tagger.CSVCell,
}

func restoreCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore --map FILE [FILE...]",
		Short: "Put back what redaction replaced",
		Long: `Restore undoes "tag --to redacted --map FILE".

The redacted document comes back as it was. In any other text, such as a reply
that quotes the stand-ins, each gets the fullest form of what it stands for.`,
		Example: `  chaintag tag --to redacted --replace number --map ticket.map ticket.txt > safe.txt
  chaintag restore --map ticket.map reply.txt`,
	}
	var mapPath string
	var syntax tagger.Syntax
	cmd.Flags().StringVar(&mapPath, "map", "", "take the originals from `FILE`, which tag --map wrote")
	choiceVar(cmd, &syntax, "from", "quote the originals in a reply as this format needs (default: by the file's name)", syntaxes)
	_ = cmd.MarkFlagRequired("map") // it is there
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		file, err := os.Open(mapPath)
		if err != nil {
			return err
		}
		defer file.Close()
		restorer, err := tagger.NewRestorer(file, mapPath)
		for _, path := range orStdin(paths) {
			if !cmd.Flags().Changed("from") {
				syntax = syntaxes[strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")), ".")]
			}
			if err == nil {
				err = a.restore(cmd.Context(), restorer, path, syntax)
			}
		}
		return err
	}
	return cmd
}

// restore writes a file in the encoding that it has.
func (a *app) restore(ctx context.Context, restorer *tagger.Restorer, path string, syntax tagger.Syntax) error {
	return withInput(path, func(r io.Reader, name string) error {
		r, err := textio.Gunzip(r)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		r, original, err := textio.Transcode(r, a.encoding)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		var out io.Writer = flushing{a.out}
		if isTerminal(os.Stdout) {
			out = textio.Terminal(out)
		} else if original != nil {
			out = original.NewEncoder().Writer(out)
		}
		unknown, err := restorer.Restore(ctx, out, r, syntax)
		if unknown > 0 {
			notef("warning: %s has %s that the map lacks", name, textio.Plural(unknown, "stand-in"))
		}
		return err
	})
}
