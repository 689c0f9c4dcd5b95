package foreign

import (
	"bytes"
	"compress/gzip"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/crf"
)

func read(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../../testdata/foreign/" + name)
	require.NoError(t, err)
	return data
}

// binaryCRFPP returns a model whose trie gives each node 257 cells of its own.
func binaryCRFPP() []byte {
	cells := [][2]int{{}}
	newNode := func() int {
		cells = append(cells, make([][2]int, 257)...)
		return len(cells) - 257
	}
	root := newNode()
	cells[0][0] = root
	for i, key := range []string{"Ua", "U", "B"} {
		node := root
		for _, c := range key {
			cell := node + int(c) + 1
			if cells[cell][1] == 0 {
				child := newNode()
				cells[cell] = [2]int{child, node}
			}
			node = cells[cell][0]
		}
		cells[node] = [2]int{-2*i - 1, node}
	}
	file := appendInts(nil, 100, 0, 0, 0, 8, 1, 8*len(cells))
	for _, list := range []string{"X\x00Y\x00", "U%x[0,0]\x00B\x00\x00"} {
		file = append(appendInts(file, len(list)), list...)
	}
	for _, cell := range cells {
		file = appendInts(file, cell[:]...)
	}
	for _, w := range []float32{1, 0, 0, 2, 0, 3, 0, 0} {
		file = le.AppendUint32(file, math.Float32bits(w))
	}
	return file
}

func samples(t testing.TB) [][]byte {
	return [][]byte{read(t, "journeys.crfsuite"), read(t, "tiny.crfpp.txt"), read(t, "tiny.wapiti"), binaryCRFPP()}
}

func TestBinaryCRFPP(t *testing.T) {
	m, err := Parse(binaryCRFPP())
	require.NoError(t, err)
	require.Equal(t, []string{"X", "Y"}, m.Labels)
	require.Equal(t, []string{"U%x[0,0]", "B"}, m.Templates)
	require.ElementsMatch(t, []Weight{
		{crf.None, 0, 1, 3},
		{slices.Index(m.Attributes, "Ua"), crf.None, 0, 1},
		{slices.Index(m.Attributes, "U"), crf.None, 1, 2},
	}, m.Weights)
}

func TestRepeatedBLinesCountTwice(t *testing.T) {
	m, err := Parse(bytes.Replace(read(t, "tiny.crfpp.txt"), []byte("\nB\n"), []byte("\nB\nB\n"), 1))
	require.NoError(t, err)
	require.Equal(t, []Weight{{crf.None, 0, 0, -1}, {crf.None, 0, 1, 1.5}, {crf.None, 1, 0, 0.5}}, m.Weights[:3])
}

func TestCRFsuiteRoundTripIsByteForByte(t *testing.T) {
	file := read(t, "journeys.crfsuite")
	m, err := Parse(file)
	require.NoError(t, err)
	again, err := m.MarshalCRFsuite()
	require.NoError(t, err)
	require.Equal(t, file, again)
}

func TestHash(t *testing.T) {
	for key, want := range map[string]uint32{"O": 0xC87780E6, "B-PER": 0xBCB36567, "w[0]=boats!": 0xB9BD681F, "w[-1]|w[0]=old|boats": 0xD22D4F90} {
		require.Equal(t, want, hashLittle([]byte(key+"\x00")), key)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, file := range samples(t) {
		for n := range file {
			_, err := Parse(file[:n])
			require.Error(t, err, "%d bytes of %.10q", n, file)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range []struct{ file, old, changed, want string }{
		{"tiny.wapiti", "#mdl#2", "#mdl#1", "this Wapiti model is not a CRF"},
		{"tiny.wapiti", "3/0/0", "3/0/1", "--me"},
		{"tiny.wapiti", "17=", "20=", "line 22: the index 20 is out"},
		{"tiny.wapiti", "0x1p+1", "nan", "a weight is NaN"},
		{"tiny.wapiti", "1:O,", "5:B-PER,", "listed twice"},
		{"tiny.wapiti", "#qrk#5", "#qrk#2000000000", "damaged"},
		{"tiny.crfpp.txt", "version: 100", "version: 101", "has version 101"},
		{"tiny.crfpp.txt", "10 B2", "11 B2", `weights of "B2:left" are missing`},
		{"tiny.crfpp.txt", "6 U0:left\n", "", "2 weights belong to no feature"},
		{"tiny.crfpp.txt", "0.75", "0,75", "line 23"},
		{"journeys.crfsuite", "FEAT", "FEET", "FEAT chunk is missing"},
	} {
		_, err := Parse([]byte(strings.Replace(string(read(t, c.file)), c.old, c.changed, 1)))
		require.ErrorContains(t, err, c.want)
	}
}

func TestTextModelFromWindows(t *testing.T) {
	file := read(t, "tiny.crfpp.txt")
	want, _ := Parse(file)
	got, err := Parse(bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")))
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestExpand(t *testing.T) {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte("model"))
	require.NoError(t, w.Close())
	data, err := Expand(zipped.Bytes())
	require.NoError(t, err)
	require.Equal(t, "model", string(data))
	_, err = Expand(zipped.Bytes()[:zipped.Len()-1])
	require.ErrorContains(t, err, "damaged")
}

func FuzzParse(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse(data)
		if err != nil {
			return
		}
		for _, w := range m.Weights {
			require.True(t, w.Attribute < len(m.Attributes) && w.Previous < len(m.Labels) && 0 <= w.Label && w.Label < len(m.Labels))
		}
		if file, err := m.MarshalCRFsuite(); err == nil {
			again, err := Parse(file)
			require.NoError(t, err)
			require.Equal(t, m.Weights, again.Weights)
		}
	})
}
