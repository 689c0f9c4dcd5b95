// Package tokenize cuts raw text into sentences and words.
//
// [Split] needs no training and suits most languages that are written with
// spaces. [Train] learns a treebank's own conventions, for any script. [Pieces]
// cuts a stream into parts that can be split on their own.
//
// No byte is lost or rewritten: all that lies between words is white space or
// a byte-order mark, even where the text is not valid UTF-8. Time and memory
// grow linearly with the text.
package tokenize

import "github.com/chaintag/chaintag/corpus"

// No text is refused: what would pass a limit is cut there.
const (
	maxSentenceWords = 1000
	maxWordBytes     = 2048
)

// A Word is what a tagger labels. Offsets count bytes, and
// Text == text[Start:End], except for the words of a contraction that does not
// spell them, such as French "du": those all carry the whole token's span.
type Word struct {
	Text       string
	Start, End int
	// Joined reports that the word is written in one token with the word
	// before, as "n't" is in "don't".
	Joined bool
}

// A Sentence holds from 1 to 1,000 words, none longer than 2,048 bytes.
type Sentence struct {
	Start, End int
	Words      []Word
	// NewParagraph reports that the sentence is the first of the text or
	// follows a blank line.
	NewParagraph bool
}

// A Tokenizer splits text. It is immutable, and safe for concurrent use.
// A nil or zero Tokenizer uses rules alone.
type Tokenizer struct {
	model *model
}

// A Buffer holds the results and working memory of [Tokenizer.SplitInto].
// The zero value is ready to use. Keep one for each goroutine.
type Buffer struct {
	scanner   scanner
	lines     []line
	judge     judge
	words     []Word
	sentences []Sentence
}

// Split returns the sentences of text, by rules alone.
func Split(text string) []Sentence { return (*Tokenizer)(nil).Split(text) }

// Split returns the sentences of text.
func (t *Tokenizer) Split(text string) []Sentence {
	if t == nil || t.model == nil {
		return t.SplitInto(new(Buffer), text)
	}
	// The words that a buffer has met are worth keeping.
	b, ok := t.model.buffers.Get().(*Buffer)
	if !ok {
		b = new(Buffer)
	}
	sentences := t.SplitInto(b, text)
	*b = Buffer{judge: b.judge}
	t.model.buffers.Put(b)
	return sentences
}

// SplitInto is like [Tokenizer.Split], but its result lives in b and holds
// only until b is next used. Once b is warm, it allocates only for words
// that it has not met, and for decomposed accents.
func (t *Tokenizer) SplitInto(b *Buffer, text string) []Sentence {
	b.words, b.sentences = b.words[:0], b.sentences[:0]
	for b.scanner.reset(text); b.scanner.nextParagraph(); {
		p := b.scanner.paragraph
		b.lines = p.resolveLineEnds(b.lines)
		p.applyRules()
		contractions := englishClitics
		if t != nil && t.model != nil {
			b.judge.revise(t.model, p)
			contractions = t.model.contractions
		}
		b.collect(p, contractions)
	}
	// The words may have moved as they grew.
	rest := b.words
	for i := range b.sentences {
		n := len(b.sentences[i].Words)
		b.sentences[i].Words, rest = rest[:n:n], rest[n:]
	}
	return b.sentences
}

// collect turns the labelled atoms of a paragraph into words and sentences.
func (b *Buffer) collect(p paragraph, c *contractions) {
	first, opening := len(b.words), true
	finish := func(end int) {
		words := b.words[first:end]
		b.sentences = append(b.sentences, Sentence{words[0].Start, words[len(words)-1].End, words, opening})
		first, opening = end, false
	}
	for i := 0; i < len(p.atoms); i++ {
		head, before := &p.atoms[i], len(b.words)
		for i+1 < len(p.atoms) && p.atoms[i+1].role == continues && p.atoms[i+1].end-head.start <= maxWordBytes {
			i++
		}
		tail := &p.atoms[i]
		token := Word{Text: p.text[head.start:tail.end], Start: head.start, End: tail.end}
		if tail.contracted {
			b.words = c.expand(b.words, token)
		} else {
			b.words = append(b.words, token)
		}
		if before > first && (head.role == startsSentence || len(b.words)-first > maxSentenceWords) {
			finish(before)
		}
	}
	finish(len(b.words))
}

// Sentences is [Split] in the form that [corpus.Options] needs to read files
// whose spans are given in characters.
func Sentences(text string) (sentences []*corpus.Sentence) {
	for _, s := range Split(text) {
		words := make([]string, len(s.Words))
		for t, word := range s.Words {
			words[t] = word.Text
		}
		sentences = append(sentences, corpus.NewSentence(words, nil))
	}
	return sentences
}
