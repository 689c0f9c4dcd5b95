package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachCommandHasAnExampleThatParses(t *testing.T) {
	root, _ := new(app).rootCommand()
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		assert.Contains(t, cmd.Example, cmd.CommandPath()+" ")
		for line := range strings.Lines(cmd.Example) {
			_, call, _ := strings.Cut(line, "chaintag ")
			fresh, _ := new(app).rootCommand()
			called, args, err := fresh.Find(strings.Fields(call))
			require.NoError(t, err, line)
			assert.NoError(t, called.ParseFlags(args), line)
		}
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(root)
}

func TestHelpListsEverydayFlagsFirst(t *testing.T) {
	var help strings.Builder
	root, _ := new(app).rootCommand()
	root.SetOut(&help)
	root.SetArgs([]string{"tag", "--help"})
	require.NoError(t, root.Execute())
	flags := regexp.MustCompile(`(?m)^  (?:-., |    )--(\S+)`).FindAllStringSubmatch(help.String(), -1)
	var names []string
	for _, flag := range flags {
		names = append(names, flag[1])
	}
	assert.Regexp(t, `^model layers to from field .* label-names help encoding threads$`, strings.Join(names, " "))
}
