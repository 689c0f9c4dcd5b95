//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

func TestEachRecordIsAnsweredAtOnce(t *testing.T) {
	for from, messages := range map[string][]string{
		"jsonl": {`{"text": "Osk rows."}` + "\n", "{\n", `{"text": ""}` + "\n"},
		"csv":   {"id,text\n1,\"Osk\nrows.\"\n", "2,a,b\n", "3,\n"},
	} {
		cmd := exec.CommandContext(t.Context(), "chaintag", "tag", "-m", sampleModel, "--from", from, "--to", "documents", "--skip-bad")
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		lines := bufio.NewScanner(out)
		for i, answer := range []string{`{"text":"Osk`, `{"error":`, `{"text":""`} {
			_, err := io.WriteString(in, messages[i])
			require.NoError(t, err)
			awaitLine(t, lines, answer)
		}
		require.NoError(t, in.Close())
		require.NoError(t, cmd.Wait())
	}
}

func TestCommandWritesTheLibrarysDocumentOnAnyThreads(t *testing.T) {
	text := strings.Repeat("Petra Thorne didn't fly to Quenby. Zoë did.\n\n", 5000)
	record, err := json.Marshal(map[string]string{"text": text})
	require.NoError(t, err)
	model, err := tagger.Load(sampleModel)
	require.NoError(t, err)
	d, err := model.TagDocument(t.Context(), tagger.Source{Text: text})
	require.NoError(t, err)
	line, err := json.Marshal(d)
	require.NoError(t, err)
	line = append(line, '\n')

	for name, copies := range map[string]int{"text.txt": 1, "records.jsonl": 3} {
		path, content := filepath.Join(t.TempDir(), name), []byte(text)
		if copies > 1 {
			content = bytes.Repeat(append(record, '\n'), copies)
		}
		require.NoError(t, os.WriteFile(path, content, 0o600))
		for _, threads := range []string{"1", "3"} {
			got, err := exec.Command("chaintag", "tag", "-m", sampleModel, "--to", "documents", "--omit", "input", "--threads", threads, path).Output()
			require.NoError(t, err)
			require.True(t, bytes.Equal(bytes.Repeat(line, copies), got), "%s on %s threads", name, threads)
		}
	}
}
