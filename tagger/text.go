package tagger

import (
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// Tag splits text into sentences and tokens, and labels them. If
// [Tagger.CheckText] fails, the labels are empty.
func (t *Tagger) Tag(text string) []Sentence { return t.TagInto(new(Buffer), text) }

// A Buffer holds the result of [Tagger.TagInto]. The zero value is ready to use.
type Buffer struct {
	sentences []Sentence
	tokens    []Token
	labels    []string
	entities  []Entity
}

// TagInto is like [Tagger.Tag], but its result lives in b and holds only until
// b is next used. Once warm, it allocates only for words that are new to it.
func (t *Tagger) TagInto(b *Buffer, text string) []Sentence {
	s := t.acquire()
	defer s.release()
	split := t.tokenizer.SplitInto(&s.splitting, text)
	words := 0
	for _, sentence := range split {
		words += len(sentence.Words)
	}
	b.reset(words, len(t.layers))
	for _, sentence := range split {
		_ = s.add(b, text, sentence, nil) // as documented, it leaves the labels empty
	}
	return b.sentences
}

func (b *Buffer) reset(words, layers int) {
	b.sentences, b.entities = b.sentences[:0], b.entities[:0]
	b.tokens, b.labels = vec.Resize(b.tokens, words)[:0], vec.Resize(b.labels, words*layers)[:0]
}

// take lengthens a list within its capacity, and returns the new part.
func take[T any](list *[]T, n int) []T {
	from := len(*list)
	*list = (*list)[:from+n]
	return (*list)[from : from+n : from+n]
}

// add labels a sentence of text and adds it to b. The source may be nil.
func (s *session) add(b *Buffer, text string, split tokenize.Sentence, source *corpus.Sentence) error {
	next, size := utf8.DecodeRuneInString(text[split.End:])
	b.sentences = append(b.sentences, Sentence{
		Text: text[split.Start:split.End], Start: split.Start, End: split.End, Tokens: take(&b.tokens, len(split.Words)),
		NewParagraph: split.NewParagraph, spaceAfter: size == 0 || unicode.IsSpace(next),
	})
	sentence := &b.sentences[len(b.sentences)-1]
	s.words = s.words[:0]
	for i, w := range split.Words {
		s.words = append(s.words, w.Text)
		sentence.Tokens[i] = Token{w.Text, w.Start, w.End, take(&b.labels, len(s.layers)), w.Joined, &s.layers}
	}
	if err := s.label(s.words, source, len(s.stages)); err != nil {
		clear(b.labels[len(b.labels)-len(s.words)*len(s.layers):])
		return err
	}
	first := len(b.entities)
	for l, layer := range s.layers {
		for i, label := range s.labelsOf(layer) {
			sentence.Tokens[i].Labels[l] = label
		}
		b.entities = s.appendEntities(b.entities, text, sentence.Tokens, layer)
	}
	if len(b.entities) > first {
		sentence.Entities = slices.Clip(b.entities[first:])
	}
	return nil
}

func (s *session) appendEntities(dst []Entity, text string, tokens []Token, layer string) []Entity {
	i, _ := s.find(layer)
	labels := s.stages[i].labels
	if labels.scheme == corpus.None {
		return dst
	}
	s.spans = corpus.AppendSpans(s.spans[:0], s.labelsOf(layer))
	for _, span := range s.spans {
		start, end := tokens[span.Start].Start, tokens[span.End-1].End
		e := Entity{text[start:end], span.Type, start, end, span.Start, span.End, layer, 0}
		if !s.options.SkipConfidence {
			e.Confidence = labels.confidence(s.runs[i].lattice, span)
		}
		dst = append(dst, e)
	}
	return dst
}

// Stream is like [Tagger.Tag] for UTF-8 text of any length, in bounded memory.
// It yields each paragraph as it arrives, and ends after an error.
func (t *Tagger) Stream(r io.Reader) iter.Seq2[Sentence, error] {
	return func(yield func(Sentence, error) bool) {
		if err := t.CheckText(); err != nil {
			yield(Sentence{}, err)
			return
		}
		offset := 0
		for piece, err := range tokenize.Pieces(r) {
			if err != nil {
				yield(Sentence{}, err)
				return
			}
			for i, s := range t.Tag(piece.Text) {
				s.NewParagraph = s.NewParagraph && (i > 0 || piece.NewParagraph)
				if s.shift(offset); !yield(s, nil) {
					return
				}
			}
			offset += len(piece.Text)
		}
	}
}

func (s *Sentence) shift(offset int) {
	s.Start, s.End = s.Start+offset, s.End+offset
	for i := range s.Tokens {
		s.Tokens[i].Start += offset
		s.Tokens[i].End += offset
	}
	for i := range s.Entities {
		s.Entities[i].Start += offset
		s.Entities[i].End += offset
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
	text, split := spell(source)
	s := t.acquire()
	defer s.release()
	var b Buffer
	b.reset(len(split.Words), len(t.layers))
	err := s.add(&b, text, split, source)
	return b.sentences[0], err
}

// spell writes a sentence out, and says where its words are.
func spell(source *corpus.Sentence) (string, tokenize.Sentence) {
	var text strings.Builder
	split, words, space := tokenize.Sentence{NewParagraph: source.NewParagraph}, source.Words(), false
	for _, token := range source.Tokens() {
		if space {
			text.WriteByte(' ')
		}
		start, parts := text.Len(), words[token.Start:token.End]
		text.WriteString(token.Form)
		spelled := strings.Join(parts, "") == token.Form
		for i, word := range parts {
			w := tokenize.Word{Text: word, Start: start, End: text.Len(), Joined: i > 0}
			if spelled {
				w.End = start + len(word)
				start = w.End
			}
			split.Words = append(split.Words, w)
		}
		space = token.SpaceAfter
	}
	split.End = text.Len()
	return text.String(), split
}
