package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

// expandWildcardsFor does for the arguments of a command, and of those below it, what
// the shells of Windows leave to each program. The values of flags stay as they are.
func expandWildcardsFor(cmd *cobra.Command) {
	expanding := func(use func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
		if use == nil {
			return nil
		}
		return func(cmd *cobra.Command, args []string) error { return use(cmd, expandWildcards(args)) }
	}
	cmd.Args, cmd.RunE = expanding(cmd.Args), expanding(cmd.RunE)
	for _, below := range cmd.Commands() {
		expandWildcardsFor(below)
	}
}

// expandWildcards puts the files that match an argument with * or ? in its place, if there are any.
func expandWildcards(args []string) (expanded []string) {
	for _, arg := range args {
		var matches []string
		if strings.ContainsAny(arg, "*?") {
			matches, _ = filepath.Glob(asPattern(arg)) // which is well formed
		}
		if matches == nil {
			matches = []string{arg}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}

// asPattern matches as Windows does: "[" is a plain character, and case does not matter.
func asPattern(path string) string {
	volume := filepath.VolumeName(path)
	names := strings.Split(filepath.ToSlash(path[len(volume):]), "/")
	for i, name := range names {
		if !strings.ContainsAny(name, "*?[") {
			continue
		}
		names[i] = ""
		for _, r := range name {
			if lower, upper := unicode.ToLower(r), unicode.ToUpper(r); lower != upper || r == '[' {
				names[i] += fmt.Sprintf("[%c%c]", lower, upper)
			} else {
				names[i] += string(r)
			}
		}
	}
	return volume + filepath.FromSlash(strings.Join(names, "/"))
}
