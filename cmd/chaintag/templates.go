package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/features"
)

func templatesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:       "templates PRESET|FILE",
		Short:     "Print a preset to start from, or check a template file",
		Long:      "Templates prints a preset (" + strings.Join(features.Presets(), ", ") + "), or a template file if it is well-formed.",
		Example:   "  chaintag templates ner > mine.template\n  chaintag train -t mine.template -o ner.model train.conll",
		Args:      cobra.ExactArgs(1),
		ValidArgs: features.Presets(),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := loadTemplates(args[0], a.encoding)
			if err == nil {
				a.out.WriteString(t.Source())
			}
			return err
		},
	}
}

// loadTemplates returns a preset, or else the templates in a file.
func loadTemplates(name, encoding string) (t *features.Templates, err error) {
	if slices.Contains(features.Presets(), name) {
		return features.Preset(name)
	}
	err = withInput(name, func(r io.Reader, name string) error {
		t, err = features.Read(r, name, encoding)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is neither a file nor a preset; the presets are %s", name, strings.Join(features.Presets(), ", "))
	}
	return t, err
}
