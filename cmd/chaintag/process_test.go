//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/tagger"
)

// These tests talk to a running process, which scripts cannot. TestMain has put
// chaintag on the PATH. One that waits for an answer fails by the test's timeout.

const sampleModel = "../../tagger/testdata/version1.model"

// awaitLine reads until a line starts with prefix.
func awaitLine(t *testing.T, lines *bufio.Scanner, prefix string) {
	t.Helper()
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), prefix) {
			return
		}
	}
	t.Fatalf("no line starts with %q", prefix)
}

func TestSlowPipeIsAnsweredAsItGoes(t *testing.T) {
	for from, end := range map[string]string{"text": " rows.\n", "lines": " rows\n", "conll": " x\n\n"} {
		cmd := exec.CommandContext(t.Context(), "chaintag", "tag", "-m", sampleModel, "--from", from)
		in, err := cmd.StdinPipe()
		require.NoError(t, err)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		lines := bufio.NewScanner(out)
		for _, word := range []string{"Osk", "Tilda"} {
			_, err := io.WriteString(in, word+end)
			require.NoError(t, err)
			awaitLine(t, lines, word)
		}
		require.NoError(t, in.Close())
		require.NoError(t, cmd.Wait())
	}
}

func TestWriteErrors(t *testing.T) {
	tagTo := func(out *os.File) (stderr string, err error) {
		defer out.Close()
		var messages strings.Builder
		cmd := exec.Command("chaintag", "tag", "-m", sampleModel)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader("Osk rows."), out, &messages
		err = cmd.Run()
		return messages.String(), err
	}
	r, closed, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, r.Close())
	stderr, err := tagTo(closed)
	require.NoError(t, err)
	require.Empty(t, stderr, "a closed pipe ends quietly")

	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("there is no /dev/full")
	}
	stderr, err = tagTo(full)
	require.ErrorContains(t, err, "exit status 1")
	require.Contains(t, stderr, "no space left")
}

// trainForever starts training that stops only when it is told to, and waits for some progress.
func trainForever(t *testing.T, model string) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.CommandContext(t.Context(), "chaintag", "train", "-o", model, "--algorithm", "sgd", "--checkpoint", "1ns",
		"--tolerance", "1e-300", "--max-iterations", "1000000", "../../docs/examples/train.conll")
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stderr)
	awaitLine(t, lines, "iteration 3 ")
	return cmd, lines
}

func requireUsable(t *testing.T, path string) {
	model, err := tagger.Load(path)
	require.NoError(t, err)
	require.NotEmpty(t, model.Tag("Petra Thorne flew to Dravia.")[0].Entities)
}

func TestInterruptSavesAModel(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	cmd, lines := trainForever(t, model)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	awaitLine(t, lines, "interrupted after")
	require.NoError(t, cmd.Wait())
	requireUsable(t, model)
}

func TestKillLeavesTheOldModelAndACheckpoint(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	require.NoError(t, os.WriteFile(model, []byte("old"), 0o600))
	cmd, _ := trainForever(t, model)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	old, err := os.ReadFile(model)
	require.NoError(t, err)
	require.Equal(t, "old", string(old))
	requireUsable(t, model+".checkpoint")
}

// A limit on the size of files stands in for a full disk.
func TestFailedSaveLeavesTheOldModel(t *testing.T) {
	dir := t.TempDir()
	model := filepath.Join(dir, "m")
	require.NoError(t, os.WriteFile(model, []byte("old"), 0o600))
	out, err := exec.Command("sh", "-c", `ulimit -f 1; exec chaintag train --max-iterations 1 -o "$0" ../../docs/examples/train.conll`, model).CombinedOutput()
	require.ErrorContains(t, err, "exit status 1")
	require.Contains(t, string(out), "cannot write "+model)
	old, err := os.ReadFile(model)
	require.NoError(t, err)
	require.Equal(t, "old", string(old))
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
}

func TestResumeNeedsTheSameData(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m")
	cmd, _ := trainForever(t, model)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())
	resume := func(file string) (string, error) {
		out, err := exec.Command("chaintag", "train", "-o", model, "--resume", "../../docs/examples/"+file).CombinedOutput()
		return string(out), err
	}
	out, err := resume("test.conll")
	require.Error(t, err)
	require.Contains(t, out, "was made from other sentences")
	out, err = resume("train.conll")
	require.NoError(t, err, out)
}

// interrupt runs a command until it prints a line with this prefix, and returns all that it prints after Ctrl-C.
func interrupt(t *testing.T, prefix string, args ...string) (output string, err error) {
	cmd := exec.CommandContext(t.Context(), "chaintag", args...)
	pipe, err := cmd.StderrPipe()
	require.NoError(t, err)
	cmd.Stdout = cmd.Stderr
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(pipe)
	awaitLine(t, lines, prefix)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	for lines.Scan() {
		output += lines.Text() + "\n"
	}
	return output, cmd.Wait()
}

func TestInterruptedWorkKeepsWhatItHas(t *testing.T) {
	const examples = "../../docs/examples/"
	path := filepath.Join(t.TempDir(), "out")
	for _, args := range [][]string{
		{"rbm", "train", "-o", path, "--epochs", "1000000", examples + "stripes.csv"},
		{"words", "train", "-o", path, "--epochs", "1000000", "--classes", "4", examples + "journeys.txt"},
	} {
		out, err := interrupt(t, "epoch 2 ", args...)
		require.NoError(t, err, out)
		require.Contains(t, out, "interrupted")
		require.NoError(t, os.Remove(path))
	}

	_, err := interrupt(t, "iteration 3 ", "train", "-o", path, "--algorithm", "sgd", "--tolerance", "1e-300", "--max-iterations", "1000000", examples+"treebank.conllu")
	require.NoError(t, err)
	model, err := tagger.Load(path)
	require.NoError(t, err)
	require.NotNil(t, model.Tokenizer())

	// The first trial takes no step, so the second has begun by iteration 5.
	out, err := interrupt(t, "search: iteration 5 ", "train", "--folds", "2", "--c1", "1e6"+strings.Repeat(",0", 1000), examples+"train.conll")
	require.Error(t, err)
	require.Contains(t, out, "c1 1e+06")
	require.Contains(t, out, "the best so far is")
}

func TestInterruptLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "chaintag", "convert", "--from", "conll", "-o", filepath.Join(dir, "out.conll"))
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = io.WriteString(in, strings.Repeat("Osk B-PER\n\n", 100_000)) // more than a pipe holds, so it is at work
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.ErrorContains(t, cmd.Wait(), "exit status 130")
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Empty(t, files)
}

func TestOutputToADescriptorAppends(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(log, []byte("old\n"), 0o600))
	require.NoError(t, exec.Command("sh", "-c", `echo 'Osk B-PER' | chaintag convert -o /dev/stdout >> "$0"`, log).Run())
	got, err := os.ReadFile(log)
	require.NoError(t, err)
	require.Equal(t, "old\nOsk B-PER\n\n", string(got))
}
