package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWildcardsAreExpandedAsOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("mail [old]", 0o700))
	for _, name := range []string{"a.txt", "B.TXT", "c.md", "mail [old]/d.txt"} {
		require.NoError(t, os.WriteFile(name, nil, 0o600))
	}
	var got, flag string
	root, below := &cobra.Command{Use: "root", SilenceErrors: true, SilenceUsage: true}, &cobra.Command{Use: "below", Args: cobra.MaximumNArgs(2)}
	below.Flags().StringVar(&flag, "pattern", "", "")
	below.RunE = func(_ *cobra.Command, args []string) error {
		got = filepath.ToSlash(strings.Join(args, ","))
		return nil
	}
	root.AddCommand(below)
	expandWildcardsFor(root)
	for arg, want := range map[string]string{
		"*.txt": "B.TXT,a.txt", "?.md": "c.md", "mail [old]/*": "mail [old]/d.txt", "*/d.*": "mail [old]/d.txt",
		"*.csv": "*.csv", "[a].txt": "[a].txt", "-": "-",
	} {
		root.SetArgs([]string{"below", "--pattern", "*", arg})
		require.NoError(t, root.Execute())
		assert.Equal(t, want, got)
		assert.Equal(t, "*", flag)
	}
	root.SetArgs([]string{"below", "*"})
	assert.ErrorContains(t, root.Execute(), "at most 2")
}
