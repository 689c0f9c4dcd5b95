package names

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
		{"LOC", "New York", "York", "York"},
		{Person, "?", "", ""},
	} {
		var x Index
		for name := range strings.SplitSeq(c.document, "|") {
			x.Add(c.typ, name)
		}
		assert.Equal(t, c.want, x.Fullest(c.typ, c.name).Text, "%s in %s", c.name, c.document)
	}
}

func TestKeyIsTheSameInAnyDocument(t *testing.T) {
	for _, name := range []string{"José Núñez", "NUNEZ, Jose", "Mr. jose\nnunez"} {
		assert.Equal(t, "jose nunez", new(Index).Fullest(Person, name).Key)
	}
}
