package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
)

// addLabelNames adds --label-names, which names the labels that the command's
// --label chooses.
func (in *input) addLabelNames(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&in.opts.LabelNames, "label-names", nil, "read the labels 0, 1, 2 as these `NAMES`, such as O,B-PER,I-PER")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if slices.Contains(in.opts.LabelNames, "") {
			return usagef("--label-names has an empty name; give one for each number, as in O,B-PER,I-PER")
		}
		label := cmd.Flags().Lookup("label")
		if label == nil {
			return nil
		}
		in.opts.NamedColumn = label.Value.String()
		if list, ok := label.Value.(interface{ GetSlice() []string }); ok {
			in.opts.NamedColumn = ""
			if columns := list.GetSlice(); len(columns) > 0 {
				in.opts.NamedColumn = columns[len(columns)-1]
			}
		}
		return nil
	}
}

// noteLayout tells the user how a file was understood.
func noteLayout(r *corpus.Reading) {
	notef("%s: %v", textio.Printable(r.File), r)
	noteDoubts(r)
}

func noteDoubts(r *corpus.Reading) {
	for _, doubt := range r.Warnings() {
		notef("warning: %s: %v", textio.Printable(r.File), doubt)
	}
}

// noteLayouts tells how the files to train on are understood. A file gets no
// line if it is like the one before. Faults are left for the trainer to report.
func noteLayouts(sentences []*corpus.Sentence, columns []string) {
	if len(columns) == 0 {
		columns = []string{""}
	}
	last := ""
	for file := range corpus.ByFile(sentences) {
		var first *corpus.Reading
		line := ""
		for _, column := range columns {
			r, _ := corpus.Survey(file, column)
			switch {
			case r == nil:
				return
			case first == nil:
				first, line = r, r.String()
			default:
				line += " and " + r.Label.String()
			}
		}
		if line != last {
			notef("%s: %s", textio.Printable(first.File), line)
		}
		noteDoubts(first)
		last = line
	}
}
