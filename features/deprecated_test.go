package features

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestExtractorNumbersThePlansAttributes(t *testing.T) {
	plan, dictionary := compile(t, "lower(word)\npair: length(word, 3)", Environment{}), NewDictionary("lower(word)[0]=b")
	found, err := plan.NewExtractor(dictionary, ExtractorOptions{}).Extract([][]string{{"A", "B"}}, 2)
	require.NoError(t, err)
	require.Equal(t, &Extraction{Singles: []Hit{{1, 0, 1}}}, found)
	found, err = plan.NewExtractor(dictionary, ExtractorOptions{Learn: true}).Extract([][]string{{"A", "B"}}, 2)
	require.NoError(t, err)
	require.Equal(t, &Extraction{Singles: []Hit{{0, 1, 1}, {1, 0, 1}}, Pairs: []Hit{{1, 2, 1}}}, found)
}

func TestBadNumberNamesItsToken(t *testing.T) {
	_, _, err := compile(t, "number(word)", Environment{}).Attributes([][]string{{"1.5", "1,5"}}, 2)
	require.ErrorContains(t, err, `token 2: number(…) got "1,5"`)
}

func TestSortedDictionary(t *testing.T) {
	rng, d := rand.New(rand.NewPCG(1, 0)), NewDictionary()
	for range 5000 {
		name := strings.Repeat("x", rng.IntN(4)*90)
		for range rng.IntN(12) {
			name += []string{"\x00", "a", "é"}[rng.IntN(3)]
		}
		d.Add(name)
	}
	names := slices.Collect(d.Names())
	sorted, ids := d.Sorted(func(id int) bool { return id > 0 })
	want := slices.Sorted(slices.Values(names[1:]))
	require.Equal(t, want, slices.Collect(sorted.Names()))
	for i, id := range ids {
		require.Equal(t, want[i], names[id])
		require.Equal(t, i, sorted.ID(want[i]))
	}
}

func TestDictionaryRoundTrip(t *testing.T) {
	long := strings.Repeat("x", 300)
	names := []string{"b", "", "ba", "\x00", "\x00\x00", long + "1", long + "2"}
	var d Dictionary
	require.Equal(t, -1, d.ID("b"))
	for id, name := range names {
		require.Equal(t, id, d.Add(name))
		require.Equal(t, id, d.Add(name))
	}
	data, err := d.MarshalBinary()
	require.NoError(t, err)
	var back Dictionary
	require.NoError(t, back.UnmarshalBinary(data))
	require.Equal(t, len(names), back.Add("bar"))
	require.Equal(t, append(names, "bar"), slices.Collect(back.Names()))
	require.Equal(t, 6, back.ID(long+"2"))
	require.Equal(t, -1, back.ID("c"))
	require.Error(t, back.UnmarshalBinary(data[:len(data)-1]))
	require.Error(t, back.UnmarshalBinary([]byte{1, 0}))
	require.ErrorContains(t, back.UnmarshalBinary([]byte{0, 1, 'a', 1, 0}), "twice")
}

// "où" is short enough to stay small in a headline, however it is encoded.
func TestCasingIgnoresHowAccentsAreEncoded(t *testing.T) {
	plan := compile(t, "casing(word)", Environment{})
	for _, word := range []string{"o\u00f9", "ou\u0300"} {
		singles, _, err := plan.Attributes([][]string{{"La", "Ville", word, "Tout", "Change"}}, 5)
		require.NoError(t, err)
		require.Equal(t, "casing(word)[0]=headline", singles[1][0].Name)
	}
}
