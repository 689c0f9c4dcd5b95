package tokenize

import (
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
func makeExamples(sentences []*corpus.Sentence, seed uint64) (examples []example) {
	random := rand.New(rand.NewPCG(seed, 0))
	asWritten := func(s string) string { return s }
	for len(sentences) > 0 {
		n := 1
		for n < min(len(sentences), maxExampleSentences) && !sentences[n].NewParagraph {
			n++
		}
		run := sentences[:n]
		sentences = sentences[n:]

		examples = appendExample(examples, run, textStyle{recase: asWritten, tight: random.IntN(2) == 0})
		switch random.IntN(16) {
		case 0:
			examples = appendExample(examples, run, textStyle{recase: strings.ToLower})
		case 1:
			examples = appendExample(examples, run, textStyle{recase: strings.ToUpper})
		}
	}
	return examples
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

func appendExample(examples []example, sentences []*corpus.Sentence, style textStyle) []example {
	text, tokens := writeOut(sentences, style)
	var scanner scanner
	scanner.reset(text)
	if !scanner.nextParagraph() {
		return examples
	}
	e := example{scanner.paragraph, make([]int, len(scanner.segments))}
	e.applyRules()
	for i, s := range e.segments {
		// A token that starts inside a segment cannot be learned, and is passed over.
		for len(tokens) > 1 && tokens[1].start <= s.start {
			tokens = tokens[1:]
		}
		e.gold[i] = tokens[0].labelFor(s)
	}
	return append(examples, e)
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
			if token.SpaceAfter || isLast && (!style.tight || !endsLikeSentence(form)) {
				text.WriteByte(' ')
			}
		}
	}
	return text.String(), tokens
}
