package english

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

func TestPersonalLayer(t *testing.T) {
	personal, err := Load("personal")
	require.NoError(t, err)
	for text, want := range map[string]string{
		"Ship to 418 Larkmoor Drive Apt 5B, Dunmere, OH 44199 by Friday.": "[418 Larkmoor Drive Apt 5B, Dunmere, OH 44199/ADDRESS]",
		"She lives at Flat 2, 17 Osk Road, Leeds LS9 9ZZ.":                "[Flat 2, 17 Osk Road, Leeds LS9 9ZZ/ADDRESS]",
		"My passport is X0000001.":                                        "[X0000001/ID]",
		"Login mquennell86, password Tr0ub4dor&3":                         "[mquennell86/USER Tr0ub4dor&3/SECRET]",
		"my password is bluebadger":                                       "[bluebadger/SECRET]",
		"Surname: quennell":                                               "[quennell/PER]",
		"Error 404 came back after 3 tries with version 2.14.1.":          "[]",
		"The password must have 12 characters.":                           "[]",
	} {
		var found []tagger.Entity
		for _, s := range personal.Tag(text) {
			found = append(found, s.Entities...)
		}
		assert.Equal(t, want, fmt.Sprint(found), text)
	}
}

func TestNoNumberIsTakenToBeNeverPersonal(t *testing.T) {
	personal, err := Load("personal")
	require.NoError(t, err)
	settled := 0
	for f := range personal.Models()[0].Features() {
		if word, ok := strings.CutPrefix(f.Attribute, "candidates="); ok {
			settled++
			assert.False(t, strings.ContainsAny(word, "123456789"), word)
		}
	}
	assert.Positive(t, settled)
}
