package rbm

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSavedModelIsTheSame(t *testing.T) {
	forEachKind(t, func(t *testing.T, spec Spec) {
		data, path := twoClusters(spec, 50), filepath.Join(t.TempDir(), "m.rbm")
		m := must(Train(t.Context(), spec, data, Options{Epochs: 2}))
		require.NoError(t, m.Save(path))
		loaded := must(Load(path))
		require.Equal(t, m.Spec(), loaded.Spec())
		require.Equal(t, m.Parameters(), loaded.Parameters())
		opts := ScoreOptions{Inference: Annealed, Runs: 3, Temperatures: 3}
		require.Equal(t, must(m.Score(t.Context(), data, opts)), must(loaded.Score(t.Context(), data, opts)))

		stored := must(m.MarshalBinary())
		for n := range stored {
			_, err := Parse(stored[:n])
			require.Error(t, err)
		}
	})
}

func TestStoredFilesLoad(t *testing.T) {
	for file, names := range map[string][]string{"v1.rbm": nil, "v2.rbm": {"height", "width"}} {
		m := must(Load(filepath.Join("testdata", file)))
		require.Equal(t, workedSpikeSlab(), m.Parameters())
		require.InDelta(t, 3.644536, logZ(t, m, 0), tolerance)
		require.Equal(t, names, m.names)
	}
}

func TestColumnsMustKeepTheirOrder(t *testing.T) {
	table := func(header string) *Matrix {
		return must(readString(header+"\n7,1,0,1\n8,0,0,1\n", ReadOptions{SkipColumns: 1}))
	}
	trained := must(Train(t.Context(), Spec{Hidden: 2}, table("id,red,green,blue"), Options{Epochs: 1}))
	m := must(Parse(must(trained.MarshalBinary())))
	want := must(m.Transform(t.Context(), table("id,red,green,blue"), TransformOptions{}))
	for _, header := range []string{"", "red,green,blue", "n,rot,green,blau"} {
		require.Equal(t, want, must(m.Transform(t.Context(), table(header), TransformOptions{})), header)
	}
	_, err := m.Transform(t.Context(), table("id,red,blue,green"), TransformOptions{})
	require.ErrorContains(t, err, `"blue" is number 2, but was number 3 in training`)
	_, err = m.Score(t.Context(), table("green,red,blue"), ScoreOptions{})
	require.ErrorContains(t, err, `"green" is number 1`)
	_, err = m.Sample(t.Context(), 2, SampleOptions{Start: table("green,red,blue")})
	require.ErrorContains(t, err, `"green" is number 1`)
}

func FuzzParse(f *testing.F) {
	for _, spec := range tiny {
		stored := must(randomModel(spec, 0).MarshalBinary())
		f.Add(stored[:len(stored)-4])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		// A right checksum lets the fuzzer reach the payload.
		m, err := Parse(binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli))))
		if err != nil {
			return
		}
		require.Equal(t, m.Parameters(), must(Parse(must(m.MarshalBinary()))).Parameters())
		rows := must(m.Sample(t.Context(), 2, SampleOptions{Steps: 2}))
		_, _ = m.Score(t.Context(), rows, ScoreOptions{Inference: Annealed, Runs: 2, Temperatures: 2}) // may fail, but not panic
		_, _ = m.DrawFilters()
	})
}

const idxImages = "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02\x00\x7f\x80\xff"

func readString(text string, opts ReadOptions) (*Matrix, error) {
	return ReadMatrix(strings.NewReader(text), "f", opts)
}

func TestReadIDX(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(idxImages)))
	require.NoError(t, w.Close())
	for _, text := range []string{idxImages, zipped.String()} {
		require.Equal(t, &Matrix{vector(0, 127, 128, 255), 2, Image{1, 2, 1}, nil}, must(readString(text, ReadOptions{})))
	}
	for code, number := range map[string]string{"\x09": "\xfe", "\x0b": "\xff\xfe", "\x0c": "\xff\xff\xff\xfe", "\x0d": "\xc0\x00\x00\x00", "\x0e": "\xc0\x00\x00\x00\x00\x00\x00\x00"} {
		require.Equal(t, vector(-2), must(readString("\x00\x00"+code+"\x02\x00\x00\x00\x01\x00\x00\x00\x01"+number, ReadOptions{})).Values)
	}
}

