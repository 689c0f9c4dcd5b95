package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/uai"
)

func mrfCommand(a *app) *cobra.Command {
	return group("mrf", "Query a Markov random field or Bayesian network in a UAI file",
		mrfTask[undirected.Partition]{
			name: "pr", summary: "Print log₁₀ Z, summed over the states that agree with the evidence",
			methods: "bp, mean-field",
			ask:     (*undirected.Model).LogZ, write: uai.WritePR,
			report: func(p undirected.Partition) string { return describeStatus(p.Status) },
		}.command(a),
		mrfTask[undirected.Marginals]{
			name: "mar", summary: "Print the distribution of every variable, given the evidence",
			methods: "bp, mean-field, gibbs",
			ask:     (*undirected.Model).Marginals, write: uai.WriteMAR,
			report: func(m undirected.Marginals) string { return describeStatus(m.Status) },
		}.command(a),
		mrfTask[undirected.Assignment]{
			name: "map", summary: "Print the most probable state, given the evidence",
			methods: "min-cut, bp, gibbs, icm",
			ask:     (*undirected.Model).MostProbable, write: uai.WriteMAP,
			report: func(best undirected.Assignment) string {
				return fmt.Sprintf("%s; log10 score %.6f", describeStatus(best.Status), best.LogScore/math.Ln10)
			},
		}.command(a),
	)
}

// An mrfTask is a subcommand of mrf whose answers have type A.
type mrfTask[A any] struct {
	name, summary, methods string
	ask                    func(*undirected.Model, context.Context, undirected.Evidence, undirected.Options) (A, error)
	write                  func(io.Writer, ...A) error
	report                 func(A) string
}

func (t mrfTask[A]) command(a *app) *cobra.Command {
	var f mrfFlags
	methods := "auto, exact, junction-tree, enumeration, " + t.methods
	cmd := &cobra.Command{
		Use:   t.name + " [MODEL.uai]",
		Short: t.summary,
		Long: t.summary + `.

The answer is exact if that fits in --max-memory, and otherwise comes from loopy
belief propagation. Standard error says which. --method exact refuses instead.`,
		Example: "  chaintag mrf " + t.name + " model.uai --evidence model.uai.evid",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usagef("got %d files; give one model, and name evidence with --evidence", len(args))
			}
			opts, err := f.options(methods)
			if err != nil {
				return err
			}
			return t.run(cmd.Context(), a, orStdin(args)[0], f.evidence, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.evidence, "evidence", "", "read observed states from `FILE`, in the plain or the counted layout")
	flags.StringVar(&f.method, "method", "auto", "use the method `NAME`: "+methods)
	sizeVar(cmd, &f.MemoryLimit, "max-memory", fmt.Sprintf("let exact inference take `SIZE`, such as 500M (default %dG)", undirected.DefaultMemoryLimit>>30))
	flags.IntVar(&f.MaxIterations, "max-iterations", 0, "make at most `N` sweeps of an approximate method (default 200; gibbs 2000)")
	flags.Float64Var(&f.Damping, "damping", 0.5, "let a message of bp keep the share `X` of its old value")
	flags.Float64Var(&f.Tolerance, "tolerance", 1e-8, "stop bp and mean-field once nothing changes by more than `X`")
	flags.Uint64Var(&f.Seed, "seed", 0, "seed gibbs with `N`")
	return cmd
}

func (t mrfTask[A]) run(ctx context.Context, a *app, modelPath, evidencePath string, opts undirected.Options) error {
	if modelPath == "-" && evidencePath == "-" {
		return usagef("the model and the evidence cannot both be standard input; name a file for one")
	}
	model, sets, err := readUAI(modelPath, evidencePath, a.encoding)
	if err != nil {
		return err
	}
	bar := newProgress()
	if isTerminal(os.Stderr) {
		opts.Progress = func(p undirected.Progress) {
			bar.show(float64(p.Iteration)/float64(p.MaxIterations), fmt.Sprint("sweep ", p.Iteration))
		}
	}
	answers := make([]A, len(sets))
	for i, evidence := range sets {
		which := ""
		if len(sets) > 1 {
			which = fmt.Sprintf("evidence set %d: ", i+1)
		}
		answers[i], err = t.ask(model, ctx, evidence, opts)
		bar.clear()
		if err != nil {
			if _, ok := errors.AsType[*undirected.MemoryError](err); ok {
				err = fmt.Errorf("%w (see --max-memory and --method)", err)
			}
			return fmt.Errorf("%s%w", which, err)
		}
		notef("%s%s", which, t.report(answers[i]))
	}
	return t.write(a.out, answers...)
}

func readUAI(modelPath, evidencePath, encoding string) (model *undirected.Model, sets []undirected.Evidence, err error) {
	read := func(path string, parse func(r io.Reader, name string) error) error {
		return withInput(path, func(r io.Reader, name string) error {
			text, err := textio.Decode(r, encoding)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return parse(text, name)
		})
	}
	err = read(modelPath, func(r io.Reader, name string) (err error) {
		model, err = uai.ReadModel(r, name)
		return err
	})
	if err != nil || evidencePath == "" {
		return model, []undirected.Evidence{nil}, err
	}
	err = read(evidencePath, func(r io.Reader, name string) (err error) {
		sets, err = uai.ReadEvidence(r, name, model)
		return err
	})
	return model, sets, err
}

func describeStatus(s undirected.Status) string {
	switch {
	case s.Exact:
		return fmt.Sprintf("exact, by %v", s.Method)
	case s.Converged:
		return fmt.Sprintf("approximate, by %v: converged at sweep %d", s.Method, s.Iterations)
	}
	return fmt.Sprintf("approximate, by %v: not converged by sweep %d", s.Method, s.Iterations)
}

type mrfFlags struct {
	undirected.Options
	evidence, method string
}

func (f mrfFlags) options(methods string) (opts undirected.Options, err error) {
	opts = f.Options
	opts.Method, err = undirected.ParseMethod(f.method)
	if err != nil || !slices.Contains(strings.Split(methods, ", "), f.method) {
		return opts, usagef("--method is %q; give one of %s", f.method, methods)
	}
	if ok := f.Damping >= 0 && f.Damping < 1; !ok {
		return opts, usagef("--damping is %v; give a number from 0 to below 1", f.Damping)
	}
	if ok := f.MaxIterations >= 0 && f.Tolerance > 0; !ok {
		return opts, usagef("--max-iterations is %d and --tolerance is %v; both must be positive", f.MaxIterations, f.Tolerance)
	}
	if f.Damping == 0 {
		opts.Damping = -1 // the library takes 0 for its default
	}
	return opts, nil
}
