package container

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var sample = Format{Kind: "TEST", Name: "sample", Version: 2}

func TestRoundTrip(t *testing.T) {
	w := sample.NewWriter()
	w.Int(300)
	w.Bool(true)
	w.Float64(-0.1)
	w.Texts([]string{"", "Zoë"})
	w.Uint16s([]uint16{1, 65535})
	w.Float32s([]float32{0.5, -2})

	r, err := sample.NewReader(w.Finish())
	require.NoError(t, err)
	require.Equal(t, 300, r.Int())
	require.True(t, r.Bool())
	require.Equal(t, -0.1, r.Float64())
	require.Equal(t, []string{"", "Zoë"}, r.Texts())
	require.Equal(t, []uint16{1, 65535}, r.Uint16s())
	require.Equal(t, []float32{0.5, -2}, r.Float32s())
	require.NoError(t, r.Close())
}

func TestEveryCutAndChangeIsRefused(t *testing.T) {
	w := sample.NewWriter()
	w.Text("payload")
	file := w.Finish()
	for i := range file {
		_, err := sample.NewReader(file[:i])
		require.Error(t, err, "cut at %d", i)
		changed := slices.Clone(file)
		changed[i] ^= 1
		_, err = sample.NewReader(changed)
		require.Error(t, err, "changed at %d", i)
	}
}

func TestNewerAndOtherFilesAreNamed(t *testing.T) {
	_, err := sample.NewReader(Format{Kind: "TEST", Version: 3}.NewWriter().Finish())
	require.ErrorContains(t, err, "upgrade chaintag")
	_, err = sample.NewReader(Format{Kind: "ELSE", Version: 1}.NewWriter().Finish())
	require.ErrorContains(t, err, `kind "ELSE", not a sample`)
}

func TestPayloadIsNotTrusted(t *testing.T) {
	for want, write := range map[string]func(*Writer){
		"runs past its end": func(w *Writer) { w.Int(math.MaxInt32) },
		"not finite":        func(w *Writer) { w.Float32s([]float32{float32(math.NaN())}) },
		"too many":          func(w *Writer) { w.Float32s(nil); w.Int(1) },
	} {
		w := sample.NewWriter()
		write(w)
		r, err := sample.NewReader(w.Finish())
		require.NoError(t, err)
		r.Float32s()
		require.ErrorContains(t, r.Close(), want)
	}
}
