package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func writeGermanLexicon(t *testing.T, folder string) {
	require.NoError(t, os.MkdirAll(folder, 0o750))
	for name, text := range map[string]string{
		"words.json": `{"Boot": {"G": "N", "NOM": {"SIN": "Boot", "PLU": "Boote"}, "DAT": {"SIN": "Boot", "PLU": "Booten"}}}`,
		"verbs.json": `{"rudern": {"INF": "rudern", "PRÄ": {"S": {"3": "rudert"}}},
			"müssen": {"INF": "müssen", "PRÄ": {"S": {"3": "muß"}}, "KJ2": {"S": {"3": "müßte"}}},
			"abrudern": {"hasPrefix": true, "INF": "abrudern", "PA2": ["abgerudert"], "PRÄ": {"S": {"3": ["rudert", "ab"]}}}}`,
		"adjectives.json": `{"klein": {"DAT": {"DEF": {"N": "kleinen"}}}}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
}
