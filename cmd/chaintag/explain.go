package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// An explainedWord is one line of explain --json.
type explainedWord struct {
	Word  string `json:"word"`
	Layer string `json:"layer"`
	tagger.Explanation
}

func explainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [FILE...]",
		Short: "Show why each word got its label",
		Long: `Explain lists, for each word, the attributes that chose its label over the
runner-up. A positive weight favours the label. With the pull of the
neighbouring labels, all the weights add up to the log odds of the two.`,
		Example: `  echo "Susan Miller flew to Chicago." | chaintag explain --layers ner
  chaintag explain -m ner.model --top 10 test.conll`,
	}
	in, model, flags := newTextInput(a, cmd), a.addModelFlags(cmd, "explain this `MODEL` (default english)"), cmd.Flags()
	model.addDecoding(cmd)
	flags.StringSliceVar(&model.options.Layers, "layers", nil, "explain only these `LAYERS`")
	top := flags.Uint("top", 4, "show the `N` strongest attributes of each word")
	asJSON := flags.Bool("json", false, "print a JSON object for each word, with all its attributes")
	explain := func(analysis *tagger.Analysis, s *corpus.Sentence, layer string) error {
		explanations, err := analysis.Explain()
		for i, words := 0, s.Words(); i < len(explanations) && err == nil; i++ {
			if e := (explainedWord{words[i], layer, explanations[i]}); *asJSON {
				err = writeJSON(a.out, e)
			} else {
				e.write(a.out, int(*top))
			}
		}
		if err != nil {
			return err
		}
		return a.out.Flush()
	}
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		t, err := model.load()
		if err != nil {
			return err
		}
		return in.eachRun(t, paths, func(run []*corpus.Sentence, _ string) error { return eachAnalysis(t, run, explain) })
	}
	return cmd
}

// eachAnalysis goes through a document's sentences, and the layers of each.
func eachAnalysis(t *tagger.Tagger, document []*corpus.Sentence, use func(a *tagger.Analysis, s *corpus.Sentence, layer string) error) error {
	analyses := map[string][]*tagger.Analysis{}
	for _, layer := range t.Layers() {
		var err error
		analyses[layer], err = t.AnalyseDocument(document, layer)
		if err != nil {
			return err
		}
	}
	for i, s := range document {
		for _, layer := range t.Layers() {
			if err := use(analyses[layer][i], s, layer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e explainedWord) write(w io.Writer, top int) {
	head := fmt.Sprintf("%s  %s %s %.3f", e.Word, e.Layer, e.Label, e.Probability)
	if e.RunnerUp == "" {
		fmt.Fprintln(w, textio.Printable(head))
		return
	}
	fmt.Fprintln(w, textio.Printable(fmt.Sprintf("%s, over %s %.3f", head, e.RunnerUp, e.RunnerUpProbability)))
	others := 0.0
	for i, reason := range e.Reasons {
		if i < top {
			fmt.Fprintf(w, "  %+6.2f  %s\n", reason.Weight, textio.Printable(reason.Attribute))
		} else {
			others += reason.Weight
		}
	}
	if len(e.Reasons) > top {
		fmt.Fprintf(w, "  %+6.2f  (%d more)\n", others, len(e.Reasons)-top)
	}
	fmt.Fprintf(w, "  %+6.2f  (neighbouring labels)\n", e.Context)
}
