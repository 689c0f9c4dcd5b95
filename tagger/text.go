package tagger

import (
	"io"
	"iter"

	"github.com/chaintag/chaintag/corpus"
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
	windows   []*Buffer // of a text that has several
}

// TagInto is like [Tagger.Tag], but its result lives in b and holds only until
// b is next used. Once warm, it allocates only for words that are new to it.
func (t *Tagger) TagInto(b *Buffer, text string) []Sentence {
	if len(text) <= tokenize.MaxPieceBytes {
		s := t.acquire()
		defer s.release()
		return s.tagText(b, text)
	}
	b.sentences = b.sentences[:0]
	var cutter tokenize.Cutter
	for i, start := 0, 0; start < len(text); i++ {
		if i == len(b.windows) {
			b.windows = append(b.windows, new(Buffer))
		}
		w := windowOf(cutter.Cut(text[start:]))
		sentences, _ := t.TagWindow(b.windows[i], &w) // as documented, it leaves the labels empty
		for _, s := range sentences {
			s.shift(start)
			b.sentences = append(b.sentences, s)
		}
		start += len(w.Text)
	}
	return b.sentences
}

// tagText tags the text of one window.
func (s *session) tagText(b *Buffer, text string) []Sentence {
	_ = s.tag(b, text, s.tokenizer.SplitInto(&s.tokenizerBuffer, text), nil) // only what CheckText reports
	return b.sentences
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
		for w, err := range EagerWindows(r, corpus.Bytes) {
			if err != nil {
				yield(Sentence{}, err)
				return
			}
			sentences, _ := t.TagWindow(new(Buffer), &w) // the text has been checked
			for _, s := range sentences {
				s.shift(w.Start)
				if !yield(s, nil) {
					return
				}
			}
		}
	}
}

// TagWords labels one sentence that the caller has split. Its text is the words
// with spaces between.
func (t *Tagger) TagWords(words ...string) (Sentence, error) {
	return t.TagSentence(&corpus.Sentence{Columns: [][]string{words}})
}

// TagSentence is like [Tagger.Label], but also finds the entities. Its text is
// the sentence's tokens, spaced as the corpus says.
func (t *Tagger) TagSentence(source *corpus.Sentence) (Sentence, error) {
	sentences, err := t.TagSentences([]*corpus.Sentence{source})
	if len(sentences) == 0 {
		return Sentence{}, err
	}
	return sentences[0], err
}

// TagSentences is like [Tagger.LabelDocument], but also finds the entities.
// The offsets of each sentence count from its own start.
func (t *Tagger) TagSentences(sources []*corpus.Sentence) ([]Sentence, error) {
	for _, source := range sources {
		if err := source.Validate(); err != nil {
			return nil, err
		}
	}
	text, tokenized := detokenize(sources)
	s := t.acquire()
	defer s.release()
	var b Buffer
	err := s.tag(&b, text, tokenized, sources)
	for i := range b.sentences {
		b.sentences[i].shift(-b.sentences[i].Start)
	}
	return b.sentences, err
}
