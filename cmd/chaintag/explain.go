package main

import (
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	reading "github.com/chaintag/chaintag/tagger/input"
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
		Long: `Explain says, for each word, what chose its label over the runner-up, strongest
first. A positive weight favours the label, and all the weights add up to the log
odds of the two.`,
		Example: `  echo "Susan Miller flew to Chicago." | chaintag explain --layers ner
  chaintag explain -m ner.model --top 10 --code test.conll`,
	}
	in, model, flags := newTextInput(a, cmd), a.addModelFlags(cmd, "explain this `MODEL` (default: that of the text's language)"), cmd.Flags()
	model.addDecoding(cmd)
	flags.StringSliceVar(&model.options.Layers, "layers", nil, "explain only these `LAYERS`")
	top := flags.Uint("top", 4, "show the `N` strongest reasons for each word")
	withCode := flags.Bool("code", false, "show under each reason the attributes that it stands for")
	asJSON := flags.Bool("json", false, "print a JSON object for each word, with all its attributes")
	explain := func(analysis *tagger.Analysis, s *corpus.Sentence, layer string) error {
		explanations, err := analysis.Explain()
		for i, words := 0, s.Words(); i < len(explanations) && err == nil; i++ {
			if e := (explainedWord{words[i], layer, explanations[i]}); *asJSON {
				err = writeJSON(a.out, e)
			} else {
				e.write(a.out, int(min(*top, math.MaxInt32)), *withCode)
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
		return in.eachRun(t, paths, func(run reading.Run, _ string) error { return eachAnalysis(run, explain) })
	}
	return cmd
}

// eachAnalysis goes through a document's sentences, and the layers of each.
func eachAnalysis(run reading.Run, use func(a *tagger.Analysis, s *corpus.Sentence, layer string) error) error {
	layers, analyses := run.Layers(), map[string][]*tagger.Analysis{}
	for _, layer := range layers {
		var err error
		analyses[layer], err = run.Tagger.AnalyseDocument(run.Sentences, layer)
		if err != nil {
			return err
		}
	}
	for i, s := range run.Sentences {
		for _, layer := range layers {
			if err := use(analyses[layer][i], s, layer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e explainedWord) write(w io.Writer, top int, withCode bool) {
	printf := func(format string, args ...any) { fmt.Fprintln(w, textio.Printable(fmt.Sprintf(format, args...))) }
	head := fmt.Sprintf("%s  %s %s %.3f", e.Word, e.Layer, e.Label, e.Probability)
	if e.RunnerUp == "" {
		printf("%s", head)
		printf("%10s%s", "", e.InWords[0].Text)
		return
	}
	printf("%s, over %s %.3f", head, e.RunnerUp, e.RunnerUpProbability)
	top = min(top, len(e.InWords))
	for _, s := range e.InWords[:top] {
		printf("  %+6.2f  %s", s.Weight, s.Text)
		for i := 0; withCode && i < len(s.Attributes); i++ {
			printf("%12s%s", "", s.Attributes[i])
		}
	}
	if rest := e.InWords[top:]; len(rest) > 0 {
		sum := 0.0
		for _, s := range rest {
			sum += s.Weight
		}
		printf("  %+6.2f  (%d more)", sum, len(rest))
	}
}
