package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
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

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// memoryVar adds the flag --max-memory, which sets target to a number of bytes.
func memoryVar(cmd *cobra.Command, target *int64, usage string) {
	cmd.Flags().Func("max-memory", usage, func(value string) error {
		var ok bool
		if *target, ok = parseMemory(value); !ok {
			return errors.New("give a size such as 500M or 8G")
		}
		return nil
	})
}

// parseMemory reads a number of bytes with an optional K, M, G or T, in powers of 1024.
func parseMemory(s string) (int64, bool) {
	number, scale := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(s), "B"), "I"), 1.0
	for i, unit := range []string{"K", "M", "G", "T"} {
		if rest, ok := strings.CutSuffix(number, unit); ok {
			number, scale = rest, math.Pow(1024, float64(i+1))
			break
		}
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return int64(x * scale), err == nil && x*scale >= 1 && x*scale < 1<<62
}
