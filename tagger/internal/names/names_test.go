package names

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFullest(t *testing.T) {
	for _, c := range []struct{ typ, document, name, want string }{
		{Person, "Quennell|Marisol Quennell", "Quennell", "Marisol Quennell"},
		{Person, "Marisol Quennell|Marisol A. Quennell", "M. Quennell", "Marisol A. Quennell"},
		{Person, "José Núñez", "nunez_jose", "José Núñez"},
		{Person, "ANN LEE|Ann Lee|ann lee", "Dr. Lee's", "Ann Lee"},
		{Person, "Ann Miller", "amiller", "Ann Miller"},
		{Person, "Ann Miller|Al Miller", "amiller", "amiller"},
		{Person, "Lee, Ann B.", "Ann Lee", "Lee, Ann B."},
		{Person, "Ann Lee|Bob Lee", "Lee", "Lee"},
		{Person, "Ann Lee|Bob Lee", "B. Lee", "Bob Lee"},
		{Person, "Ann B. Lee|Ann C. Lee", "Ann Lee", "Ann Lee"},
		{Person, "Bob Lee, Jr.", "Bob Lee", "Bob Lee"},
		{Person, "Taylor James", "James Taylor", "James Taylor"},
		{Organisation, "Acme|Acme, Inc.", "Acme", "Acme, Inc."},
		{Organisation, "the Bank of New York", "B.N.Y.", "the Bank of New York"},
		{Organisation, "Acme Bank|Acme Books", "AB", "AB"},
		{Organisation, "Acme Bank", "Bank", "Bank"},
		{Organisation, "British Broadcasting Corporation", "BBC", "British Broadcasting Corporation"},
		{Organisation, "Department of Justice", "DoJ", "Department of Justice"},
		{Organisation, "Centers for Disease Control and Prevention^ (CDC) said", "CDC", "Centers for Disease Control and Prevention"},
		{Organisation, "Acme Bank^ (UK)", "UK", "UK"},
		{Organisation, "Ford Motor Co.", "Ford", "Ford Motor Co."},
		{Organisation, "Acme Holdings|Acme Industries", "Acme", "Acme"},
		{Organisation, "Google DeepMind", "Google", "Google"},
		{Person, "William Smith", "Williams", "Williams"},
		{Person, "Émile Zola", "É. Zola", "Émile Zola"},
		{Place, "United States|US", "U.S.", "United States"},
		{Place, "\u200dParis", "Paris", "Paris"},
		{Place, "New York", "York", "York"},
		{"DATE", "May Day", "MD", "MD"},
		{Person, "?", "", ""},
	} {
		var x Index
		for name := range strings.SplitSeq(c.document, "|") {
			name, after, _ := strings.Cut(name, "^")
			x.Add(c.typ, name, after)
		}
		assert.Equal(t, c.want, x.Fullest(c.typ, c.name), "%s in %s", c.name, c.document)
	}
}

func TestKeyIsTheSameInAnyDocument(t *testing.T) {
	for _, name := range []string{"José Núñez", "NUNEZ, Jose", "Mr. jose\nnunez"} {
		assert.Equal(t, "jose nunez", Key(Person, name))
	}
}

func TestLinksDoNotDependOnOrderOrOnEarlierDocuments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields("Ann Bob A. B. Lee LEE Ray Jr. AL ALR alee Inc. Group of")
	var reused Index
	for range 500 {
		typ, mentions := []string{Person, Organisation, Place}[random.IntN(3)], make([]string, 6)
		var fresh Index
		for i := range mentions {
			for range 1 + random.IntN(3) {
				mentions[i] = strings.TrimSpace(mentions[i] + " " + words[random.IntN(len(words))])
			}
			fresh.Add(typ, mentions[i], "")
		}
		reused.Reset()
		for _, m := range slices.Backward(mentions) {
			reused.FullestOf(reused.Add(typ, m, "")) // an early answer must not stick
		}
		for _, m := range mentions {
			require.Equal(t, fresh.Fullest(typ, m), reused.FullestOf(reused.Add(typ, m, "")), "%s in %q", m, mentions)
		}
	}
}

// BenchmarkSharedSurname shows that the time for a name does not grow with the document.
func BenchmarkSharedSurname(b *testing.B) {
	var x Index
	for i := 0; b.Loop(); i++ {
		x.Add(Person, "Ann"+strconv.Itoa(i)+" Lee", "")
		x.Fullest(Person, "Lee")
	}
}
