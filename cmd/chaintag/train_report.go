package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// A trainingReport tells the user how training goes, and saves checkpoints.
type trainingReport struct {
	*training
	bar             progress
	started, synced time.Time
	saved           bool // whether a checkpoint has been
	measure         string
	trials          []tagger.Trial
}

func (r *trainingReport) begin(d tagger.Description) {
	what, using := "labels", cmp.Or(r.templates, "the templates of the model to start from")
	r.measure = "accuracy"
	if d.Scheme != corpus.None {
		r.measure, what = "F1", d.Scheme.String()+" spans"
	}
	switch {
	case d.Preset != "":
		using = "the preset " + d.Preset
	case d.Inputs == nil && d.Attributes:
		using = "the file's own attributes"
	}
	r.synced = time.Now()
	if d.Adapted != nil {
		r.beginAdapting(d)
		return
	}
	if d.Ranks {
		notef("learning %s from %d sentences, %d tokens, with the tags of %s", listed(r.options.Labels), d.Sentences, d.Tokens, r.words)
		return
	}
	notef("learning %s (%s) from %d sentences, %d tokens, with %s", listed(d.Layers), what, d.Sentences, d.Tokens, using)
	if r.english && d.Preset != "" && r.words == "" && r.start == "" && !r.resumed {
		notef("the text looks English, so --words english would probably make the model more accurate")
	}
}

func listed(names []string) string { return textio.Printable(strings.Join(names, ", ")) }

func (r *trainingReport) beginAdapting(d tagger.Description) {
	notef("adapting %s of %s to %d sentences, %d tokens", listed(d.Layers), r.adapt, d.Sentences, d.Tokens)
	if added := d.Adapted.Added; len(added) > 0 {
		notef("new: %s", listed(added))
	}
	if unused := d.Adapted.Unused; len(unused) > 0 {
		notef("kept, as the sentences never use them: %s", listed(unused))
	}
	if d.OnRequest {
		notef("that layer is given on request, so tag with --layers %s", tagger.AllLayers)
	}
}

func (r *trainingReport) endAdapting(d tagger.Description, seconds float64) {
	a := d.Adapted
	if a.HeldOut == 0 {
		notef("warning: too few sentences are wholly labelled to hold any out, so the change is not scored")
	} else {
		fmt.Fprintf(r.app.out, "%s on %s held out: %.2f before, %.2f after\n", r.measure, textio.Plural(a.HeldOut, "sentence"), 100*a.Before, 100*a.After)
	}
	if a.Agreement > 0 {
		fmt.Fprintf(r.app.out, "F1 on made-up ordinary sentences, as %s labels them: 100.00 before, %.2f after\n", textio.Printable(r.adapt), 100*a.Agreement)
	}
	_ = r.app.out.Flush() // so that the lines come in order; a failure comes again at the end
	if a.Unchanged {
		notef("wrote %s with the weights of %s, as no change scored better; label more sentences, or force one with --c2", r.output, r.adapt)
	} else {
		notef("wrote %s: adapted with c2 %g, %.1fs", r.output, d.C2, seconds)
	}
}

// quietAdapting is the time between lines of progress in adapting, which has
// hundreds of short iterations.
const quietAdapting = 10 * time.Second

func (r *trainingReport) iteration(p tagger.Progress) {
	if r.adapt != "" && r.bar.bar == nil && time.Since(r.synced) < quietAdapting {
		return
	}
	status := fmt.Sprintf("iteration %d  objective %.2f", p.Iteration, p.Objective)
	if p.Task != tagger.LearningLabels {
		status = fmt.Sprintf("%s: %s", p.Task, status)
	} else if r.dev != nil {
		status += fmt.Sprintf("  dev %s %.2f", r.measure, 100*p.Score)
	}
	r.bar.show(p.Done, fmt.Sprintf("%s  %.2fs", status, time.Since(r.started).Seconds()))
	if r.adapt != "" {
		r.synced = time.Now()
		return
	}
	if p.Tagger == nil || r.checkpoint <= 0 || time.Since(r.synced) < r.checkpoint {
		return
	}
	t, err := p.Tagger()
	if err == nil {
		err = t.Save(r.checkpointPath())
	}
	r.saved, r.synced = r.saved || err == nil, time.Now()
	if err != nil {
		r.bar.clear()
		notef("warning: no checkpoint: %v", err)
	}
}

func (r *trainingReport) end(d tagger.Description) error {
	seconds := time.Since(r.started).Seconds()
	if r.json {
		return writeJSON(r.app.out, struct {
			tagger.Description
			Seconds float64        `json:"seconds"`
			Trials  []tagger.Trial `json:"trials,omitzero"`
		}{d, seconds, r.trials})
	}
	for _, trial := range r.trials {
		fmt.Fprintf(r.app.out, "c1 %-6g c2 %-6g %s %.2f", trial.C1, trial.C2, r.measure, 100*trial.Score)
		if len(trial.Folds) > 1 {
			fmt.Fprint(r.app.out, "  folds")
			for _, score := range trial.Folds {
				fmt.Fprintf(r.app.out, " %.2f", 100*score)
			}
		}
		if len(r.trials) > 1 && trial.C1 == d.C1 && trial.C2 == d.C2 {
			fmt.Fprint(r.app.out, "  best")
		}
		fmt.Fprintln(r.app.out)
	}
	if r.output == "" {
		return nil
	}
	if d.Adapted != nil {
		r.endAdapting(d, seconds)
		return nil
	}
	if d.Ranks {
		notef("wrote %s, %.1fs", r.output, seconds)
		return nil
	}
	if d.BestIteration > 0 {
		notef("kept iteration %d, with dev %s %.2f", d.BestIteration, r.measure, 100*d.Score)
	}
	if d.Stop == crf.IterationLimit && d.Algorithm == crf.LBFGS && r.options.MaxIterations == 0 {
		notef("warning: training did not converge; raise --c2 or --max-iterations")
	}
	notef("wrote %s: %d of %d weights not zero, objective %.2f after %d iterations (%s), %.1fs",
		r.output, d.NonZero, d.Weights, d.Objective, d.Iterations, d.Stop, seconds)
	return nil
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
