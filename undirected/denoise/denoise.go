// Package denoise cleans black-and-white images with an Ising model.
//
// Given noisy pixels x in {−1, +1}, it finds the clean pixels y of lowest energy
//
//	E(y) = −η Σ xᵢyᵢ − β Σ yᵢyⱼ
//
// where the second sum is over pixels side by side or one above the other. The
// answer is exact: it is a minimum cut.
package denoise

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/chaintag/chaintag/undirected/internal/mincut"
)

// maxPixels is the size of the largest image: more than an A4 page at 600 dpi.
// A pixel takes about 130 bytes.
const maxPixels = 40_000_000

// Options set the energy. Only the ratio of the two matters: the higher β/η,
// the larger the specks that go, and the more thin lines go with them.
type Options struct {
	Eta  float64 // η, the trust in a noisy pixel; 0 means 1
	Beta float64 // β, the pull between neighbours; 0 means 0.8
}

// Image returns the most probable clean image, in black and white. A pixel of
// noisy counts as black if, laid on white, it is darker than mid-grey.
func Image(ctx context.Context, noisy image.Image, opts Options) (*image.Paletted, error) {
	eta, beta := cmp.Or(opts.Eta, 1), cmp.Or(opts.Beta, 0.8)
	if !inRange(eta) || !inRange(beta) {
		return nil, fmt.Errorf("eta is %v and beta is %v; both must be positive and finite", eta, beta)
	}
	bounds := noisy.Bounds()
	width, height := bounds.Dx(), bounds.Dy()
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	// A pixel that differs from its noisy self costs 2η, and from a neighbour 2β.
	network := mincut.New(width*height, 2*width*height)
	for i := range width * height {
		x, y := i%width, i/width
		if isBlack(noisy.At(bounds.Min.X+x, bounds.Min.Y+y)) {
			network.Prefer(i, eta)
		} else {
			network.Prefer(i, -eta)
		}
		if x > 0 {
			network.Join(i, i-1, beta, beta)
		}
		if y > 0 {
			network.Join(i, i-width, beta, beta)
		}
	}
	if err := network.Solve(ctx); err != nil {
		return nil, err
	}
	clean := image.NewPaletted(bounds, color.Palette{color.White, color.Black})
	for i := range clean.Pix {
		if network.Label(i) {
			clean.Pix[i] = 1
		}
	}
	return clean, nil
}

func inRange(x float64) bool { return x > 0 && x <= 1e100 }

func checkSize(width, height int) error {
	if float64(width)*float64(height) > maxPixels {
		return fmt.Errorf("the image has %d×%d pixels, over the limit of %d; cut it into parts", width, height, maxPixels)
	}
	return nil
}

func isBlack(c color.Color) bool {
	_, _, _, alpha := c.RGBA()
	grey, _, _, _ := color.Gray16Model.Convert(c).RGBA() // already multiplied by alpha
	return grey+(0xffff-alpha) < 0x8000
}
