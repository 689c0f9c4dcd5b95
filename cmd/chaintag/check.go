package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

func checkCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE...]",
		Short: "List a corpus's problems with their lines, and count what it holds",
		Long: `Check lists every malformed row and ill-formed label sequence as an error, and
what is merely suspicious as a warning. It fails if there is an error.

With -m or --folds it lists instead the labels that are most likely to be wrong.
A model hardly doubts what it was trained on, so give --folds for such files.`,
		Example: "  chaintag check train.conll\n  chaintag check --label xpos --json treebank.conllu\n  chaintag check -m english --folds 5 labelled.conll",
	}
	in := newInput(a, cmd)
	label := cmd.Flags().String("label", "", "check the labels in this `COLUMN`, a name or a number from 0 (default: the last; upos in CoNLL-U)")
	asJSON := cmd.Flags().Bool("json", false, "print one JSON object for each file, or for each doubt")
	labels := a.addLabelCheck(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := labels.checkFlags(); err != nil {
			return err
		} else if labels.isWanted() {
			return labels.run(cmd.Context(), in, paths, *label, *asJSON)
		}
		return a.checkFiles(in.readers(paths...), *label, *asJSON)
	}
	return cmd
}

func (a *app) checkFiles(readers iter.Seq2[*corpus.Reader, error], label string, asJSON bool) error {
	failures, gap := 0, ""
	for r, err := range readers {
		if err != nil {
			return err
		}
		summary := r.Check(label)
		adviseWithFlags(summary)
		for _, p := range summary.Problems {
			if !p.Warning {
				failures++
			}
		}
		if !asJSON {
			a.out.WriteString(gap)
			printSummary(a.out, summary)
			gap = "\n"
		} else if err := json.NewEncoder(a.out).Encode(summary); err != nil {
			return err
		}
	}
	if failures > 0 {
		return fmt.Errorf("found %s", textio.Plural(failures, "error"))
	}
	return nil
}

func adviseWithFlags(s *corpus.Summary) {
	for i := range s.Problems {
		s.Problems[i].Message = advice.Reword(s.Problems[i].Err, advice.Option.Flag)
	}
	if s.Layout != nil {
		for i, doubt := range s.Layout.Warnings() {
			s.Layout.Doubts[i] = advice.Reword(doubt, advice.Option.Flag)
		}
	}
}

func printSummary(w io.Writer, s *corpus.Summary) {
	name := textio.Printable(s.File)
	for _, p := range s.Problems {
		place, kind := name, "error"
		if p.Line > 0 {
			place += ":" + strconv.Itoa(p.Line)
		}
		if p.Warning {
			kind = "warning"
		}
		fmt.Fprintf(w, "%s: %s: %s\n", place, kind, textio.Printable(p.Message))
	}
	if s.Sentences == 0 {
		return
	}
	fmt.Fprintf(w, "%s: %v, ", name, s.Format)
	if s.Documents > 0 {
		fmt.Fprintf(w, "%s, ", textio.Plural(s.Documents, "document"))
	}
	fmt.Fprintf(w, "%s (%d repeated, longest %d), %s, %s\n", textio.Plural(s.Sentences, "sentence"),
		s.Duplicates, s.Longest, textio.Plural(s.Tokens, "token"), textio.Plural(len(s.Labels), "label"))
	if s.Layout != nil {
		fmt.Fprintf(w, "%s: %v\n", name, s.Layout)
	}
	counts, headings := s.Labels, []string{"label", "tokens"}
	if len(s.Spans) > 0 {
		counts, headings = s.Spans, []string{"type", s.Scheme.String() + " spans"}
	}
	rows := [][]string{headings}
	byCount := func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }
	for _, label := range slices.SortedFunc(maps.Keys(counts), byCount) {
		rows = append(rows, []string{label, strconv.Itoa(counts[label])})
	}
	if len(counts) > 0 {
		fmt.Fprint(w, textio.Table(rows, 1))
	}
}
