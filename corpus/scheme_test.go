package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSchemesConvertIntoEachOther(t *testing.T) {
	files := map[Scheme]*Sentence{}
	for _, scheme := range []Scheme{IOB1, IOB2, BIOES, BILOU} {
		files[scheme] = readCase(t, "15-"+strings.ToLower(scheme.String())+".txt")[0]
	}
	for from, source := range files {
		require.Equal(t, from, DetectScheme(slices.Values(source.Columns[1:])))
		for to, target := range files {
			require.Equal(t, target.Columns[1], to.Convert(source.Columns[1]), "%v to %v", from, to)
		}
	}
}

func TestDetectScheme(t *testing.T) {
	for labels, want := range map[string]Scheme{
		"": None, "O": IOB2, "I-A O": IO, "B I O": IOB2, "B-A ? I-A _ O": IOB2, "B-A|O I-A|O": IOB2, "S-A|O": BIOES,
		"? _": None, "NN -LRB- O": None, "Case=Nom|Number=Sing": None, "B M E S": None, "PER O": None, "S-A U-A": None,
		"L U L O": None, "B S S": None, "I U": None, "B E S": BIOES, "B L U": BILOU, "B-A O S-A": BIOES,
	} {
		require.Equal(t, want, DetectScheme(slices.Values([][]string{strings.Fields(labels)})), labels)
	}
}

// A sequence is allowed exactly if the scheme would have written it.
func TestAllowsAgreesWithEncode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := strings.Fields("O B-A I-A E-A S-A L-A U-A B-C I-C")
	for range 5000 {
		labels := make([]string, 1+random.IntN(4))
		for i := range labels {
			labels[i] = alphabet[random.IntN(len(alphabet))]
		}
		for scheme := IO; scheme <= BILOU; scheme++ {
			allowed, prev := true, ""
			for _, label := range append(labels, "") {
				allowed, prev = allowed && scheme.Allows(prev, label), label
			}
			require.Equal(t, slices.Equal(labels, scheme.Convert(labels)), allowed, "%v %v", scheme, labels)
			require.Equal(t, slices.Equal(AppendSpans(nil, labels), scheme.AppendStrictSpans(nil, labels)), allowed, "%v %v", scheme, labels)
		}
	}
}
