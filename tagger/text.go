package tagger

import (
	"context"
	"io"
	"iter"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/doc"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Tag splits text into sentences and tokens, and labels them, a [Window] at a
// time. If [Tagger.CheckText] fails, the labels are empty.
func (t *Tagger) Tag(text string) []Sentence { return t.TagInto(new(Buffer), text) }

// A Buffer holds the result of [Tagger.TagInto]. The zero value is ready to use.
type Buffer struct {
	sentences []Sentence
	tokens    []Token
	labels    []string
	entities  []Entity
	unplaced  [][]doc.Span // by layer
	linker    linker
	windows   []*Buffer // of a text that has several
}

// TagInto is like [Tagger.Tag], but its result lives in b and holds only until
// b is next used. Once warm, it allocates only for words that are new to it.
func (t *Tagger) TagInto(b *Buffer, text string) []Sentence {
	if chosen, err := t.For(text); err == nil {
		t = chosen
	}
	if len(text) <= tokenize.MaxPieceBytes {
		_ = t.tagText(context.Background(), b, text) // as documented, it leaves the labels empty
		return b.sentences
	}
	b.sentences = b.sentences[:0]
	var cutter tokenize.Cutter
	for i, start := 0, 0; start < len(text); i++ {
		if i == len(b.windows) {
			b.windows = append(b.windows, new(Buffer))
		}
		w := windowOf(cutter.Cut(text[start:]))
		sentences, _ := t.TagWindow(b.windows[i], &w) // likewise
		for _, s := range sentences {
			s.shift(start)
			b.sentences = append(b.sentences, s)
		}
		start += len(w.Text)
	}
	if !t.pipeline.Options.SkipNames {
		b.linker.link(b.sentences)
	}
	return b.sentences
}

// tagText tags the text of one window.
func (t *Tagger) tagText(ctx context.Context, b *Buffer, text string) error {
	s, err := t.pipeline.AcquireContext(ctx)
	if err != nil {
		return err
	}
	defer s.Release()
	return b.fill(t.pipeline, s, s.Split(text))
}

// Stream is like [Tagger.Tag] for UTF-8 text of any length, in bounded memory.
// It ends after an error.
//
// When a pipe or a connection falls idle, Stream tags what has arrived, as
// [tokenize.Pieces] describes. To wait instead, so that labels depend on the
// text alone, use [Source.Windows] or an [Encoder].
func (t *Tagger) Stream(r io.Reader) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		if err := t.CheckText(); err != nil {
			yield(Sentence{}, err)
			return
		}
		for w, err := range t.Assign(EagerWindows(r, corpus.Bytes)) {
			if err != nil {
				yield(Sentence{}, err)
				return
			}
			sentences, _ := w.Tagger.TagWindow(new(Buffer), &w) // the text has been checked
			for _, s := range sentences {
				s.shift(w.Start)
				if !yield(s, nil) {
					return
				}
			}
		}
	}
}
