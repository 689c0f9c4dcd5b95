package features

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
)

// A checker compares an Extractor with the plain Plan.Attributes.
type checker struct {
	*Extractor
	sets map[int32][]Hit
}

func newChecker(plan *Plan, maxSets int) checker {
	return checker{plan.NewExtractor(NewDictionary(), ExtractorOptions{Learn: true, MaxSets: maxSets}), map[int32][]Hit{}}
}

func (c checker) check(t *testing.T, columns [][]string, n int) {
	singles, pairs, wantErr := c.plan.Attributes(columns, n)
	found, err := c.Extract(columns, n)
	for _, set := range found.NewSets {
		c.sets[set] = nil
	}
	for _, member := range found.Members {
		c.sets[member.At] = append(c.sets[member.At], member)
	}
	if require.Equal(t, wantErr, err); err != nil {
		return
	}
	var want, got []string
	for kind, lists := range [][][]corpus.Attribute{singles, pairs} {
		for token, list := range lists {
			for _, a := range list {
				want = append(want, fmt.Sprint(kind, token, c.dictionary.ID(a.Name), a.Value))
			}
		}
	}
	for i, set := range found.Sets {
		for _, a := range c.sets[set] {
			got = append(got, fmt.Sprint(0, i*n/len(found.Sets), a.ID, float64(a.Value)))
		}
	}
	for kind, hits := range [][]Hit{found.Singles, found.Pairs} {
		for _, hit := range hits {
			got = append(got, fmt.Sprint(kind, hit.At, hit.ID, 1))
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	require.Equal(t, want, got)
}

func TestExtractorFindsWhatThePlanSpellsOut(t *testing.T) {
	env := Environment{Gazetteers: []Gazetteer{{"g", []string{"A1 b2", "b3"}}}}
	for _, source := range []string{
		"bias\nlower(word)[-2..2]\nsuffix(word, 2..3) & title(word)\nword[-1] & column(1)[1]\npair: title(word)\nlisted(word)[1]\ncasing(word) & word\nnumber(column(1))[-1]",
		"bias\ncolumn(1)[-3..1]\ncolumn(1)[0] & column(1)[-2..2]\ncolumn(1)[2] & column(1)[3]\ntitle(word)[-2]\ntitle(word)[-1..0] & title(word)[0..1]\ntitle(word)[1] & title(word)[2]",
		"U:%x[-1,0]/%x[0,0]\nU:%x[0,0]/%x[1,0]\nU:%x[1,0]%x[2,0]\nU2:%x[2,0]/%x[0,0]\nU3:%x[2,0]",
		"U:%x[-1,0]\nU:%x[0,0]\nUa:%x[-3,0]/%x[0,1]!\nB\nBb:%x[1,1]",
		"u:%X[@2,0]/%x[@-9,1]\n*c:%t[7,0,\"\\d\"]",
	} {
		rng := rand.New(rand.NewPCG(1, 0))
		c := newChecker(compile(t, source, env), 10)
		for sentence := range 400 {
			n := rng.IntN(20)
			if sentence == 300 {
				n = 3 * minEntries // more than the cache holds
			}
			columns := [][]string{make([]string, n), make([]string, n)}
			for i := range n {
				columns[0][i] = fmt.Sprint([]string{"A", "b"}[rng.IntN(2)], rng.IntN(1<<rng.IntN(20)))
				columns[1][i] = fmt.Sprint(rng.IntN(3))
			}
			if c.check(t, columns, n); sentence == 299 {
				require.Less(t, len(c.caches[0].entries), minEntries+50, "the cache is bounded")
			}
		}
		id := 0
		for name := range c.dictionary.Names() {
			require.Equal(t, id, c.dictionary.ID(name))
			id++
		}
	}
}

// CRF++ compares whole strings, so two templates can make one attribute.
func TestEqualNamesAreOneAttribute(t *testing.T) {
	c := newChecker(compile(t, "U:%x[0,0]/%x[1,0]", Environment{}), 0)
	first, err := c.Extract([][]string{{"a/b", "c"}}, 2)
	require.NoError(t, err)
	want := first.Singles[0]
	second, err := c.Extract([][]string{{"a", "b/c"}}, 2)
	require.NoError(t, err)
	require.Equal(t, want, second.Singles[0])
}

func TestBadNumberNamesItsToken(t *testing.T) {
	_, err := newChecker(compile(t, "number(word)", Environment{}), 0).Extract([][]string{{"1.5", "1,5"}}, 2)
	require.ErrorContains(t, err, `token 2: number(…) got "1,5"`)
}

func TestIndexAgainstAMap(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(1, 0)), map[uint64]int32{}
	var x index
	for id := range 20_000 {
		key := uint64(rng.IntN(1 + id/50))
		require.Equal(t, want[key]-1, x.id(key))
		ids := []int32{7, 7}
		x.ids(ids, []uint64{key, key / 2})
		require.Equal(t, []int32{want[key] - 1, want[key/2] - 1}, ids)
		if want[key] > 0 {
			x.remove(key)
			delete(want, key)
		} else {
			want[key] = int32(id + 1)
			x.reserve(len(want))
			x.add(key, id)
		}
	}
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
