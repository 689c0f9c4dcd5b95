package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSaveKeepsRowsThatWereNotRun(t *testing.T) {
	folder := t.TempDir()
	page := filepath.Join(folder, "performance.md")
	require.NoError(t, os.Mkdir(filepath.Join(folder, "images"), 0o700))
	require.NoError(t, os.WriteFile(page, []byte("<!-- setting -->\n<!-- /setting -->\n<!-- chart -->\n<!-- /chart -->\n<!-- speed -->\n<!-- /speed -->\nThe end.\n"), 0o600))
	took := func(seconds float64) speed { return timed(result{Seconds: seconds}) }

	first, second := newReport(), newReport()
	first.compare("Train", took(5), "Peer", took(10))
	first.compare("Tag <all>", took(1), "Peer", took(4))
	first.save(folder)
	second.compare("Train", took(0.5), "Peer", took(10))
	second.save(folder)

	require.Contains(t, string(must(os.ReadFile(page))), `--:|
| Train | 500 ms | Peer: 10 s | 20× |
| Tag <all> | 1.0 s | Peer: 4.0 s | 4.0× |
<!-- /speed -->
The end.
`)
	var svg struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(must(os.ReadFile(filepath.Join(folder, "images", "speed.svg"))), &svg))
	require.Subset(t, svg.Texts, []string{"20×", "4.0×"})

	second.agree("Labels", false, "all differ")
	require.Len(t, second.disagreements, 1)
	require.ErrorContains(t, attempt(func() { second.save(folder) }), "no place for the table")
}

func TestRepeatTakesTheMedian(t *testing.T) {
	times := []float64{9, 1, 2}
	median := repeat(func() (r result) {
		r.Seconds, times = times[0], times[1:]
		return r
	})
	require.Equal(t, result{Seconds: 2}, median)
}

func TestFiguresHaveTwoDigits(t *testing.T) {
	for x, want := range map[float64]string{0.4321: "0.43", 1: "1.0", 9.96: "10", 12.3: "12", 1234: "1200"} {
		require.Equal(t, want, rounded(x))
	}
}
