package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

func inspectCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [MODEL]",
		Short: "Show how a model was trained and what it has learnt",
		Example: `  chaintag inspect ner.model
  chaintag inspect -m english --layers ner --top 20
  chaintag inspect --dump ner.model > weights.tsv`,
		Args: cobra.MaximumNArgs(1),
	}
	model, flags := a.addModelFlags(cmd, "inspect this `MODEL` (default english)"), cmd.Flags()
	flags.StringSliceVar(&model.options.Layers, "layers", nil, "show only the models for these `LAYERS`")
	top := flags.Uint("top", 5, "show the `N` strongest attributes and transitions of each label")
	dump := flags.Bool("dump", false, "print every weight: attribute, previous label, label and value, between tabs")
	asJSON := flags.Bool("json", false, "print a JSON object for each model")
	cmd.MarkFlagsMutuallyExclusive("dump", "json")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		model.paths = append(model.paths, paths...)
		t, err := model.load()
		if err != nil {
			return err
		}
		size := sync.OnceValue(func() int { return fileSize(t, model.paths) }) // --dump does not need it
		for _, m := range t.Models() {
			switch {
			case *dump:
				for f := range m.Features() {
					fmt.Fprintf(a.out, "%s\t%s\t%s\t%v\n", textio.Printable(f.Attribute), textio.Printable(f.Previous), textio.Printable(f.Label), f.Weight)
				}
			case *asJSON:
				err = cmp.Or(err, writeJSON(a.out, summarise(t, m, size(), int(*top))))
			default:
				summarise(t, m, size(), int(*top)).write(a.out)
			}
		}
		return err
	}
	return cmd
}

// A summary is what inspect says of one model.
type summary struct {
	tagger.Description
	Labels      map[string][]string         `json:"labels"`
	Templates   string                      `json:"templates"`
	WordTable   int                         `json:"word_table"` // words
	Gazetteers  map[string]int              `json:"gazetteers"` // phrases
	Tokenizer   bool                        `json:"learnt_tokenizer"`
	Bytes       int                         `json:"file_bytes"`
	Strongest   map[string][]tagger.Feature `json:"strongest"`   // by label
	Transitions map[string][]tagger.Feature `json:"transitions"` // by previous label
}

// fileSize is that of the one file that was named, or else of the file that t would be saved as.
func fileSize(t *tagger.Tagger, paths []string) int {
	if len(paths) == 1 && paths[0] != englishName {
		if info, err := os.Stat(paths[0]); err == nil && info.Mode().IsRegular() {
			return int(info.Size())
		}
	}
	file, _ := t.MarshalBinary()
	return len(file)
}

func summarise(t *tagger.Tagger, m tagger.Model, size, top int) summary {
	s := summary{
		Description: m.Description(), Tokenizer: t.Tokenizer() != nil, Bytes: size,
		Labels: map[string][]string{}, Gazetteers: map[string]int{},
		Strongest: map[string][]tagger.Feature{}, Transitions: map[string][]tagger.Feature{},
	}
	for _, layer := range s.Layers {
		s.Labels[layer] = m.Labels(layer)
	}
	if plan := m.Plan(); plan != nil {
		s.Templates = plan.Templates().Source()
		if plan.Needs().Words != nil {
			s.WordTable = plan.Needs().Words.Len()
		}
		for _, g := range plan.Needs().Gazetteers {
			s.Gazetteers[g.Name] = len(g.Phrases)
		}
	}
	s.NonZero = 0
	for f := range m.Features() {
		lists, key := s.Strongest, f.Label
		s.NonZero++
		if f.Attribute == "" {
			lists, key = s.Transitions, f.Previous
		} else if strings.HasPrefix(f.Attribute, "candidates=") { // not learnt, and stronger than all that is
			continue
		}
		rank, _ := slices.BinarySearchFunc(lists[key], f, func(a, b tagger.Feature) int { return cmp.Compare(b.Weight, a.Weight) })
		if rank < top {
			lists[key] = slices.Insert(lists[key], rank, f)[:min(top, len(lists[key])+1)]
		}
	}
	return s
}

func (s summary) write(w io.Writer) {
	row := func(name, format string, args ...any) {
		fmt.Fprintf(w, "%-12s %s\n", textio.Printable(name), textio.Printable(fmt.Sprintf(format, args...)))
	}
	row("layers", "%s", strings.Join(s.Layers, ", "))
	for _, layer := range s.Layers {
		if labels := s.Labels[layer]; !s.Ranks {
			row("labels", "%d in %s: %s", len(labels), layer, strings.Join(labels, " "))
		} else if labels != nil {
			row("labels", "%d bundles of features", len(labels))
		}
	}
	if s.Scheme != corpus.None {
		row("scheme", "%v; inside the model %v", s.Scheme, cmp.Or(s.InnerScheme, s.Scheme))
	}
	if a := s.Adapted; a != nil && a.Unchanged {
		row("adapted", "left as it was, since no change scored over %.2f on %d held-out sentences", 100*a.Before, a.HeldOut)
	} else if a != nil {
		row("adapted", "scoring %.2f before and %.2f after on %d held-out sentences", 100*a.Before, 100*a.After, a.HeldOut)
	}
	if s.Origin != "" {
		row("trained by", "%s", s.Origin)
	} else {
		row("trained on", "%d sentences, %d tokens", s.Sentences, s.Tokens)
	}
	if s.Origin == "" && !s.Ranks {
		row("trained by", "%s with c1 %g, c2 %g: objective %.2f after %d iterations (%s)", s.Algorithm, s.C1, s.C2, s.Objective, s.Iterations, s.Stop)
	}
	if s.Ranks && s.Templates == "" {
		row("size", "the file has %d bytes", s.Bytes)
	} else {
		row("size", "%d weights; the file has %d bytes", s.NonZero, s.Bytes)
	}
	row("tokenizer", "%s", map[bool]string{true: "learnt", false: "rules"}[s.Tokenizer])
	if s.WordTable > 0 {
		row("word table", "%d words", s.WordTable)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Gazetteers)) {
		row("gazetteer", "%s, %d phrases", name, s.Gazetteers[name])
	}
	for _, fact := range [][2]string{{"language", s.Language}, {"licence", s.Licence}, {"note", s.Note}} {
		if fact[1] != "" {
			row(fact[0], "%s", fact[1])
		}
	}
	if s.Ranks && s.Templates == "" {
		fmt.Fprintln(w)
		return
	}
	fmt.Fprintln(w, "\ntemplates", s.Preset)
	for line := range strings.Lines(s.Templates) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			fmt.Fprintln(w, " ", textio.Printable(line))
		}
	}
	writeFeatures(w, "strongest attributes of", s.Strongest, func(f tagger.Feature) string {
		if f.Previous != "" {
			return f.Attribute + " after " + f.Previous
		}
		return f.Attribute
	})
	writeFeatures(w, "transitions from", s.Transitions, func(f tagger.Feature) string { return f.Label })
	fmt.Fprintln(w)
}

func writeFeatures(w io.Writer, heading string, lists map[string][]tagger.Feature, name func(tagger.Feature) string) {
	for _, label := range slices.Sorted(maps.Keys(lists)) {
		fmt.Fprintf(w, "\n%s %s\n", heading, textio.Printable(label))
		for _, f := range lists[label] {
			fmt.Fprintf(w, "  %+7.3f  %s\n", f.Weight, textio.Printable(name(f)))
		}
	}
}
