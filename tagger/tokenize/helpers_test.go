package tokenize

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/corpus/score"
)

// show writes a sentence to a line, with spaces between its words.
func show(sentences []Sentence) string {
	lines := make([]string, len(sentences))
	for i, s := range sentences {
		words := make([]string, len(s.Words))
		for j, w := range s.Words {
			words[j] = w.Text
		}
		lines[i] = strings.Join(words, " ")
	}
	return strings.Join(lines, "\n")
}

// rawText joins sentences by spaces, and paragraphs by blank lines.
func rawText(sentences []*corpus.Sentence) string {
	var text strings.Builder
	for _, s := range sentences {
		if s.NewParagraph {
			text.WriteString("\n\n")
		}
		text.WriteString(s.Text() + " ")
	}
	return text.String()
}

// align scores the tokenizer on the raw text of the gold sentences.
func align(t *testing.T, tokenizer *Tokenizer, gold []*corpus.Sentence) *score.Alignment {
	t.Helper()
	text := rawText(gold)
	var system []*corpus.Sentence
	for _, s := range tokenizer.Split(text) {
		var words []string
		var tokens []corpus.Token
		start := 0
		for i, w := range s.Words {
			if !w.Joined {
				tokens, start = append(tokens, corpus.Token{Start: i}), w.Start
			}
			last := &tokens[len(tokens)-1]
			words, last.Form, last.End = append(words, w.Text), text[start:w.End], i+1
		}
		system = append(system, corpus.NewSentence(words, tokens))
	}
	report, err := score.Align(gold, system, nil, score.Options{})
	require.NoError(t, err)
	return report.Alignment
}
