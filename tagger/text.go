package tagger

import (
	"io"
	"iter"
	"strings"

	"github.com/chaintag/chaintag/corpus"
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
	_ = s.tag(b, text, t.tokenizer.SplitInto(&s.splitting, text), nil) // as documented, it leaves the labels empty
	return b.sentences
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
	err := s.tag(&b, text, []tokenize.Sentence{split}, []*corpus.Sentence{source})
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
