package features

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func smallWordTable(t testing.TB) *WordTable {
	table, err := NewWordTable(WordEntries{
		Words:   []string{"cat", "dog", "cafe\u0301", "1990s", "n’t"},
		Classes: [][]int{{0, 0, 0, 1, 1}, {0, 0, 1, 2, 3}},
		Vectors: []float32{1, 0, 3, 4, 0, 2, -1, 0, 0, 0},
		Fold:    true,
	})
	require.NoError(t, err)
	return table
}

func storedWordTable(t testing.TB, table *WordTable) []byte {
	data, err := table.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestWordTableFindsFoldedWords(t *testing.T) {
	table := smallWordTable(t)
	for word, row := range map[string]int{"cat": 0, "Cat": -1, "café": 2, "2020s": 3, "n't": 4, "n’t": 4, "": -1, strings.Repeat("7", 300): -1} {
		require.Equal(t, row, table.Find(word), word)
		require.Zero(t, testing.AllocsPerRun(3, func() { table.Find(word) }))
	}
	require.Equal(t, []int{2, 4}, table.Granularities())
	require.Equal(t, 2, table.Class(3, 1))
	require.Equal(t, []float32{3, 4}, table.Vector(1))
}

func manyWords(t testing.TB, n int) *WordTable {
	e := WordEntries{Classes: slices.Repeat([][]int{make([]int, n)}, 4)}
	for i := range n {
		e.Words = append(e.Words, fmt.Sprint("w", i*7))
	}
	table, err := NewWordTable(e)
	require.NoError(t, err)
	return table
}

func TestWordTableIndexAtEverySize(t *testing.T) {
	for _, n := range []int{1, 2, 3, 4, 5, 10, 11, 21, 22, 5000} {
		table := manyWords(t, n)
		for i := range n {
			require.Equal(t, i, table.Find(fmt.Sprint("w", i*7)))
			require.Equal(t, -1, table.Find(fmt.Sprint("w", i*7+1)))
		}
	}
}

func TestWordTableSimilar(t *testing.T) {
	table := smallWordTable(t)
	require.Equal(t, []SimilarWord{{"dog", 0.6}, {"café", 0}, {"n't", 0}, {"0000s", -1}}, table.Similar("cat", 9))
	require.Equal(t, []SimilarWord{{"dog", 0.8}}, table.Similar("cafe\u0301", 1))
	require.Equal(t, []SimilarWord{{"dog", 1}, {"café", 0.5}}, table.WithoutVectors().Similar("cat", 9))
	require.Nil(t, table.Similar("cow", 9))
}

func TestNewWordTableRefusesBadEntries(t *testing.T) {
	two := []string{"a", "b"}
	for want, e := range map[string]WordEntries{
		"got 0 words":         {},
		"listed twice":        {Words: []string{"1", "2"}, Fold: true},
		"empty":               {Words: []string{""}},
		"longer than 255":     {Words: []string{strings.Repeat("a", 256)}},
		"each of the 2 words": {Words: two, Classes: [][]int{{0}}},
		"from 0 to 65535":     {Words: two, Classes: [][]int{{0, 65536}}},
		"coarsest first":      {Words: two, Classes: [][]int{{0, 1}, {0, 0}}},
		"one vector for each": {Words: two, Vectors: []float32{1, 2, 3}},
		"NaN or infinity":     {Words: two, Vectors: []float32{1, float32(math.NaN())}},
	} {
		_, err := NewWordTable(e)
		require.ErrorContains(t, err, want)
	}
}

func TestWordTableSurvivesSaving(t *testing.T) {
	want, path := storedWordTable(t, smallWordTable(t)), filepath.Join(t.TempDir(), "t.words")
	require.NoError(t, smallWordTable(t).Save(path))
	for _, path := range []string{path, filepath.Join("testdata", "v1.words"), filepath.Join("testdata", "v2.words")} {
		table, err := LoadWordTable(path, "")
		require.NoError(t, err)
		require.Equal(t, want, storedWordTable(t, table))
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(want)
	require.NoError(t, w.Close())
	table, err := ReadWordTable(&zipped, "f", "")
	require.NoError(t, err)
	require.Equal(t, want, storedWordTable(t, table))
	for n := range want {
		_, err := ReadWordTable(bytes.NewReader(want[:n]), "f", "")
		require.Error(t, err)
	}
}

func readTableText(t testing.TB, text string) *WordTable {
	table, err := ReadWordTable(strings.NewReader(text), "f", "")
	require.NoError(t, err, "%q", text)
	return table
}

func classesAt(table *WordTable, level int) (classes []int) {
	for row := range table.Len() {
		classes = append(classes, table.Class(row, level))
	}
	return classes
}

const (
	brownText  = "0000\tthe\t90\n000100\tcat\t5\n0001010\tdog\t4\n0001011\t10\t3\n0001011\tcat\t1\n"
	vectorText = "1 1 0.25\n0 2 0.5\ncafe\u0301 -1 3e-2\n. . . 0 -4\n"
)

func TestReadBrownPaths(t *testing.T) {
	table := readTableText(t, brownText)
	require.Equal(t, []int{2, 3, 4}, table.Granularities())
	require.Equal(t, [][]int{{0, 1, 1, 1}, {0, 1, 2, 2}, {0, 1, 2, 3}}, [][]int{classesAt(table, 0), classesAt(table, 1), classesAt(table, 2)})
	require.Equal(t, []int{1, 3, -1}, []int{table.Find("cat"), table.Find("10"), table.Find("00")})
}

func TestReadClassNumbers(t *testing.T) {
	require.Equal(t, []int{0, 1, 0}, classesAt(readTableText(t, "cat 17\n1 170\ndog 17\n"), 0))
}

func TestReadVectors(t *testing.T) {
	for _, text := range []string{vectorText, "4 2\n" + vectorText, "\ufeff" + strings.ReplaceAll(vectorText, "\n", " \r\n\r\n")} {
		table := readTableText(t, text)
		require.Equal(t, []int{0, 0, 1, 2}, classesAt(table, 0), "parallel vectors share a class")
		var out strings.Builder
		require.NoError(t, table.WriteWord2Vec(&out))
		require.Equal(t, "4 2\n1 1 0.25\n0 2 0.5\ncafé -1 0.03\n. . . 0 -4\n", out.String())
	}
	require.Equal(t, 0, readTableText(t, "chaintag 0.5 1\n").Find("chaintag"))
}

func TestReadWordTableSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"\n":                        "f: the word table is empty",
		"cat\ndog\n":                "f:1: not a word table",
		"cat 1.5 2\n\ndog 1.5\n":    "f:3: got 1 numbers after the word, want 2",
		"cat 1.5 2\ndog 1 2 3\n":    "f:2: got 3 numbers",
		"cat 1,5 2\n":               `f:1: "1,5" is not a finite number`,
		"cat NaN 2\n":               `f:1: "NaN" is not a finite number`,
		"9 2\n" + vectorText:        "promises 9 words but 4 follow",
		brownText + "012\tcow\t1\n": "f:6: want a Brown path",
		"a 1\nb 2\nc d\n":           "f:3: want a word and a class number",
		"1 2\ncat \x00\x00\x80\xbf": "binary",
	} {
		_, err := ReadWordTable(strings.NewReader(text), "f", "")
		require.ErrorContains(t, err, want, "%q", text)
	}
}

func FuzzReadWordTable(f *testing.F) {
	stored := storedWordTable(f, smallWordTable(f))
	f.Add(stored[:len(stored)-4], true)
	for _, text := range []string{brownText, vectorText, "4 2\n" + vectorText, "cat 17\n"} {
		f.Add([]byte(text), false)
	}
	f.Fuzz(func(t *testing.T, data []byte, seal bool) {
		if seal { // a right checksum lets the fuzzer reach the payload
			data = binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
		}
		table, err := ReadWordTable(bytes.NewReader(data), "f", "")
		if err != nil {
			return
		}
		for level, classes := range table.Granularities() {
			require.Less(t, slices.Max(classesAt(table, level)), classes)
		}
		table.Similar(table.Word(0), 3)
		_, err = ParseWordTable(storedWordTable(t, table))
		require.NoError(t, err)
	})
}

func BenchmarkParseWordTable(b *testing.B) {
	data := storedWordTable(b, manyWords(b, 250_000))
	for b.Loop() {
		_, err := ParseWordTable(data)
		require.NoError(b, err)
	}
}
