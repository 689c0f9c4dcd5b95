package main

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// onTerminal returns what a command shows on a pseudo-terminal of its own.
func onTerminal(t *testing.T, input string, args ...string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals:", err)
	}
	defer screen.Close()
	require.NoError(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), "chaintag", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), terminal, terminal
	require.NoError(t, cmd.Start())
	require.NoError(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // which ends in an error once the command has
	_ = cmd.Wait()                 // some of the commands are meant to fail
	return string(shown)
}

func TestControlCharactersNeverReachATerminal(t *testing.T) {
	const word = "Osk\x1b]0;x\a\u009b2J"
	for _, args := range [][]string{
		{"convert"},
		{"convert", "-o", "/dev/stdout"},
		{"check", word},
		{"tag", "--from", "conll", "-m", sampleModel},
		{"tag", "--from", "conll", "-m", sampleModel, "--to", "pretty", "--color", "always"},
		{"suggest", "--from", "conll", "-m", sampleModel, "--to", "conll"},
		{"explain", "--from", "conll", "-m", sampleModel, "--json"},
	} {
		shown := onTerminal(t, "Petra B-PER\nThorne I-PER\n"+word+" O\n", args...)
		require.Contains(t, shown, `\u009b2J`, args)
		require.NotContains(t, shown, "\x1b]", args)
		require.NotContains(t, shown, "\u009b", args)
		if slices.Contains(args, "pretty") {
			require.Contains(t, shown, "\x1b[", "colours stay")
		}
	}
}
