package features

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCasingDependsOnTheSentence(t *testing.T) {
	plan := compile(t, "casing(word)", Environment{})
	for text, want := range map[string]string{
		`Then Émile said : " We met NATO , I think`: "opening,title,lower,,,opening,lower,upper,,letter,lower",
		"met émile at 5":                "all lower,all lower,all lower,",
		"FLOODS HIT A TOWN !":           "all upper,all upper,all upper,all upper,",
		"Floods Hit the Old Town":       "headline,headline,headline,headline,headline",
		"Ann Lee visits Port Quenby 北京": "opening,title,lower,title,title,",
	} {
		var got []string
		words := strings.Fields(text)
		for at := range words {
			_, mark, _ := strings.Cut(strings.Join(namesAt(t, plan, at, words...), ""), "=")
			got = append(got, mark)
		}
		require.Equal(t, want, strings.Join(got, ","), text)
	}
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
