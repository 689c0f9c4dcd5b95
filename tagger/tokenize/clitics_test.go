package tokenize

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func TestCliticsAreTakenFromTheirHosts(t *testing.T) {
	trained := train(t, invented(1, 100), Options{Clitics: []Clitics{
		{
			Hosts:   map[string]string{"lavar": "lavar", "lavándo": "lavando", "da": "da", "a": "a"},
			Endings: map[string][]string{"lo": {"", "lo"}, "le": {"", "le"}, "l": {"", "el"}, "selo": {"", "se", "lo"}},
		},
		{Endings: map[string][]string{"r_se_á": {"rá", "se"}}},
	}})
	tokenizer, err := Parse(marshal(t, trained))
	require.NoError(t, err)
	for text, want := range map[string]string{
		"Lavarlo solo LAVARLO":    "Lavar lo solo LAVAR LO",
		"Lavándoselo LAVÁNDOLO":   "Lavando se lo LAVANDO lo",
		"Dale sees Dale":          "Da le sees Dale",
		"Realizar_se_á lo r_se_á": "Realizará se lo r_se_á",
		"Al sees du pain.":        "A el sees de le pain .",
	} {
		for _, form := range []norm.Form{norm.NFC, norm.NFD} {
			sentences := tokenizer.Split(form.String(text))
			requireSound(t, form.String(text), sentences)
			assert.Equal(t, want, norm.NFC.String(show(sentences)))
		}
	}
	require.Equal(t, []Word{{"lavar", 0, 5, false}, {"lo", 5, 7, true}}, tokenizer.Split("lavarlo")[0].Words)
	for seed := range uint64(300) {
		text := randomText(rand.New(rand.NewPCG(seed, 0)), 10) + []string{"lo", "r_se_á"}[seed%2]
		requireSound(t, text, tokenizer.Split(text))
	}
}

func TestSenselessCliticsAreRefused(t *testing.T) {
	for _, c := range []Clitics{
		{Hosts: map[string]string{"da": ""}},
		{Endings: map[string][]string{"lo": {"lo"}}},
		{Endings: map[string][]string{"": {"", "lo"}}},
		{Endings: map[string][]string{"lo": {"a b", "lo"}}},
	} {
		_, err := Train(t.Context(), invented(1, 5), Options{Clitics: []Clitics{c}})
		require.ErrorContains(t, err, "stands for")
	}
}
