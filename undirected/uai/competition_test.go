package uai_test

import (
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/shared"
	"github.com/chaintag/chaintag/undirected"
	"github.com/chaintag/chaintag/undirected/uai"
)

// The instances' log₁₀ Z and best log₁₀ score, to the digits that others found.
// For the 20×20 grids the known scores are lower bounds.
var instances = []struct {
	name, logZ, best string
	big              bool
}{
	{"Alchemy_11", "606.279199", "583.691780", false},
	{"CSP_12", "16.453572", "-1.370370", false},
	{"CSP_13", "15.303732", "-2.780488", true},
	{"DBN_11", "58.530663", "57.962763", true},
	{"DBN_14", "151.155399", "151.155399", true},
	{"Grids_11", "169.408361", "168.460566", true},
	{"Grids_12", "303.085957", "302.192902", false},
	{"Grids_15", "291.732653", "275.972859", true},
	{"Grids_18", "1962.98", "1960.030922", true},
	{"ObjectDetection_61", "-23.151865", "-60.432901", true},
	{"ObjectDetection_74", "-31.815616", "-75.107536", true},
	{"Pedigree_11", "-17.215494", "-28.552394", false},
	{"Pedigree_13", "-15.212864", "-25.672052", false},
	{"Promedus_13", "-4.507028", "-4.985722", false},
	{"Promedus_15", "-3.636672", "-4.535376", false},
	{"Promedus_24", "-5.861811", "-6.102327", false},
	{"Promedus_26", "-7.304889", "-7.795109", false},
	{"Promedus_30", "-22.100515", "-23.341555", false},
	{"Segmentation_11", "-23.996092", "-24.336468", false},
	{"Segmentation_12", "-10.287223", "-10.524498", false},
	{"Segmentation_13", "-33.368772", "-35.902911", false},
	{"linkage_16", "-38.5556", "-62.392", true},
	{"pedigree1", "-17.932053", "-46.873731", false},
}

func TestCompetitionInstances(t *testing.T) {
	for _, x := range instances {
		t.Run(x.name, func(t *testing.T) {
			if x.big && testing.Short() {
				t.Skip("too big for -short")
			}
			path := shared.Path(t, "uai/"+x.name+".uai")
			m := read(t, path, uai.ReadModel)
			e := readEvidence(t, path+".evid", m)

			marginals, err := m.Marginals(t.Context(), e, undirected.Options{})
			require.NoError(t, err)
			require.True(t, marginals.Exact)
			requireDigits(t, x.logZ, marginals.LogZ/math.Ln10)
			if x.name != "pedigree1" { // which comes with no answers
				var got strings.Builder
				require.NoError(t, uai.WriteMAR(&got, marginals))
				want, err := os.ReadFile(path + ".MAR")
				require.NoError(t, err)
				require.InDeltaSlice(t, numbers(t, string(want)), numbers(t, got.String()), 1e-6)
			}

			best, err := m.MostProbable(t.Context(), e, undirected.Options{})
			require.NoError(t, err)
			require.True(t, best.Exact)
			if score := best.LogScore / math.Ln10; m.Len() == 400 {
				require.GreaterOrEqual(t, score, numbers(t, "MAP "+x.best)[0]-1e-6)
				require.Less(t, best.LogScore, marginals.LogZ)
			} else {
				requireDigits(t, x.best, score)
			}
		})
	}
}

func TestBothLayoutsOfCompetitionEvidence(t *testing.T) {
	for _, name := range []string{"Pedigree_11.uai", "Promedus_24.uai"} {
		path := shared.Path(t, "uai/"+name)
		m := read(t, path, uai.ReadModel)
		plain := readEvidence(t, path+".evid", m)
		require.NotEmpty(t, plain)
		require.Equal(t, plain, readEvidence(t, shared.Path(t, "uai/counted-evidence/"+name+".evid"), m))
	}
}

// Genetic linkage is mostly zeros, so that even a possible state is hard to find.
func TestLinkageWithLittleMemory(t *testing.T) {
	m := read(t, shared.Path(t, "uai/linkage_16.uai"), uai.ReadModel)
	best, err := m.MostProbable(t.Context(), nil, undirected.Options{Method: undirected.Auto, MemoryLimit: 1 << 20})
	require.NoError(t, err)
	require.False(t, best.Exact)
	require.InDelta(t, -62.392, best.LogScore/math.Ln10, 2)
}

func read[T any](t *testing.T, path string, parse func(io.Reader, string) (T, error)) T {
	t.Helper()
	f, err := os.Open(path)
	require.NoError(t, err)
	defer f.Close()
	value, err := parse(f, path)
	require.NoError(t, err)
	return value
}

func readEvidence(t *testing.T, path string, m *undirected.Model) undirected.Evidence {
	t.Helper()
	sets := read(t, path, func(r io.Reader, name string) ([]undirected.Evidence, error) { return uai.ReadEvidence(r, name, m) })
	require.Len(t, sets, 1)
	return sets[0]
}

// numbers returns what follows the first word of an answer.
func numbers(t *testing.T, answer string) (list []float64) {
	t.Helper()
	for _, word := range strings.Fields(answer)[1:] {
		x, err := strconv.ParseFloat(word, 64)
		require.NoError(t, err)
		list = append(list, x)
	}
	return list
}

func requireDigits(t *testing.T, want string, got float64) {
	t.Helper()
	_, decimals, _ := strings.Cut(want, ".")
	require.Equal(t, want, strconv.FormatFloat(got, 'f', len(decimals), 64))
}
