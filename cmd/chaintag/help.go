package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addSection adds commands under a heading of the help.
func addSection(root *cobra.Command, heading string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: heading, Title: heading + ":"})
	for _, cmd := range commands {
		cmd.GroupID = heading
	}
	root.AddCommand(commands...)
}

// group returns a command that only holds others. It shows the first example of each.
func group(name, summary string, members ...*cobra.Command) *cobra.Command {
	var examples []string
	for _, member := range members {
		first, _, _ := strings.Cut(member.Example, "\n")
		examples = append(examples, first)
	}
	cmd := &cobra.Command{
		Use:     name,
		Short:   summary,
		Example: strings.Join(examples, "\n"),
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("%s needs a subcommand", name) },
	}
	cmd.AddCommand(members...)
	return cmd
}

// Help lists a command's flags as they were added, but for these, which come first and last.
var (
	everydayFlags = []string{
		"output", "model", "adapt", "label", "layers", "raw", "against", "to", "from", "field", "count", "addr", "kind", "evidence",
	}
	rareFlags = []string{"posterior", "offsets", "skip-bad", "word-column", "sentence-column", "label-names", "seed", "help"}
)

// listEverydayFlagsFirst changes the help of all commands.
func listEverydayFlagsFirst(root *cobra.Command) {
	showHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd.HasParent() {
			orderFlags(cmd)
		}
		showHelp(cmd, args)
	})
}

func orderFlags(cmd *cobra.Command) {
	var flags []*pflag.Flag
	cmd.Flags().SortFlags = false
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flags = append(flags, flag) })
	slices.SortStableFunc(flags, func(a, b *pflag.Flag) int { return rankOf(a) - rankOf(b) })
	cmd.ResetFlags()
	cmd.Flags().SortFlags = false
	for _, flag := range flags {
		cmd.Flags().AddFlag(flag)
	}
}

// rankOf is negative for an everyday flag, and positive for a rare one.
func rankOf(flag *pflag.Flag) int {
	if i := slices.Index(everydayFlags, flag.Name); i >= 0 {
		return i - len(everydayFlags)
	}
	return slices.Index(rareFlags, flag.Name) + 1
}
