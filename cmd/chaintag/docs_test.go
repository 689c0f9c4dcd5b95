//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	goBlock      = regexp.MustCompile("(?ms)^```go\n(.*?)^```")
	pythonBlock  = regexp.MustCompile("(?ms)^```python\n(.*?)^```\n\n```text\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	errorLine    = regexp.MustCompile(`(?m)^chaintag: `)
	localLink    = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

// TestManual runs the commands of each page in order, in a folder that holds
// only the docs, and compares what they print. "…" stands for any text.
// Every command of a pipeline must succeed, unless the page shows its error.
func TestManual(t *testing.T) {
	docs, err := filepath.Abs("../../docs")
	require.NoError(t, err)
	pages, err := filepath.Glob(filepath.Join(docs, "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			for _, link := range localLink.FindAllStringSubmatch(string(text), -1) {
				_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
				assert.NoError(t, err, "a link is broken")
			}
			dir := t.TempDir()
			require.NoError(t, os.Symlink(docs, filepath.Join(dir, "docs")))
			examples := withService(t, string(text))
			for _, block := range consoleBlock.FindAllStringSubmatch(examples, -1) {
				outputs := prompt.Split(block[1], -1)
				for i, command := range prompt.FindAllStringSubmatch(block[1], -1) {
					runExample(t, dir, command[1], outputs[i+1])
				}
			}
			for _, block := range pythonBlock.FindAllStringSubmatch(examples, -1) {
				runExample(t, dir, "python3 - <<'END'\n"+block[1]+"END", block[2])
			}
		})
	}
}

// withService starts a service for a page that talks to one, and puts its address in the page.
func withService(t *testing.T, page string) string {
	if !strings.Contains(page, "curl -s localhost:8080") {
		return page
	}
	for _, client := range []string{"curl", "python3"} {
		if _, err := exec.LookPath(client); err != nil {
			t.Skipf("this page needs %s", client)
		}
	}
	return strings.ReplaceAll(page, "localhost:8080", startService(t).address)
}

func runExample(t *testing.T, dir, command, want string) {
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", command)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "no_proxy=127.0.0.1")
	got, err := cmd.CombinedOutput()
	if errorLine.MatchString(want) {
		assert.Error(t, err, "$ %s", command)
	} else {
		assert.NoError(t, err, "$ %s", command)
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", ".*")
	assert.Regexp(t, "(?s)^"+pattern+"$", strings.TrimSpace(string(got)), "$ %s", command)
}

// TestGoInTheManual checks that each piece of Go is part of an example or a program that tests run.
func TestGoInTheManual(t *testing.T) {
	var examples strings.Builder
	for _, pattern := range []string{"tagger/*example_test.go", "*/*/example_test.go", "integrations/beam/cmd/*/main.go"} {
		files, err := filepath.Glob("../../" + pattern)
		require.NoError(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			require.NoError(t, err)
			examples.WriteString(strings.ReplaceAll(string(source), "\n\t", "\n"))
		}
	}
	for _, page := range []string{"library.md", "pipelines.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		require.NoError(t, err)
		blocks := goBlock.FindAllStringSubmatch(string(text), -1)
		require.NotEmpty(t, blocks)
		for _, block := range blocks {
			assert.True(t, strings.Contains(examples.String(), block[1]), "no example has this, from %s:\n%s", page, block[1])
		}
	}
}
