package tagger

import (
	"context"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/internal/align"
)

// A Window is as much of a document as is tagged at once: up to 64 KiB of text,
// ending with a paragraph where it can. A word's labels depend on nothing
// outside it, so windows may be tagged in any order, on any thread.
type Window struct {
	// Text is what a reader sees, without markup.
	Text string
	// NewParagraph reports that its first sentence opens a paragraph.
	NewParagraph bool
	// Start is where it starts in the document's source, counted in Offsets.
	Start   int
	Offsets corpus.Unit
	// Tagger is the one for its document, if [Tagger.Assign] has set it.
	Tagger *Tagger

	isEager      bool       // more may be long in coming
	isFirst      bool       // no word comes before it
	markedSource string     // the source, if it has markup
	runs         align.Runs // of that source
}

func (w *Window) source() string {
	if w.runs == nil {
		return w.Text
	}
	return w.markedSource
}

// Locator returns a function that turns a range of bytes in the window's text
// into offsets in the document's source. It is quickest if asked in order.
func (w *Window) Locator() func(start, end int) (int, int) {
	base, runs := w.Start, w.runs
	r := offsetConverter{text: w.source(), unit: w.Offsets}
	return func(start, end int) (int, int) {
		if runs != nil {
			start, end = runs.SourceStart(start), runs.SourceEnd(end)
		}
		return base + r.unitsAt(start), base + r.unitsAt(end)
	}
}

// TagWindow is like [Tagger.TagInto] for a window, but detects no language;
// for that see [Tagger.Assign]. Offsets count bytes of the window's text, and
// [Window.Locator] places them in the document.
func (t *Tagger) TagWindow(b *Buffer, w *Window) ([]Sentence, error) {
	return t.tagWindow(context.Background(), b, w)
}

func (t *Tagger) tagWindow(ctx context.Context, b *Buffer, w *Window) ([]Sentence, error) {
	b.sentences = b.sentences[:0]
	err := t.tagText(ctx, b, w.Text)
	if len(b.sentences) == 0 {
		return nil, err
	}
	b.sentences[0].NewParagraph = w.NewParagraph
	return b.sentences, err
}
