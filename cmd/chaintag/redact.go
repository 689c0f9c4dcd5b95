package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
)

// redactFlags are the flags of --to redacted.
type redactFlags struct {
	set       *pflag.FlagSet
	options   tagger.RedactOptions
	keyPath   string
	keepPaths []string
	mapFile   mapFile
}

func (f *redactFlags) add(cmd *cobra.Command) {
	f.set = pflag.NewFlagSet("", pflag.ContinueOnError)
	f.set.StringSliceVar(&f.options.Types, "types", nil, "redact only entities of these `TYPES`, such as PER,ORG")
	f.set.TextVar(&f.options.Replace, "replace", tagger.ByType, "redact with stand-ins of this `KIND`: type, as in [PER]; number, as in [PER_1]; or hash")
	f.set.StringVar(&f.keyPath, "key", "", "make the hashes of --replace hash with the secret in `FILE`")
	f.set.StringVar(&f.mapFile.path, "map", "", "write what each stand-in replaced to a new, private `FILE`, for restore")
	f.set.StringArrayVar(&f.keepPaths, "keep", nil, "do not redact the names and values in `FILE`, one on each line; may be repeated")
	f.set.Float64Var(&f.options.Threshold, "threshold", 0, fmt.Sprintf(
		"redact a word whose probability of being in an entity passes `P` (default %v, in the layer personal alone if there is one)", tagger.DefaultThreshold))
	cmd.Flags().AddFlagSet(f.set)
	complete(cmd, "replace", "type", "number", "hash")
}

// check refuses the flags that make no sense. The library checks the rest.
func (f *redactFlags) check(redacts bool) (err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case !flag.Changed:
		case !redacts:
			err = usagef("--%s needs --to redacted", flag.Name)
		case value == "" || value == "-":
			err = usagef("--%s needs the name of a file", flag.Name)
		}
	})
	if f.set.Changed("threshold") && f.options.Threshold == 0 {
		return usagef("--threshold 0 would hide every word; give a probability above 0")
	}
	return err
}

// open loads the model, and returns it with the redactor, which must be given to finish.
func (f *redactFlags) open(model *modelFlags) (*tagger.Tagger, *tagger.Redactor, error) {
	if err := f.readFiles(model); err != nil {
		return nil, nil, err
	}
	if len(model.options.Layers) == 0 {
		model.options.Layers = []string{tagger.AllLayers}
	}
	t, err := model.load()
	if err != nil {
		return nil, nil, err
	}
	if f.mapFile.path != "" {
		f.options.Map = &f.mapFile
	}
	redactor, err := t.NewRedactorWith(f.options)
	if err != nil {
		return nil, nil, usageError{err}
	}
	marksPeople := slices.Contains(t.Types(), "PER") || len(t.Types()) == 0 && slices.Contains(t.Layers(), "upos")
	if !marksPeople && (len(f.options.Types) == 0 || slices.Contains(f.options.Types, "PER")) {
		notef("warning: the model marks no people, so a name is hidden only where a key, a heading or a rule shows it")
	}
	return t, redactor, f.mapFile.create()
}

// readFiles completes the options. It takes the rules from the model, which may have no layer for them.
func (f *redactFlags) readFiles(model *modelFlags) (err error) {
	o, encoding := &f.options, model.app.encoding
	if o.Rules, err = model.rules.read(encoding); err != nil {
		return err
	}
	model.rules = ruleFlags{}
	if f.keyPath != "" {
		key, err := os.ReadFile(f.keyPath)
		if err != nil {
			return err
		}
		o.Key = bytes.TrimRight(key, "\r\n") // which an editor may add
		if len(o.Key) == 0 {
			return fmt.Errorf("%s is empty; put a long random secret in it", f.keyPath)
		}
	}
	for _, path := range f.keepPaths {
		err := withInput(path, func(r io.Reader, name string) error {
			text, err := textio.ReadAll(r, name, encoding)
			o.Keep = slices.AppendSeq(o.Keep, strings.Lines(text))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// finish closes the map and, unless the run has failed, says what was hidden.
func (f *redactFlags) finish(r *tagger.Redactor, failure error) error {
	if err := cmp.Or(failure, f.mapFile.close(failure != nil)); err != nil {
		return err
	}
	hidden, removed := r.Counts()
	var counts []string
	for _, typ := range slices.Sorted(maps.Keys(hidden)) {
		counts = append(counts, fmt.Sprint(hidden[typ], " ", typ))
	}
	summary := "redacted " + cmp.Or(strings.Join(counts, ", "), "nothing")
	if removed > 0 {
		summary += "; removed " + textio.Plural(removed, "part") + " that could not be read"
	}
	notef("%s", summary)
	return nil
}

// A mapFile is the file of --map. Without a path there is none.
type mapFile struct {
	*os.File
	path string
}

func (m *mapFile) create() (err error) {
	if m.path == "" {
		return nil
	}
	m.File, err = os.OpenFile(m.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and may be the only way to restore an earlier output; give --map a new name, or remove it", m.path)
	}
	return err
}

// close leaves no empty map of a failed run in the way of the next.
func (m *mapFile) close(failed bool) error {
	if m.File == nil {
		return nil
	}
	info, err := m.Stat()
	if err = cmp.Or(err, m.Close()); err == nil && failed && info.Size() == 0 {
		return os.Remove(m.path)
	}
	return err
}
