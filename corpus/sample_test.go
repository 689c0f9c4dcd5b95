package corpus

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSampleIsSmallButHasEveryLabelAndFile(t *testing.T) {
	const sentences, length, rare, secondFile = 50_000, 10, 33_333, 44_443
	sample := NewSample()
	for i := range sentences {
		s := NewSentence(slices.Repeat([]string{"a"}, length), nil, Layer{Name: "pos", Labels: slices.Repeat([]string{"X"}, length)})
		s.Line = i
		if i == rare {
			s.Columns[1][3] = "Y"
		} else if i >= secondFile {
			s.File = "second"
		}
		sample.Add(s)
	}
	var lines []int
	for _, s := range sample.Sentences() {
		lines = append(lines, s.Line)
	}
	require.Subset(t, lines, []int{0, rare, secondFile})
	require.True(t, slices.IsSorted(lines))
	require.InDelta(t, sentences/2, lines[len(lines)/2], 100, "the rest are from all over")
	require.InDelta(t, sampleWords*3/4, length*len(lines), sampleWords/4)
}
