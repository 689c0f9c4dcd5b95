package tokenize

import (
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/extract"
)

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
	scanner    scanner
	lines      []line
	classifier classifier
	waiting    paragraph // several, as the rules have labelled them
	ends       []int     // of those
	words      []Word
	sentences  []Sentence
}

// Split returns the sentences of text, by rules alone.
func Split(text string) []Sentence { return (*Tokenizer)(nil).Split(text) }

// Split returns the sentences of text.
func (t *Tokenizer) Split(text string) []Sentence {
	if t == nil || t.model == nil {
		return t.SplitInto(new(Buffer), text)
	}
	// Buffers are pooled for their classifiers, which are costly to set up.
	b, ok := t.model.buffers.Get().(*Buffer)
	if !ok {
		b = new(Buffer)
	}
	sentences := t.SplitInto(b, text)
	*b = Buffer{classifier: b.classifier} // the caller keeps the results
	t.model.buffers.Put(b)
	return sentences
}

// SplitInto is like [Tokenizer.Split], but its result lives in b and holds
// only until b is next used. Once b is warm, it allocates only for words
// that it has not met, for decomposed accents, for [Clitics] that change their host,
// and for soft hyphens and joiners.
func (t *Tokenizer) SplitInto(b *Buffer, text string) []Sentence {
	if plain, removed := withoutHints(text); removed != nil {
		if sentences := t.split(b, plain); removed.restore(sentences, plain, text) {
			return sentences
		}
	}
	return t.split(b, text)
}

func (t *Tokenizer) split(b *Buffer, text string) []Sentence {
	b.words, b.sentences = b.words[:0], b.sentences[:0]
	b.scanner.reset(text)
	for b.scanner.nextParagraph() {
		p := &b.scanner.paragraph
		b.lines = p.resolveLineEnds(b.lines)
		p.applyRules()
		b.waiting = paragraph{text, append(b.waiting.segments, p.segments...)}
		b.ends = append(b.ends, len(b.waiting.segments))
		if len(b.waiting.segments) >= enoughSegments {
			t.finishWaiting(b)
		}
	}
	t.finishWaiting(b)
	// b.words may have moved as it grew, so point the sentences at it again.
	rest := b.words
	for i := range b.sentences {
		n := len(b.sentences[i].Words)
		b.sentences[i].Words = rest[:n:n]
		rest = rest[n:]
	}
	return b.sentences
}

// enoughSegments are as many as gain from being classified together.
const enoughSegments = 4096

// finishWaiting turns the waiting paragraphs into sentences.
func (t *Tokenizer) finishWaiting(b *Buffer) {
	contractions := englishClitics
	if t != nil && t.model != nil {
		b.classifier.relabel(t.model, &b.waiting)
		contractions = t.model.contractions
	}
	for start, end := range extract.Sentences(b.ends) {
		b.collect(b.waiting.slice(start, end), contractions)
	}
	b.waiting.segments, b.ends = b.waiting.segments[:0], b.ends[:0]
}

// collect turns the labelled segments of a paragraph into words and sentences.
func (b *Buffer) collect(p *paragraph, c *contractions) {
	sentenceStart, newParagraph := len(b.words), true
	endSentence := func(end int) {
		words := b.words[sentenceStart:end]
		b.sentences = append(b.sentences, Sentence{words[0].Start, words[len(words)-1].End, words, newParagraph})
		sentenceStart, newParagraph = end, false
	}
	for i := 0; i < len(p.segments); {
		next := p.tokenEnd(i)
		first, last := &p.segments[i], &p.segments[next-1]
		tokenStart := len(b.words)
		b.words = append(b.words, Word{})
		token := &b.words[tokenStart] // set in place, which is quicker than a copy
		token.Text, token.Start, token.End = p.text[first.start:last.end], first.start, last.end
		expanded := false
		if c.clitics != nil && !p.mayBeName(i) {
			b.words, expanded = c.clitics.replaceLast(b.words)
		}
		if last.contracted && !expanded {
			b.words = c.expand(b.words[:tokenStart], *token)
		}
		tooLong := len(b.words)-sentenceStart > maxSentenceWords
		if tokenStart > sentenceStart && (first.role == startsSentence || tooLong) {
			endSentence(tokenStart)
		}
		i = next
	}
	endSentence(len(b.words))
}

// tokenEnd returns the segment after the token that starts at segment i.
func (p *paragraph) tokenEnd(i int) int {
	limit := p.segments[i].start + maxWordBytes
	end := i + 1
	for end < len(p.segments) && p.segments[end].role == continues && p.segments[end].end <= limit {
		end++
	}
	return end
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
