package input

import (
	"iter"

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

// Split yields the runs of sentences that t reads together: those of a corpus as
// they are, and raw text in the words that t finds. It ends after an error.
func (f *File) Split(t *tagger.Tagger) iter.Seq2[[]*corpus.Sentence, error] {
	if f.Corpus != nil {
		return corpora.Groups(f.Corpus, corpus.Documents)
	}
	return func(yield func([]*corpus.Sentence, error) bool) {
		if err := t.CheckText(); err != nil {
			yield(nil, err)
			return
		}
		for w, err := range f.allWindows {
			var run []*corpus.Sentence
			for _, s := range t.Tag(w.Text) {
				run = append(run, s.Corpus())
			}
			if !yield(run, err) || err != nil {
				return
			}
		}
	}
}

// allWindows yields those of the text, or of each record.
func (f *File) allWindows(yield func(tagger.Window, error) bool) {
	if f.Text != nil {
		f.Windows(corpus.Bytes)(yield)
		return
	}
	for record, err := range f.Records {
		var source tagger.Source
		if err == nil {
			source, err = record.Source()
			if err != nil && f.Options.SkipBad {
				f.Options.warnf("", "skipped %w", err)
				continue
			}
		}
		if err != nil && !yield(tagger.Window{}, err) {
			return
		}
		for w, err := range source.Windows(corpus.Bytes) {
			if !yield(w, err) {
				return
			}
		}
	}
}
