package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/rbm"
)

func (a *app) rbmTrainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train -o MODEL [FILE]",
		Short: "Train an RBM on an IDX or CSV file",
		Example: `  chaintag rbm train -o fashion.rbm train-images-idx3-ubyte.gz
  chaintag rbm train --kind gaussian --hidden 16 -o table.rbm measurements.csv`,
		Args: cobra.MaximumNArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write the model to `FILE`")
	_ = cmd.MarkFlagRequired("output")
	in, spec, opts := a.rbmInputFlags(cmd), rbmSpecFlags(cmd), rbmOptionFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := errors.Join(checkRBMFlags(cmd, spec.Kind), opts.Check()); err != nil {
			return usageError{err}
		}
		// The library takes 0 for its default, and a negative number for none.
		if cmd.Flags().Changed("restart") {
			opts.Restart = cmp.Or(opts.Restart, -1)
		}
		if cmd.Flags().Changed("noise") {
			opts.Noise = cmp.Or(opts.Noise, -1)
		}
		path := orStdin(args)[0]
		if err := checkModelOutput(*output, path); err != nil {
			return err
		}
		bar := newProgress()
		opts.Threads, opts.Progress = a.threads, func(p rbm.Progress) {
			bar.show(float64(p.Done)/float64(p.Total), fmt.Sprintf("epoch %d of %d: free energy %.1f, %+.1f from the chains; %.0f%% of hidden units on",
				p.Done, p.Total, p.FreeEnergy, p.Gap, 100*p.Activity))
		}
		var m *rbm.Model
		err := in.use(path, *spec, func(data *rbm.Matrix, spec rbm.Spec) (err error) {
			m, err = rbm.Train(untilInterrupt(cmd.Context()), spec, data, *opts)
			return err
		})
		bar.clear()
		if m == nil {
			return err
		} else if err != nil {
			notef("interrupted; saving the model so far to %s", *output)
		}
		return m.Save(*output)
	}
	return cmd
}

func rbmSpecFlags(cmd *cobra.Command) *rbm.Spec {
	spec, flags, kinds := new(rbm.Spec), cmd.Flags(), map[string]rbm.Kind{}
	for kind := rbm.Binary; kind <= rbm.WordWindow; kind++ {
		kinds[kind.String()] = kind
	}
	choiceVar(cmd, &spec.Kind, "kind", "the visible units (default binary)", kinds)
	flags.IntVar(&spec.Hidden, "hidden", 256, "use `N` hidden units")
	flags.IntVar(&spec.Trials, "trials", 0, "binomial: values run from 0 to `N`")
	flags.IntVar(&spec.Bags, "bags", 1, "softmax: a row holds `N` documents of equal width")
	flags.IntVar(&spec.Vocabulary, "vocabulary", 0, "word-window: words are numbered below `N`")
	flags.IntVar(&spec.Embedding, "embedding", 64, "word-window: give each word `N` numbers")
	flags.Func("image", "a CSV row is an image of `HEIGHTxWIDTH`, or HEIGHTxWIDTHxCHANNELS", func(s string) error {
		return scanSizes(s, `(\d+)x(\d+)(?:x(\d+))?`, "28x28", &spec.Image.Height, &spec.Image.Width, &spec.Image.Channels)
	})
	flags.Func("filters", "convolutional: add a bank of filters, as in 32:9x9 for `N:HxW`; may be repeated, and the image's own size makes them global", func(s string) error {
		var f rbm.FilterBank
		err := scanSizes(s, `(\d+):(\d+)x(\d+)`, "32:9x9", &f.Count, &f.Height, &f.Width)
		spec.Filters = append(spec.Filters, f)
		return err
	})
	return spec
}

// scanSizes sets each size to the number that a group of the pattern matches.
func scanSizes(s, pattern, example string, sizes ...*int) error {
	match := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(s)
	if match == nil {
		return fmt.Errorf("write it like %s", example)
	}
	for i, size := range sizes {
		*size, _ = strconv.Atoi(match[i+1]) // 0 if absent; the largest int, which is refused, if too long
	}
	return nil
}

// checkRBMFlags refuses flags that the kind would ignore, and asks for those it needs.
func checkRBMFlags(cmd *cobra.Command, kind rbm.Kind) error {
	if kind == rbm.ConvolutionalSpikeSlab && cmd.Flags().Changed("hidden") {
		return errors.New("--kind convolutional takes --filters, not --hidden")
	}
	for _, f := range []struct {
		name   string
		kind   rbm.Kind
		needed bool
	}{
		{"trials", rbm.Binomial, true}, {"bags", rbm.ReplicatedSoftmax, false}, {"filters", rbm.ConvolutionalSpikeSlab, true},
		{"vocabulary", rbm.WordWindow, true}, {"embedding", rbm.WordWindow, false},
	} {
		if given := cmd.Flags().Changed(f.name); given && kind != f.kind {
			return fmt.Errorf("--%s needs --kind %v", f.name, f.kind)
		} else if !given && kind == f.kind && f.needed {
			return fmt.Errorf("--kind %v needs --%s", kind, f.name)
		}
	}
	return nil
}

func rbmOptionFlags(cmd *cobra.Command) *rbm.Options {
	opts, flags := new(rbm.Options), cmd.Flags()
	choiceVar(cmd, &opts.Method, "method", "contrastive divergence, plain or persistent (default: by kind)",
		map[string]rbm.Method{"cd": rbm.Contrastive, "pcd": rbm.Persistent})
	choiceVar(cmd, &opts.Optimiser, "optimiser", "how gradients become steps (default: by kind)",
		map[string]rbm.Optimiser{"sgd": rbm.SGD, "adagrad": rbm.AdaGrad, "rmsprop": rbm.RMSProp})
	flags.IntVar(&opts.Steps, "steps", 1, "take `K` Gibbs steps in an update")
	flags.IntVar(&opts.Restart, "restart", 0, "send each persistent chain back to noise once in `N` updates, or with 0 never (default: 100 for images of real numbers)")
	flags.IntVar(&opts.Epochs, "epochs", 10, "pass over the data `N` times")
	flags.IntVar(&opts.BatchSize, "batch", 64, "learn from `N` rows at a time")
	flags.Float64Var(&opts.LearningRate, "learning-rate", 0, "start at the rate `X` (default: by kind and optimiser)")
	flags.Float64Var(&opts.Momentum, "momentum", 0, "take the part `X` of each step again")
	flags.Float64Var(&opts.WeightDecay, "weight-decay", 0, "penalise weights by `X`·ΣW²/2")
	flags.Float64Var(&opts.Sparsity, "sparsity", 0, "aim for hidden units that are on the part `X` of the time")
	flags.Float64Var(&opts.SparsityCost, "sparsity-cost", 1, "weigh the sparsity target by `X`")
	flags.Float64Var(&opts.Noise, "noise", 0, "add noise of `X` standard deviations to real numbers (default: 0.5 for images)")
	flags.BoolVar(&opts.Uncentred, "no-centring", false, "do not centre the layers")
	flags.BoolVar(&opts.HiddenStates, "hidden-states", false, "update from sampled hidden states, not probabilities")
	flags.BoolVar(&opts.VisibleMeans, "visible-means", false, "move chains to the visible means, not to samples")
	flags.Uint64Var(&opts.Seed, "seed", 0, "seed the random numbers with `N`")
	return opts
}
