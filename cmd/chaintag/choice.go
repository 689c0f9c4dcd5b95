package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choiceVar adds a flag that sets target to the choice that it names.
func choiceVar[T any](cmd *cobra.Command, target *T, name, usage string, choices map[string]T) {
	names := strings.Join(slices.Sorted(maps.Keys(choices)), ", ")
	cmd.Flags().Func(name, usage+"; `NAME` is one of "+names, func(value string) error {
		choice, ok := choices[value]
		if !ok {
			return fmt.Errorf("use one of %s", names)
		}
		*target = choice
		return nil
	})
}
