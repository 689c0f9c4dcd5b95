package corpus

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
		"? _": None, "NN -LRB- O": None, "Case=Nom|Number=Sing": None, "B M E S": BMES, "PER O": None, "S-A U-A": None,
		"L U L O": None, "B S S": None, "I U": None, "B E S": BIOES, "B L U": BILOU, "B-A O S-A": BIOES,
		"B-A M-A E-A": BMES, "I-A E-A O E-A": IOE2, "I-A E-A I-A O I-A": IOE1, "b-a i-a o": IOB2, "B_A L_A": BILOU, "A-I O A-I A-B": IOB1,
		"N-M N-S": None, "s o": None, "S M L": None, "M O": None, "B M": None,
	} {
		require.Equal(t, want, DetectScheme(slices.Values([][]string{strings.Fields(labels)})), labels)
	}
}

// A sequence is allowed exactly if the scheme would have written it.
func TestAllowsAgreesWithEncode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := strings.Fields("O B-A I-A E-A S-A L-A U-A M-A B-C I-C E-C")
	for range 5000 {
		labels := make([]string, 1+random.IntN(4))
		for i := range labels {
			labels[i] = alphabet[random.IntN(len(alphabet))]
		}
		for scheme := IO; scheme <= IOE2; scheme++ {
			allowed, prev := true, ""
			for _, label := range append(labels, "") {
				allowed, prev = allowed && scheme.Allows(prev, label), label
			}
			require.Equal(t, slices.Equal(labels, scheme.Convert(labels)), allowed, "%v %v", scheme, labels)
			require.Equal(t, slices.Equal(AppendSpans(nil, labels), scheme.AppendStrictSpans(nil, labels)), allowed, "%v %v", scheme, labels)
		}
	}
}

func TestSpellingsMarkTheSameSpans(t *testing.T) {
	spans := []Span{{"creative-work", 0, 3}, {"creative-work", 3, 4}, {"loc_x", 5, 7}, {"loc_x", 8, 9}}
	for bits := range 16 {
		spelling := Spelling{bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0}
		spell := func(scheme Scheme) []string {
			labels := scheme.Encode(spans, 10)
			for i, label := range labels {
				labels[i] = spelling.Respell(label)
			}
			return labels
		}
		for scheme := IOB1; scheme <= IOE2; scheme++ {
			labels := spell(scheme)
			require.Equal(t, scheme, DetectScheme(slices.Values([][]string{labels})), labels)
			require.Equal(t, spans, scheme.AppendStrictSpans(nil, labels), labels)
			require.Equal(t, spell(BIOES), BIOES.Convert(labels), labels)
		}
	}
	require.Equal(t, "PER_b|o", Spelling{true, true, true, true}.Respell("B-PER|O"))
	require.Equal(t, strings.Fields("I-A E-A I-A O"), IOE1.Convert(strings.Fields("B-A I-A B-A O")))
	require.Equal(t, strings.Fields("B-A M-A E-A S-A"), BMES.Convert(strings.Fields("I-A I-A E-A E-A")))
}

func TestNoEdgeIsGuessedBesideAPartialLabel(t *testing.T) {
	for _, c := range []struct {
		scheme       Scheme
		labels, want string // want is empty for a refusal
	}{
		{BIOES, "B-PER ? I-PER", ""},
		{IOB2, "B-PER ? I-PER", ""},
		{BIOES, "B-PER I-PER|O", ""},
		{IOB1, "? B-PER", ""},
		{BIOES, "B-PER|O O", "S-PER|O O"},
		{IOB2, "B-PER|B-LOC E-PER|E-LOC", "B-PER|B-LOC I-PER|I-LOC"},
		{BIOES, "B-PER|B-LOC I-PER|I-LOC", "B-PER|B-LOC E-PER|E-LOC"},
		{BIOES, "B-PER|O I-PER|O", "B-PER|S-PER|O E-PER|S-PER|O"},
		{BILOU, "B-PER B-LOC|B-ORG", "U-PER U-LOC|U-ORG"},
		{IOB2, "B-PER ? B-LOC", "B-PER ? B-LOC"},
		{IOB2, "S-PER ? S-LOC", "B-PER ? B-LOC"},
		{BIOES, "? B-LOC O ?", "? S-LOC O ?"},
	} {
		labels := strings.Fields(c.labels)
		got, err := c.scheme.ConvertColumn(NewSentence(labels, nil), labels)
		assert.Equal(t, c.want, strings.Join(got, " "), c.labels)
		assert.Equal(t, c.want == "", err != nil, c.labels)
	}
}
