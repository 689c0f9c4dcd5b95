package main

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [MODEL] -o FILE",
		Short: "Write a model for CRFsuite, or another tool's model as ours",
		Long: `Export writes a model that CRFsuite and python-crfsuite load, or says why it cannot.

CRFsuite has no templates. If the model has, --attributes writes what they make of
a corpus, in CRFsuite's data format.`,
		Example: `  chaintag export pos.model -o pos.crfsuite
  chaintag export pos.model --attributes test.conll -o test.txt
  chaintag export crfpp.model.txt --to chaintag -o chunk.model`,
		Args: cobra.MaximumNArgs(1),
	}
	model, in, flags := a.addModelFlags(cmd, "export this `MODEL`"), newInput(a, cmd), cmd.Flags()
	flags.StringSliceVar(&model.options.Layers, "layers", nil, "export only the models for these `LAYERS`")
	output := flags.StringP("output", "o", "-", "write to `FILE`")
	corpora := flags.StringArray("attributes", nil, "write the attributes of the corpus in `FILE`, and not the model; may be repeated")
	marshal := (*tagger.Tagger).MarshalCRFsuite
	choiceVar(cmd, &marshal, "to", "the format of the model (default crfsuite)", map[string]func(*tagger.Tagger) ([]byte, error){
		"crfsuite": marshal, "chaintag": (*tagger.Tagger).MarshalBinary,
	})
	cmd.MarkFlagsMutuallyExclusive("attributes", "to")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		model.paths = append(model.paths, paths...)
		if len(model.paths) == 0 {
			return usagef("name the model to export")
		} else if *output == "-" && *corpora == nil && isTerminal(os.Stdout) {
			return usagef("name the file to write with -o")
		}
		return a.writeOutput(*output, slices.Concat(model.paths, *corpora), func(w io.Writer) error {
			t, err := model.load()
			if err != nil {
				return err
			} else if *corpora != nil {
				return writeAttributes(w, t, in, *corpora)
			}
			data, err := marshal(t)
			if err == nil {
				_, err = w.Write(data)
			}
			return err
		})
	}
	return cmd
}

// writeAttributes gives each token the label that the file has for it, or "?".
func writeAttributes(out io.Writer, t *tagger.Tagger, in *input, paths []string) error {
	w, layout := corpus.NewWriter(out, corpus.CRFsuite), &corpus.Layout{Format: corpus.CRFsuite, Word: -1}
	d := t.Models()[0].Description()
	if len(d.Layers) > 1 {
		return errors.New("the model chooses several layers together, and CRFsuite's format has one label; train a model for each")
	}
	for s, err := range in.sentences(paths...) {
		if err != nil {
			return err
		}
		attributes, err := t.Attributes(s)
		if err != nil {
			return err
		}
		labels, err := s.ColumnOrLast(d.Columns[0])
		if err != nil || len(s.Columns) <= len(d.Inputs) {
			labels = slices.Repeat([]string{"?"}, s.Len())
		}
		if err := w.Write(&corpus.Sentence{Columns: [][]string{labels}, Layout: layout, Attributes: attributes}); err != nil {
			return err
		}
	}
	return w.Flush()
}
