package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/rbm"
)

func rbmCommand(a *app) *cobra.Command {
	return group("rbm", "Train, score and sample restricted Boltzmann machines",
		a.rbmTrainCommand(), a.rbmScoreCommand(), a.rbmSampleCommand(), a.rbmTransformCommand(), a.rbmFiltersCommand())
}

// rbmInput is how the rbm commands read a file of rows.
type rbmInput struct {
	app     *app
	options rbm.ReadOptions
	rows    int
}

func (a *app) rbmInputFlags(cmd *cobra.Command) *rbmInput {
	in := &rbmInput{app: a}
	cmd.Flags().BoolVar(&in.options.Header, "header", false, "the first CSV row holds names, though they look like numbers")
	cmd.Flags().IntVar(&in.options.SkipColumns, "skip-columns", 0, "leave out the first `N` CSV columns")
	cmd.Flags().IntVar(&in.rows, "rows", 0, "use only the first `N` rows")
	return in
}

// use reads a file for a model of the given spec, and names the file in any
// error from do. A spec with no image takes the file's.
func (in *rbmInput) use(path string, spec rbm.Spec, do func(*rbm.Matrix, rbm.Spec) error) error {
	if in.rows < 0 || in.options.SkipColumns < 0 {
		return usagef("--rows and --skip-columns cannot be negative")
	}
	in.options.Encoding = in.app.encoding
	return withInput(path, func(r io.Reader, name string) error {
		data, err := rbm.ReadMatrix(r, name, in.options)
		if err != nil {
			return err
		}
		if spec.Image == (rbm.Image{}) {
			spec.Image = data.Image
		}
		if data.Quantise(spec) {
			notef("%s: rounding grey levels of 0 to 255 to the range 0 to %d", name, max(1, spec.Trials))
		}
		if 0 < in.rows && in.rows < data.Len() {
			data.Values = data.Values[:in.rows*data.Columns]
		}
		if err := do(data, spec); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

// withRBM adds -m to cmd, and makes it run with that model. The argument, if
// any, is a file of rows.
func withRBM(cmd *cobra.Command, run func(m *rbm.Model, modelPath, dataPath string) error) *cobra.Command {
	path := cmd.Flags().StringP("model", "m", "", "read the RBM from `FILE`")
	_ = cmd.MarkFlagRequired("model")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		m, err := rbm.Load(*path)
		if err != nil {
			return err
		}
		return run(m, *path, orStdin(args)[0])
	}
	return cmd
}

func (a *app) rbmScoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "score -m MODEL [FILE]",
		Short:   "Report log-likelihood, pseudo-likelihood and reconstruction error",
		Example: "  chaintag rbm score -m fashion.rbm t10k-images-idx3-ubyte.gz",
		Args:    cobra.MaximumNArgs(1),
	}
	var opts rbm.ScoreOptions
	in, flags := a.rbmInputFlags(cmd), cmd.Flags()
	choiceVar(cmd, &opts.Inference, "inference", "how to find Z (default: exact if that is quick)",
		map[string]rbm.Inference{"exact": rbm.Exact, "annealed": rbm.Annealed})
	flags.IntVar(&opts.Runs, "runs", 100, "anneal `N` chains")
	flags.IntVar(&opts.Temperatures, "temperatures", 10_000, "anneal through `N` temperatures")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed the random numbers with `N`")
	asJSON := flags.Bool("json", false, "print JSON")
	return withRBM(cmd, func(m *rbm.Model, _, path string) error {
		if opts.Runs < 1 || opts.Temperatures < 1 {
			return usagef("--runs and --temperatures must be 1 or more")
		}
		return in.use(path, m.Spec(), func(data *rbm.Matrix, _ rbm.Spec) error {
			bar := newProgress()
			opts.Threads, opts.Progress = a.threads, func(p rbm.Progress) {
				bar.show(float64(p.Done)/float64(p.Total), fmt.Sprintf("temperature %d of %d", p.Done, p.Total))
			}
			score, err := m.Score(cmd.Context(), data, opts)
			bar.clear()
			if err != nil {
				return err
			}
			if p := score.Partition; !p.Exact && p.EffectiveRuns < float64(opts.Runs)/10 {
				notef("warning: few runs carry the estimate, so the log-likelihood may be too high; raise --temperatures")
			}
			if *asJSON {
				return json.NewEncoder(a.out).Encode(score)
			}
			printRBMScore(a.out, score)
			return nil
		})
	})
}

