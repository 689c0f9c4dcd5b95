package extract

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSortedDictionary(t *testing.T) {
	rng, d := rand.New(rand.NewPCG(1, 0)), new(Dictionary)
	for range 5000 {
		name := strings.Repeat("x", rng.IntN(4)*90)
		for range rng.IntN(12) {
			name += []string{"\x00", "a", "é"}[rng.IntN(3)]
		}
		d.Add(name)
	}
	names := slices.Collect(d.Names())
	sorted, ids := d.SortedNames(func(id int) bool { return id > 0 })
	want := slices.Sorted(slices.Values(names[1:]))
	require.Equal(t, want, sorted)
	for i, id := range ids {
		require.Equal(t, want[i], names[id])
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
	data := Pack(names).Names()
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
