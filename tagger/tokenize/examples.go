package tokenize

import (
	"context"
	"iter"
	"math/rand/v2"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// An example is a paragraph as the rules label it, with its gold labels.
type example struct {
	paragraph
	gold []int // by segment
}

// maxExampleSentences bounds an example, for treebanks that mark no paragraphs.
const maxExampleSentences = 30

// A textStyle is a way to write a treebank's sentences out as raw text.
type textStyle struct {
	recase func(string) string
	tight  bool // leave no space after a stop if the treebank has none
}

// makeExamples writes out each paragraph as it stands, and one in eight once
// more in a single case, so that the model leans less on capitals.
// They are made afresh for each pass, so that they take no memory, until ctx ends.
func makeExamples(ctx context.Context, sentences []*corpus.Sentence, seed uint64) iter.Seq[example] {
	asWritten := func(s string) string { return s }
	return func(yield func(example) bool) {
		random := rand.New(rand.NewPCG(seed, 0))
		for rest := sentences; len(rest) > 0 && ctx.Err() == nil; {
			n := 1
			for n < min(len(rest), maxExampleSentences) && !rest[n].NewParagraph {
				n++
			}
			styles := []textStyle{{recase: asWritten, tight: random.IntN(2) == 0}}
			switch random.IntN(16) {
			case 0:
				styles = append(styles, textStyle{recase: strings.ToLower})
			case 1:
				styles = append(styles, textStyle{recase: strings.ToUpper})
			}
			for _, style := range styles {
				if e, hasText := newExample(rest[:n], style); hasText && !yield(e) {
					return
				}
			}
			rest = rest[n:]
		}
	}
}

// A goldToken is a token's place in an example's text.
type goldToken struct {
	start, end int
	role       role // of its first segment
	contracted bool
}

// labelFor returns the gold label of a segment that starts within the token.
func (t goldToken) labelFor(s segment) int {
	r := continues
	if s.start == t.start {
		r = t.role
	}
	return labelOf(r, t.contracted && s.end == t.end)
}

func newExample(sentences []*corpus.Sentence, style textStyle) (e example, hasText bool) {
	text, tokens := writeOut(sentences, style)
	var scanner scanner
	scanner.reset(text)
	if !scanner.nextParagraph() {
		return e, false
	}
	e = example{scanner.paragraph, make([]int, len(scanner.segments))}
	e.applyRules()
	for i, s := range e.segments {
		// A token that starts inside a segment cannot be learned, and is passed over.
		for len(tokens) > 1 && tokens[1].start <= s.start {
			tokens = tokens[1:]
		}
		e.gold[i] = tokens[0].labelFor(s)
	}
	return e, true
}

// mistakes counts the segments whose labels are not the gold ones.
func (e example) mistakes() (n int) {
	for i, s := range e.segments {
		if s.label() != e.gold[i] {
			n++
		}
	}
	return n
}

// writeOut returns the text of the sentences, on one line, and their tokens.
func writeOut(sentences []*corpus.Sentence, style textStyle) (string, []goldToken) {
	var text strings.Builder
	var tokens []goldToken
	for _, s := range sentences {
		written := s.Tokens()
		for i, token := range written {
			form := style.recase(strings.Join(strings.FieldsFunc(token.Form, isSpace), " "))
			if form == "" {
				continue
			}
			gold := goldToken{start: text.Len(), end: text.Len() + len(form), role: startsToken, contracted: token.End-token.Start > 1}
			if i == 0 {
				gold.role = startsSentence
			}
			tokens = append(tokens, gold)
			text.WriteString(form)
			isLast := i == len(written)-1
			followsWideStop := i > 0 && strings.ContainsAny(written[i-1].Form, "。！？") // as a closing quote does
			if token.SpaceAfter || isLast && (!style.tight || !endsLikeSentence(form) && !followsWideStop) {
				text.WriteByte(' ')
			}
		}
	}
	return text.String(), tokens
}
