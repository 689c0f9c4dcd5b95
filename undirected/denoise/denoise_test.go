package denoise_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/denoise"
)

func Example() {
	speck := &image.Gray{Rect: image.Rect(0, 0, 3, 3), Stride: 3, Pix: []byte{0, 0, 0, 0, 255, 0, 0, 0, 0}}
	clean, err := denoise.Image(context.Background(), speck, denoise.Options{Eta: 1, Beta: 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", clean.Pix) // 1 is black
	// Output: [1 1 1 1 1 1 1 1 1]
}

func TestImageHasTheLowestEnergy(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		width, height := 1+rng.IntN(8), 1+rng.IntN(12)
		eta, beta := 0.5+rng.Float64(), 0.1+rng.Float64()
		noisy := image.NewGray(image.Rect(-3, 5, width-3, height+5))
		var m undirected.Model
		for i := range noisy.Pix {
			black := float64(2*rng.IntN(2) - 1)
			noisy.Pix[i] = byte(127.5 - 30*black)
			v := m.AddVariable("", 2)
			m.AddEnergy([]float64{eta * black, -eta * black}, v)
			if i%width > 0 {
				m.AddEnergy([]float64{-beta, beta, beta, -beta}, v, v-1)
			}
			if i >= width {
				m.AddEnergy([]float64{-beta, beta, beta, -beta}, v, v-undirected.Var(width))
			}
		}
		want, err := m.MostProbable(t.Context(), nil, undirected.Options{Method: undirected.JunctionTree})
		require.NoError(t, err)
		clean, err := denoise.Image(t.Context(), noisy, denoise.Options{Eta: eta, Beta: beta})
		require.NoError(t, err)
		require.Equal(t, noisy.Rect, clean.Rect)
		var states []int
		for _, pixel := range clean.Pix {
			states = append(states, int(pixel))
		}
		got, err := m.LogScore(states)
		require.NoError(t, err)
		require.InDelta(t, want.LogScore, got, 1e-9, "seed %d", seed)
	}
}

func TestColoursAreLaidOnWhite(t *testing.T) {
	for c, black := range map[color.NRGBA]byte{{}: 0, {A: 100}: 0, {A: 200}: 1, {B: 255, A: 255}: 1, {R: 255, G: 255, A: 255}: 0} {
		dot := image.NewNRGBA(image.Rect(0, 0, 1, 1))
		dot.Set(0, 0, c)
		clean, err := denoise.Image(t.Context(), dot, denoise.Options{})
		require.NoError(t, err)
		require.Equal(t, []byte{black}, clean.Pix, "%v", c)
	}
}

func TestWrongInputs(t *testing.T) {
	_, err := denoise.Image(t.Context(), image.Black, denoise.Options{})
	require.ErrorContains(t, err, "over the limit")
	for _, opts := range []denoise.Options{{Eta: -1}, {Beta: math.NaN()}, {Beta: math.Inf(1)}} {
		_, err = denoise.Image(t.Context(), image.Rect(0, 0, 1, 1), opts)
		require.ErrorContains(t, err, "must be positive and finite")
	}
}

// claiming returns a PNG of 4×4 pixels whose header says side×side.
func claiming(t testing.TB, side uint32) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 4))))
	data := file.Bytes()
	binary.BigEndian.PutUint32(data[16:], side)
	binary.BigEndian.PutUint32(data[20:], side)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestReadPNGDistrustsTheHeader(t *testing.T) {
	_, err := denoise.ReadPNG(bytes.NewReader(claiming(t, 4)), "a.png")
	require.NoError(t, err)
	for message, data := range map[string][]byte{
		"a.png: the image has 100000×100000 pixels":     claiming(t, 100_000),
		"a.png: not a whole PNG image (unexpected EOF)": claiming(t, 6000),
		"a.png: not a whole PNG image":                  claiming(t, 4)[:50],
		"not a PNG file":                                []byte("GIF89a and so on"),
	} {
		_, err := denoise.ReadPNG(bytes.NewReader(data), "a.png")
		require.ErrorContains(t, err, message)
	}
}

func FuzzReadPNG(f *testing.F) {
	f.Add(claiming(f, 4))
	f.Add(claiming(f, 6000))
	f.Fuzz(func(t *testing.T, data []byte) {
		if noisy, err := denoise.ReadPNG(bytes.NewReader(data), "a.png"); err == nil {
			clean, err := denoise.Image(t.Context(), noisy, denoise.Options{})
			require.NoError(t, err)
			require.Equal(t, noisy.Bounds(), clean.Rect)
		}
	})
}
