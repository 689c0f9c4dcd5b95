package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
	"github.com/chaintag/chaintag/tagger"
	reading "github.com/chaintag/chaintag/tagger/input"
)

// textInput holds the flags of a command that reads raw text, pages and records as well as corpora.
type textInput struct {
	*input
	fields   []string
	noHeader bool
}

func newTextInput(a *app, cmd *cobra.Command) *textInput {
	in := &textInput{input: newInput(a, cmd)}
	flags := cmd.Flags()
	flags.Lookup("from").Usage += ", mail; or html or markdown, also for the text in --field"
	flags.StringArrayVar(&in.fields, "field", nil, "read the field of JSON records, or the column of CSV or TSV, that has this `NAME`; a.b is nested (default text; redaction covers all, and takes several)")
	flags.BoolVar(&in.noHeader, "no-header", false, "take the first row of a table for data; --field then counts columns from 0")
	return in
}

// withoutFolders puts the files of each folder in its place, unless it is a corpus of brat.
func (in *textInput) withoutFolders(paths []string) (files []string, err error) {
	for _, path := range paths {
		if _, err := corpus.Files([]string{path}, in.opts.Format); err == nil {
			files = append(files, path)
			continue
		}
		found, others, err := reading.Folder(path, in.opts.Format)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: the folder has no text, page or mail; name its files, or their format with --from", textio.Printable(path))
		}
		if others > 0 {
			notef("%s: passed over %s, as only text, pages and mail are read in a folder", textio.Printable(path), textio.Plural(others, "file"))
		}
		files = append(files, found...)
	}
	return files, nil
}

// eachFile calls use for each file in turn, and fail for one that cannot be opened.
func (in *textInput) eachFile(t *tagger.Tagger, paths []string, need reading.Need, use func(*reading.File) error, fail func(error) error) error {
	if _, err := textio.Encoding(in.app.encoding); err != nil {
		return usageError{err}
	}
	files, err := corpus.Files(orStdin(paths), in.opts.Format)
	if err != nil {
		return err
	}
	if last := len(in.fields) - 1; last > 0 && need != reading.Redaction {
		notef("warning: --field is given twice; only the last, %q, counts", in.fields[last])
		in.fields = in.fields[last:]
	}
	o := reading.Options{Options: in.options(), Fields: in.fields, NoHeader: in.noHeader, Need: need, Tagger: t}
	for _, file := range files {
		o.Format = file.Format
		opened := false
		err := withInput(file.Path, func(r io.Reader, name string) error {
			f, err := reading.Open(r, name, o)
			if err != nil {
				return err
			}
			opened = true
			err = use(f)
			if n := f.PassedOver(); n > 0 {
				notef("%s: passed over %s without text", textio.Printable(name), textio.Plural(n, "attachment"))
			}
			return err
		})
		if err != nil && !opened {
			err = fail(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachRun calls use for each run of sentences that t reads together.
func (in *textInput) eachRun(t *tagger.Tagger, paths []string, use func(run reading.Run, file string) error) error {
	paths, err := in.withoutFolders(paths)
	if err != nil {
		return err
	}
	return in.eachFile(t, paths, reading.Words, func(f *reading.File) error {
		for run, err := range f.Split(t) {
			if err == nil {
				err = use(run, f.Name)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}, func(err error) error { return err })
}
