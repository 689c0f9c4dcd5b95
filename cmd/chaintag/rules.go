package main

import (
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/tagger"
)

// ruleFlags are the flags that give the user's own rules.
type ruleFlags struct{ names, patterns []string }

func (f *ruleFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.names, "names", nil, "mark the names in a file, one on each line, given as `TYPE=FILE`; may be repeated")
	cmd.Flags().StringArrayVar(&f.patterns, "pattern", nil, "mark the words that an expression matches, given as `TYPE=REGEXP`; may be repeated")
}

func (f *ruleFlags) isEmpty() bool { return len(f.names)+len(f.patterns) == 0 }

// read returns the rules, those of names first.
func (f *ruleFlags) read(encoding string) (rules []tagger.Rule, err error) {
	for _, flag := range f.names {
		typ, path, _ := strings.Cut(flag, "=")
		if path == "" {
			return nil, usagef("--names has %q; give a type and a file, as in --names ORG=clients.txt", flag)
		}
		err := withInput(path, func(r io.Reader, name string) error {
			rule, err := tagger.ReadNames(typ, r, name, encoding)
			rules = append(rules, rule)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, flag := range f.patterns {
		typ, expression, _ := strings.Cut(flag, "=")
		if expression == "" {
			return nil, usagef(`--pattern has %q; give a type and an expression, as in --pattern 'ORDER=\bPO-\d+'`, flag)
		}
		re, err := regexp.Compile(expression)
		if err != nil {
			return nil, usagef("--pattern for %q: %v; the syntax is RE2's, which has no look-around and no back references", typ, err)
		}
		rules = append(rules, tagger.Pattern(typ, re))
	}
	return rules, nil
}