var csvVariants = []string{
	"1,0.5\n-2,3e1\n", "\ufeffa,b\r\n1,0.5\r\n\r\n-2,30\r\n", "1\t0.5\t\n-2\t30\t\n", "  1   0.5\n -2  30", "# note\n1, 0.5\n-2, 30\n,\n",
	"sep=;\nlength, cm;mass\n1;0,5\n-2;30\n", "\"a, b\",\"c\"\n\"1\",\"0.5\"\n\"-2\",\"30\"\n",
}

func TestReadCSV(t *testing.T) {
	want := &Matrix{Values: vector(1, 0.5, -2, 30), Columns: 2}
	for _, text := range csvVariants {
		got := must(readString(text, ReadOptions{}))
		got.Names = nil
		require.Equal(t, want, got, "%q", text)
	}
	want.Names = []string{"0", "1"}
	require.Equal(t, want, must(readString(",0,1\nx,1,0.5\ny,-2,30\n", ReadOptions{Header: true, SkipColumns: 1})))
}

func TestReadMatrixSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "f: the data has no rows",
		"a,b\n":             "f: the data has no rows",
		"1,2\n\n3\n":        "f:3: got 1 numbers, want 2 as on line 1",
		"1,2\n3,NaN\n":      `f:2: column 2 is "NaN"`,
		"1,2\n#N/A,2\n":     `f:2: column 1 is "#N/A"`,
		"a,b,c\n1,2,\n":     "f:2: got 2 numbers under 3 names",
		"1,,2\n":            `f:1: column 2 is ""`,
		"1,x\n1,2\n":        `f:1: column 2 is "x"`,
		"0,5\t1,5\n":        `f:1: column 1 is "0,5"`,
		"\"1,2\n":           `f:1: column 1 is "\"1"`,
		",a,b\n0,1,2\n":     "ReadOptions.SkipColumns 1",
		"0,1,2,3,4,5\n":     "ReadOptions.Header",
		idxImages[:18]:      "cut short",
		idxImages[:6]:       "cut short",
		idxImages + "x":     "goes on after its 2 rows",
		"\x00\x00\x08\x01x": "if it holds labels",
		"\x00\x00\x08\x02\xff\xff\xff\xff\xff\xff\xff\xff": "over 536870912 numbers",
	} {
		_, err := readString(text, ReadOptions{})
		require.ErrorContains(t, err, want, "%q", text)
	}
}

func FuzzReadMatrix(f *testing.F) {
	for _, text := range append(csvVariants, idxImages) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := readString(text, ReadOptions{})
		if err != nil || (Spec{Kind: Gaussian}).check(m.Values, false) != nil {
			return
		}
		out := bytes.NewBufferString(strings.Repeat("name,", m.Columns) + "\n")
		require.NoError(t, m.WriteCSV(out))
		require.Equal(t, m.Values, must(readString(out.String(), ReadOptions{})).Values)
	})
}

func TestQuantise(t *testing.T) {
	image := Image{1, 2, 1}
	for _, c := range []struct {
		spec       Spec
		from, want []float32
	}{
		{Spec{Image: image}, vector(0, 127, 128, 255), vector(0, 0, 1, 1)},
		{Spec{Image: image, Kind: Binomial, Trials: 4}, vector(0, 60, 128, 255), vector(0, 1, 2, 4)},
		{Spec{Image: image}, vector(0, 1), vector(0, 1)},
		{Spec{Image: image, Kind: Gaussian}, vector(0, 200), vector(0, 200)},
		{Spec{}, vector(0, 200), vector(0, 200)},
	} {
		m := &Matrix{Values: slices.Clone(c.from), Columns: 2}
		require.Equal(t, !slices.Equal(c.from, c.want), m.Quantise(c.spec))
		require.Equal(t, c.want, m.Values)
	}
}

func TestPictures(t *testing.T) {
	grey := func(level uint8) color.Color { return color.RGBA{level, level, level, 255} }
	filters := must(workedModel(Spec{Image: Image{1, 3, 1}}).DrawFilters())
	for x, want := range map[int]uint8{10: 255, 30: 191, 50: 0, 65: 64, 85: 255} { // each weight is 18 pixels wide
		require.Equal(t, grey(want), filters.At(x, 10), "x = %d", x)
	}
	rows := must((&Matrix{vector(9, 5, 5, 5, 5, 9), 6, Image{2, 1, 3}, nil}).Draw())
	require.Equal(t, color.RGBA{255, 0, 0, 255}, rows.At(10, 10))
	require.Equal(t, color.RGBA{0, 0, 255, 255}, rows.At(10, 40))
	_, err := workedModel(Spec{}).DrawFilters()
	require.ErrorIs(t, err, errNoImage)
}
