package input

import (
	"errors"
	"iter"
	"slices"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/internal/corpora"
)

// Windows cuts the file's Text into the parts that are tagged at once. Plain text
// from a pipe that falls idle is given as far as it has arrived.
func (f *File) Windows(unit corpus.Unit) iter.Seq2[tagger.Window, error] {
	if f.mayIdle && f.Text.Markup == nil {
		return tagger.EagerWindows(f.Text.Reader, unit)
	}
	return f.Text.Windows(unit)
}

// A Run is sentences that are read together, and the tagger for their language.
type Run struct {
	Sentences []*corpus.Sentence
	Tagger    *tagger.Tagger
}

// Layers lists those of the tagger that its language has.
func (r Run) Layers() []string {
	var own []string
	for _, model := range r.Tagger.Models() {
		own = append(own, model.Description().Layers...)
	}
	return slices.DeleteFunc(r.Tagger.Layers(), func(layer string) bool { return !slices.Contains(own, layer) })
}

// Split yields the runs that t reads: those of a corpus as they are, and raw text
// in the words that t finds. It ends after an error.
func (f *File) Split(t *tagger.Tagger) iter.Seq2[Run, error] {
	return func(yield func(Run, error) bool) {
		if f.Corpus != nil {
			for sentences, err := range corpora.Groups(f.Corpus, corpus.Documents) {
				if !yield(Run{sentences, t}, err) {
					return
				}
			}
			return
		}
		if err := t.CheckText(); err != nil {
			yield(Run{}, err)
			return
		}
		for w, err := range f.allWindows(t) {
			if err != nil {
				yield(Run{}, err)
				return
			}
			run := Run{Tagger: w.Tagger}
			for _, s := range w.Tagger.Tag(w.Text) {
				run.Sentences = append(run.Sentences, s.Corpus())
			}
			if !yield(run, nil) {
				return
			}
		}
	}
}

// allWindows yields those of the text, or of each record, with their taggers.
func (f *File) allWindows(t *tagger.Tagger) iter.Seq2[tagger.Window, error] {
	return func(yield func(tagger.Window, error) bool) {
		skip := func(fault error) bool {
			if !f.Options.SkipBad {
				return yield(tagger.Window{}, fault)
			}
			f.Options.warnf("", "skipped %w", fault)
			return true
		}
		document := func(windows iter.Seq2[tagger.Window, error], line int) bool {
			for w, err := range t.Assign(windows) {
				if errors.Is(err, tagger.ErrLanguage) {
					return skip(&corpus.ParseError{File: f.Name, Line: line, Err: err})
				}
				if !yield(w, err) {
					return false
				}
			}
			return true
		}
		if f.Text != nil {
			document(f.Windows(corpus.Bytes), 0)
			return
		}
		for record, err := range f.Records {
			if err != nil {
				yield(tagger.Window{}, err)
				return
			}
			source, err := record.Source()
			if err != nil && !skip(err) || err == nil && !document(source.Windows(corpus.Bytes), record.Line) {
				return
			}
		}
	}
}