func printRBMScore(w io.Writer, s rbm.Score) {
	line := func(name, format string, args ...any) {
		fmt.Fprintf(w, "%-22s%s\n", name, fmt.Sprintf(format, args...))
	}
	line("log-likelihood", "%.2f", s.LogLikelihood)
	line("independent units", "%.2f", s.Independent)
	if s.Perplexity > 0 {
		line("perplexity", "%.2f", s.Perplexity)
	}
	line("pseudo-likelihood", "%.2f", s.PseudoLikelihood)
	line("reconstruction error", "%.3f", s.ReconstructionError)
	if p := s.Partition; p.Exact {
		line("log Z", "%.2f (exact)", p.LogZ)
	} else {
		line("log Z", "%.2f ± %.2f (annealed; spread %.2f, %.1f effective runs)", p.LogZ, p.StandardError, p.Spread, p.EffectiveRuns)
	}
}

func (a *app) rbmSampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sample -m MODEL [-o FILE]",
		Short:   "Draw rows from a model, as CSV or as a picture",
		Example: "  chaintag rbm sample -m fashion.rbm --means -o samples.png",
		Args:    cobra.NoArgs,
	}
	var opts rbm.SampleOptions
	in, flags := a.rbmInputFlags(cmd), cmd.Flags()
	output := flags.StringP("output", "o", "", "write to `FILE`: a picture if it ends in .png, else CSV (default: standard output)")
	count := flags.IntP("count", "n", 64, "draw `N` rows")
	start := flags.String("start", "", "start the chains at the rows of `FILE`, not at noise")
	flags.IntVar(&opts.Steps, "steps", 1000, "take `N` Gibbs steps")
	flags.IntVar(&opts.Length, "length", 100, "give each document `N` words")
	flags.BoolVar(&opts.Means, "means", false, "end at the visible means, which make clearer pictures")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed the random numbers with `N`")
	return withRBM(cmd, func(m *rbm.Model, modelPath, _ string) error {
		if min(*count, opts.Steps, opts.Length) < 1 {
			return usagef("--count, --steps and --length must be 1 or more")
		}
		opts.Threads = a.threads
		return a.writeMatrix(*output, []string{modelPath, *start}, func() (samples *rbm.Matrix, err error) {
			if *start == "" {
				return m.Sample(cmd.Context(), *count, opts)
			}
			err = in.use(*start, m.Spec(), func(data *rbm.Matrix, _ rbm.Spec) (err error) {
				opts.Start = data
				samples, err = m.Sample(cmd.Context(), *count, opts)
				return err
			})
			return samples, err
		})
	})
}

func (a *app) rbmTransformCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "transform -m MODEL [-o FILE] [FILE]",
		Short:   "Print each row's hidden probabilities as CSV",
		Example: "  chaintag rbm transform -m fashion.rbm t10k-images-idx3-ubyte.gz > features.csv",
		Args:    cobra.MaximumNArgs(1),
	}
	in := a.rbmInputFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE` (default: standard output)")
	inputs := cmd.Flags().Bool("inputs", false, "print log-odds, not probabilities")
	return withRBM(cmd, func(m *rbm.Model, modelPath, path string) error {
		return a.writeMatrix(*output, []string{modelPath, path}, func() (hidden *rbm.Matrix, err error) {
			err = in.use(path, m.Spec(), func(data *rbm.Matrix, _ rbm.Spec) (err error) {
				hidden, err = m.Transform(cmd.Context(), data, rbm.TransformOptions{Inputs: *inputs, Threads: a.threads})
				return err
			})
			return hidden, err
		})
	})
}

func (a *app) rbmFiltersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "filters -m MODEL -o FILE.png",
		Short:   "Draw each hidden unit's weights",
		Example: "  chaintag rbm filters -m fashion.rbm -o filters.png",
		Args:    cobra.NoArgs,
	}
	output := cmd.Flags().StringP("output", "o", "", "write the picture to `FILE`")
	_ = cmd.MarkFlagRequired("output")
	return withRBM(cmd, func(m *rbm.Model, modelPath, _ string) error {
		return a.writeOutput(*output, []string{modelPath}, func(w io.Writer) error { return writePNG(w, m.DrawFilters) })
	})
}

// writeMatrix writes what compute returns, as a picture or as CSV.
func (a *app) writeMatrix(path string, inputs []string, compute func() (*rbm.Matrix, error)) error {
	return a.writeOutput(path, inputs, func(w io.Writer) error {
		m, err := compute()
		switch {
		case err != nil:
			return err
		case strings.EqualFold(filepath.Ext(path), ".png"):
			return writePNG(w, m.Draw)
		}
		return m.WriteCSV(w)
	})
}

func writePNG(w io.Writer, draw func() (image.Image, error)) error {
	picture, err := draw()
	if err != nil {
		return err
	}
	return png.Encode(w, picture)
}
