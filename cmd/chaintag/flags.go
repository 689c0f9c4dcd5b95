package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/docker/go-units"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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

// sizeVar adds a flag that sets target to a number of bytes.
func sizeVar(cmd *cobra.Command, target *int64, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) error {
		size, err := units.RAMInBytes(value)
		if err != nil || size < 1 {
			return errors.New("give a size such as 500M or 8G")
		}
		*target = size
		return nil
	})
}

// warnOfRepeats has each of these flags that a command has say so when it is given again.
func warnOfRepeats(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			flag.Value = singleValue{flag.Value, flag}
		}
	}
	for _, child := range cmd.Commands() {
		warnOfRepeats(child, names...)
	}
}

type singleValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v singleValue) Set(value string) error {
	if v.flag.Changed {
		notef("warning: --%s is given twice; only the last, %q, counts", v.flag.Name, value)
	}
	return v.Value.Set(value)
}
