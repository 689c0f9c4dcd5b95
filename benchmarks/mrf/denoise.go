package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os/exec"
	"strings"
)

// denoiseTable cleans ever larger pictures of the same kind, with a tenth and
// with three tenths of the pixels flipped.
func denoiseTable([]instance) error {
	header("Denoising", "Image", "Flipped", "Time", "For each pixel", "Peak memory", "Wrong after")
	for _, noise := range []float64{0.1, 0.3} {
		for _, side := range []int{250, 500, 1000, 2000} {
			var noisy bytes.Buffer
			if err := png.Encode(&noisy, noisyImage(side, noise)); err != nil {
				return err
			}
			cmd := exec.Command(*chaintag, "denoise")
			cmd.Stdin = &noisy
			r, err := measure(cmd)
			if err != nil {
				return err
			}
			clean, err := png.Decode(strings.NewReader(r.output))
			if err != nil {
				return err
			}
			pixels := float64(side * side)
			row(fmt.Sprintf("%d×%d", side, side), fmt.Sprintf("%.0f%%", 100*noise), seconds(r.seconds),
				fmt.Sprintf("%.0f ns", 1e9*r.seconds/pixels), r.memory, fmt.Sprintf("%.2f%%", 100*countWrong(clean, side)/pixels))
		}
	}
	return nil
}

// isBlack draws the clean image: a pattern of curved bands and blobs, some 30 pixels across.
func isBlack(x, y int) bool {
	u, v := float64(x)/12, float64(y)/12
	return math.Sin(u+2*math.Sin(v/3))+math.Sin(0.8*v+math.Cos(u/2)) > 0.3
}

func noisyImage(side int, noise float64) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.White, color.Black})
	rng := rand.New(rand.NewPCG(1, 0))
	for i := range img.Pix {
		if isBlack(i%side, i/side) != (rng.Float64() < noise) {
			img.Pix[i] = 1
		}
	}
	return img
}

func countWrong(clean image.Image, side int) (count float64) {
	for i := range side * side {
		if r, _, _, _ := clean.At(i%side, i/side).RGBA(); (r == 0) != isBlack(i%side, i/side) {
			count++
		}
	}
	return count
}
