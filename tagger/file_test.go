package tagger

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const newestVersion = 3

var create = flag.Bool("create", false, "write a model of the newest format version to testdata")

func storedPath(version uint32) string { return fmt.Sprintf("testdata/version%d.model", version) }

func storedBytes(t testing.TB, version uint32) []byte {
	data, err := os.ReadFile(storedPath(version))
	require.NoError(t, err)
	return data
}

func TestEveryFormatVersionOpensInEveryWay(t *testing.T) {
	if *create {
		require.NoError(t, version1(t).Save(storedPath(newestVersion)))
	}
	for version := uint32(1); version <= newestVersion; version++ {
		for name, open := range map[string]func() (*Tagger, error){
			"Load":     func() (*Tagger, error) { return Load(storedPath(version)) },
			"Map":      func() (*Tagger, error) { return Map(storedPath(version)) },
			"Parse":    func() (*Tagger, error) { return Parse(storedBytes(t, version)) },
			"Embedded": func() (*Tagger, error) { return Embedded(("." + string(storedBytes(t, version)))[1:]) }, // not aligned
		} {
			t.Run(fmt.Sprint(name, version), func(t *testing.T) {
				tagger, err := open()
				require.NoError(t, err)
				require.Equal(t, []string{"upos", "xpos", "ner"}, tagger.Layers())
				require.NotNil(t, tagger.Tokenizer())
				require.Equal(t, "invented", tagger.Models()[1].Description().Note)
				s := tagger.Tag("Osk flew to Port Dravia.")[0]
				require.Equal(t, "[Osk/PER Port Dravia/LOC]", fmt.Sprint(s.Entities))
				require.Equal(t, "./PUNCT/./O", s.Tokens[5].String())
			})
		}
	}
}

func TestAMappedFileCanBeReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shared.model")
	require.NoError(t, version1(t).Save(path))
	mapped, err := Map(path)
	require.NoError(t, err)
	require.NoError(t, titleTagger(t).Save(path))
	require.Equal(t, "[Osk/PER Port Dravia/LOC]", fmt.Sprint(mapped.Tag("Osk flew to Port Dravia.")[0].Entities))
}

func TestSavingKeepsEverything(t *testing.T) {
	tagger := version1(t)
	path := filepath.Join(t.TempDir(), "copy.model")
	require.NoError(t, tagger.Save(path))
	again, err := LoadFS(os.DirFS(filepath.Dir(path)), "copy.model")
	require.NoError(t, err)
	for i, m := range tagger.Models() {
		require.Equal(t, m.Description(), again.Models()[i].Description())
		require.Equal(t, slices.Collect(m.Features()), slices.Collect(again.Models()[i].Features()))
	}
	const text = "Nadira didn't sail to Port Dravia."
	require.Equal(t, tagger.Tag(text), again.Tag(text))

	only, err := Load(path, "ner")
	require.NoError(t, err)
	require.Len(t, only.Models(), 1)
	require.Equal(t, tagger.Tag(text)[0].Entities, only.Tag(text)[0].Entities)
	_, err = Load(path, "lemma")
	require.ErrorContains(t, err, `no layer "lemma", only upos, xpos, ner`)
}

func TestSavingAgainGivesTheSameBytes(t *testing.T) {
	want, err := version1(t).MarshalBinary()
	require.NoError(t, err)
	again, err := Parse(want)
	require.NoError(t, err)
	got, err := again.MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestEveryCutAndChangeIsRefused(t *testing.T) {
	file := storedBytes(t, newestVersion)
	for at := 0; at < len(file); at += 1 + at/50 {
		_, err := Parse(file[:at])
		require.Error(t, err, "cut at %d", at)
		changed := slices.Clone(file)
		changed[at]++
		_, err = Parse(changed)
		require.Error(t, err, "changed at %d", at)
	}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// reseal mends the checksum of every container in a model file, innermost first.
func reseal(file []byte) {
	for start := len(file) - 20; start >= 0; start-- {
		if string(file[start:start+8]) != "chaintag" {
			continue
		}
		end := len(file)
		for size := 1; size <= 3 && start >= size; size++ { // a nested one follows its length
			if n, read := binary.Uvarint(file[start-size:]); read == size && n >= 20 && int(n) <= len(file)-start {
				end = start + int(n)
			}
		}
		binary.LittleEndian.PutUint32(file[end-4:], crc32.Checksum(file[start:end-4], castagnoli))
	}
}

// FuzzModelFile gets past the checksums, as a file made in bad faith would.
func FuzzModelFile(f *testing.F) {
	originals := [][]byte{storedBytes(f, 1), storedBytes(f, 2), storedBytes(f, 3)}
	for i, original := range originals {
		for at := 0; at < len(original); at += len(original) / 150 {
			f.Add(uint(i), uint(at), []byte{original[at] + 1})
		}
	}
	f.Fuzz(func(t *testing.T, which, at uint, patch []byte) {
		file := slices.Clone(originals[which%uint(len(originals))])
		copy(file[at%uint(len(file)):], patch)
		if which%uint(len(originals)) == 0 {
			reseal(file)
		}
		tagger, err := Embedded(string(file)) // which skips the checksums of an archive's parts
		if err != nil {
			require.NotEmpty(t, err.Error())
			return
		}
		require.NotEmpty(t, tagger.Tag("Osk didn't fly to Port Dravia."))
		for _, m := range tagger.Models() {
			m.stage.Vocabulary.Has("Osk")
			_ = slices.Collect(m.Features())
		}
	})
}
