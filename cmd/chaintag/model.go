package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/tagger"
)

// modelFlags are the flags of a command that runs a model.
type modelFlags struct {
	app     *app
	paths   []string
	options tagger.Options
	bias    map[string]string
	rules   ruleFlags
	parts   []*tagger.Tagger // one for each path, if there are several
}

func (a *app) addModelFlags(cmd *cobra.Command, usage string) *modelFlags {
	m := &modelFlags{app: a}
	cmd.Flags().StringArrayVarP(&m.paths, "model", "m", nil, usage)
	return m
}

// addDecoding adds the flags that change which labels a model chooses.
func (m *modelFlags) addDecoding(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&m.options.Posterior, "posterior", false, "choose the labels with the most right on average, not the likeliest sequence")
	cmd.Flags().StringToStringVar(&m.bias, "bias", nil, "add to the score of a label or a type, given as `LABEL=X`; O=-1 finds more entities")
	cmd.Flag("bias").DefValue = "" // or help would say "[]"
	m.rules.add(cmd)
}

// load returns the tagger that the flags ask for, by default the English one,
// which hands raw text in another language to the model of that.
func (m *modelFlags) load() (*tagger.Tagger, error) {
	m.options.Bias = map[string]float64{}
	for label, text := range m.bias {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, usagef("--bias has %q for %s; give a number such as -1.5", text, label)
		}
		m.options.Bias[label] = x
	}
	var err error
	m.options.Rules, err = m.rules.read(m.app.encoding)
	if err != nil {
		return nil, err
	}
	paths, only := m.paths, m.options.Layers
	if len(paths) == 0 {
		paths = []string{englishName}
	} else if len(paths) > 1 {
		only = nil // no one file need have them all
	}
	var parts []*tagger.Tagger
	for _, path := range paths {
		part, err := m.app.loadModel(path, only...)
		if err != nil && len(only) > 0 {
			part, err = m.app.loadModel(path) // if the fault is in the layers, With will say so
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	if len(parts) > 1 {
		m.parts = parts
	}
	t, err := tagger.Combine(parts...)
	if err != nil {
		return nil, err
	}
	t, err = t.With(m.options)
	if err != nil {
		return nil, usageError{err}
	}
	if len(m.paths) == 0 {
		return withOtherLanguages(t)
	}
	return t, nil
}

func (a *app) loadModel(path string, layers ...string) (*tagger.Tagger, error) {
	// English is the default, so a file of that name must not take its place.
	if l := builtIn(path); l != nil && (path == englishName || !isFile(path)) {
		return l.load(layers...)
	}
	t, err := tagger.Import(path, a.encoding, layers...)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no model %s; make one with 'chaintag train', or use one that 'chaintag models' lists", path)
	}
	if err == nil && t.Models()[0].Description().Encoding == tagger.UnknownEncoding {
		notef("warning: %s has text that is not UTF-8; name its encoding with --encoding, and give it text in the same", path)
	}
	return t, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
