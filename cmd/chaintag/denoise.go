package main

import (
	"image"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/undirected/denoise"
)

func denoiseCommand(a *app) *cobra.Command {
	var output string
	var opts denoise.Options
	cmd := &cobra.Command{
		Use:   "denoise [-o CLEAN.png] [NOISY.png]",
		Short: "Remove the specks from a black-and-white PNG",
		Long: `Remove the specks from a black-and-white PNG.

The result is the most probable image under an Ising model, found exactly by a
minimum cut. Grey and colour pixels are first rounded to black or white.`,
		Example: "  chaintag denoise -o clean.png scan.png",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usagef("got %d files; give one image, and name the output with -o", len(args))
			}
			input := orStdin(args)[0]
			if ok := opts.Eta > 0 && opts.Beta > 0; !ok {
				return usagef("--eta is %v and --beta is %v; both must be positive", opts.Eta, opts.Beta)
			}
			if output == "-" && isTerminal(os.Stdout) {
				return usagef("a PNG cannot be shown on a terminal; name a file with -o")
			}
			return a.writeOutput(output, []string{input}, func(w io.Writer) error {
				return withInput(input, func(r io.Reader, name string) error {
					noisy, err := denoise.ReadPNG(r, name)
					if err != nil {
						return err
					}
					return writePNG(w, func() (image.Image, error) { return denoise.Image(cmd.Context(), noisy, opts) })
				})
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "-", "write the clean image to `FILE`")
	cmd.Flags().Float64Var(&opts.Eta, "eta", 1, "trust each noisy pixel by `X`")
	cmd.Flags().Float64Var(&opts.Beta, "beta", 0.8, "pull neighbours together by `X`: more removes larger specks, less keeps thin lines")
	return cmd
}
