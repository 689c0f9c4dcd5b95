package corpus

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func readBrat(annotations, text string, opts Options) ([]*Sentence, error) {
	opts.Open = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return read("f.ann", annotations, opts)
}

func TestBratTextsFromAnySystem(t *testing.T) {
	const unix, windows = "T1\tPER 4 7;8 12\tZoë Pell\nT2\tLOC 16 19\tOsk\n", "T1\tPER 5 8;10 14\tZoë Pell\r\nT2\tLOC 18 21\tOsk\r\n"
	for _, annotations := range []string{unix, windows, "\ufeff" + unix + "*\tAlias T1 T2\nA1\tSure T1\n\n", strings.Replace(unix, "ë", "e\u0308", 1)} {
		for _, text := range []string{"Hi,\nZoë\nPell of Osk", "Hi,\r\nZoë\r\nPell of Osk", "\ufeffHi,\r\nZoë\r\nPell of Osk"} {
			sentences, err := readBrat(annotations, text, Options{Tokenize: tokenize})
			require.NoError(t, err)
			require.Equal(t, "Hi,/O Zoë/B-PER Pell/I-PER of/O Osk/B-LOC", brief(sentences))
		}
	}
}

func TestAwkwardBrat(t *testing.T) {
	var w warnings
	sentences, err := readBrat("T1\tX 0 3;8 11\tOsk Ann\n", "Osk and Ann", w.options())
	require.NoError(t, err)
	require.Equal(t, "Osk/B-X and/O Ann/B-X", brief(sentences))
	w.expect(t, "f.ann:1: span has a gap", "")

	for annotations, want := range map[string]string{
		"\nT1\tX 1 4\tOsk\n": `f.ann:2: the text does not have "Osk" at 1-4`,
		"T1\tX 0\tOsk\n":     "f.ann:1: " + `"T1\tX 0\tOsk" is not an annotation`,
	} {
		_, err := readBrat(annotations, "Osk rows", w.options())
		require.ErrorContains(t, err, want)
	}
	_, err = read("f.ann", "", Options{})
	require.ErrorContains(t, err, "two files")
}

func TestBratFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "more"), 0o755))
	for name, file := range map[string]string{
		"a.txt": "Osk rows", "a.ann": "T1\tPER 0 3\tOsk\n", "more/b.txt": "Ann", "more/b.ann": "T1\tPER 0 3\tAnn\n",
		"c.txt": "Not yet", "annotation.conf": "[entities]", "._a.ann": "\x00",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(file), 0o644))
	}
	var w warnings
	sentences, err := ReadFile(dir, w.options())
	require.NoError(t, err)
	require.Equal(t, "Osk/B-PER rows/O | Ann/B-PER", brief(sentences))
	require.True(t, sentences[1].NewDocument)
	w.expect(t, "c.txt: left out 1 record: 1 not annotated", "")

	files, err := Files([]string{"a.ann", "a.txt", "annotation.conf", "b.txt"}, Brat)
	require.NoError(t, err)
	require.Equal(t, []File{{"a.ann", Brat}, {"b.txt", Brat}}, files)

	require.NoError(t, os.Remove(filepath.Join(dir, "a.txt")))
	_, err = ReadFile(dir, w.options())
	require.ErrorContains(t, err, "put it beside them as a.txt")
	_, err = ReadFile(t.TempDir(), w.options())
	require.ErrorContains(t, err, "is a directory")
}

func FuzzBrat(f *testing.F) {
	f.Add("T1\tPER 0 3;4 8\tZoë Pell\nT2\tX 1 2\nR1\tKnows Arg1:T1\n", "Zoë\r\nPell rows.")
	f.Fuzz(func(t *testing.T, annotations, text string) {
		sentences, _ := readBrat(annotations, text, new(warnings).options())
		requireSound(t, sentences)
	})
}
