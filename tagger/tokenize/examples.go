package tokenize

import (
	"math/rand/v2"
	"strings"

	"github.com/chaintag/chaintag/corpus"
)

// An example is a paragraph as the rules label it, with its right labels.
type example struct {
	paragraph
	labels []int
}

// maxRun is the most sentences in an example, for treebanks that mark no paragraphs.
const maxRun = 30

// A style is a way to write a treebank's sentences out.
type style struct {
	spell func(string) string
	tight bool // leave no space after a stop if the treebank has none
}

// makeExamples writes out each paragraph as it stands, and some once more in
// another style, so that the model leans less on any one.
func makeExamples(sentences []*corpus.Sentence, seed uint64) (examples []example) {
	random := rand.New(rand.NewPCG(seed, 0))
	asWritten := func(s string) string { return s }
	for len(sentences) > 0 {
		n := 1
		for n < min(len(sentences), maxRun) && !sentences[n].NewParagraph {
			n++
		}
		run := sentences[:n]
		sentences = sentences[n:]

		examples = appendExample(examples, run, style{asWritten, random.IntN(2) == 0})
		switch random.IntN(16) {
		case 0:
			examples = appendExample(examples, run, style{spell: strings.ToLower})
		case 1:
			examples = appendExample(examples, run, style{spell: strings.ToUpper})
		}
	}
	return examples
}

// A goldToken is a token's place in an example's text.
type goldToken struct {
	start, end        int
	first, contracted bool
}

func appendExample(examples []example, sentences []*corpus.Sentence, style style) []example {
	text, tokens := writeOut(sentences, style)
	var s scanner
	if s.reset(text); !s.nextParagraph() {
		return examples
	}
	s.applyRules()
	e := example{s.paragraph, make([]int, len(s.atoms))}
	for i, a := range s.atoms {
		gold := atom{role: continues}
		// A token that starts inside an atom cannot be learned, and is passed over.
		for len(tokens) > 1 && tokens[1].start <= a.start {
			tokens = tokens[1:]
		}
		if token := tokens[0]; token.start == a.start && token.first {
			gold.role = startsSentence
		} else if token.start == a.start {
			gold.role = startsToken
		}
		gold.contracted = tokens[0].contracted && tokens[0].end == a.end
		e.labels[i] = gold.label()
	}
	return append(examples, e)
}

// writeOut returns the text of the sentences, on one line, and their tokens.
func writeOut(sentences []*corpus.Sentence, style style) (string, []goldToken) {
	var text strings.Builder
	var tokens []goldToken
	for _, s := range sentences {
		written := s.Tokens()
		for i, token := range written {
			form := style.spell(strings.Join(strings.FieldsFunc(token.Form, isSpace), " "))
			if form == "" {
				continue
			}
			tokens = append(tokens, goldToken{text.Len(), text.Len() + len(form), i == 0, token.End-token.Start > 1})
			text.WriteString(form)
			if token.SpaceAfter || i == len(written)-1 && (!style.tight || !endsLikeSentence(form)) {
				text.WriteByte(' ')
			}
		}
	}
	return text.String(), tokens
}
