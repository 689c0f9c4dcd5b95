package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestImportsFollowTheArchitecture holds the code to docs/architecture.md.
func TestImportsFollowTheArchitecture(t *testing.T) {
	const module = "github.com/chaintag/chaintag/"
	mayImport := map[string][]string{
		"features":              {"corpus"},
		"tagger":                {"corpus", "features", "crf"},
		"rbm/words":             {"features"},
		"tagger/english/recipe": {"corpus", "features", "crf", "rbm"},
		"tagger/recipe":         {"rbm"},
		"cmd":                   {"corpus", "features", "crf", "tagger", "rbm", "undirected"},
	}
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	require.Contains(t, string(out), module+"crf ")
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		folder, _, _ := strings.Cut(name, "/")
		allowed := slices.Concat([]string{folder, "internal"}, mayImport[folder], mayImport[name])
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours {
				top, _, _ := strings.Cut(imported, "/")
				assert.Contains(t, allowed, top, "%s imports %s", name, imported)
				assert.True(t, builtIn(strings.TrimPrefix(imported, "tagger/")) == nil || folder == "cmd", "%s pulls in the models of %s", name, imported)
			}
		}
	}
}
