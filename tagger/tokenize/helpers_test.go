package tokenize

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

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

// requireSound checks every promise that a result makes about its text.
func requireSound(t require.TestingT, text string, sentences []Sentence) {
	end := 0
	for i, s := range sentences {
		require.NotEmpty(t, s.Words)
		require.LessOrEqual(t, len(s.Words), maxSentenceWords)
		require.Equal(t, [2]int{s.Words[0].Start, s.Words[len(s.Words)-1].End}, [2]int{s.Start, s.End})
		require.False(t, s.Words[0].Joined)
		_, lines := skipSpace(text, end)
		require.Equal(t, i == 0 || lines > 1, s.NewParagraph)
		for j, w := range s.Words {
			require.True(t, w.Text != "" && len(w.Text) <= maxWordBytes && w.Start < w.End, "%+v", w)
			require.Equal(t, w.Text, strings.TrimFunc(w.Text, isSpace))
			if w.Joined && w.Start == s.Words[j-1].Start {
				require.Equal(t, end, w.End)
				continue
			}
			if shared := j+1 < len(s.Words) && s.Words[j+1].Start == w.Start; !shared {
				require.Equal(t, text[w.Start:w.End], w.Text)
			}
			require.Empty(t, strings.TrimFunc(text[end:w.Start], isSpace))
			require.True(t, !utf8.ValidString(text) || utf8.ValidString(w.Text), "%+v", w)
			end = w.End
		}
	}
	require.Empty(t, strings.TrimFunc(text[end:], isSpace))
}

// fragments are what awkward texts are made of.
var fragments = []string{
	"a", "The", "U", "cannot", "du", "Du", "don", "t", "s", "Dr", "www", "com", "http://", "İ", "é", "e\u0301", "12", "ไม่", "เ", "字", "한", "שלום",
	" ", " ", " ", "\t", "\n", "\n", "\r\n", "\r", "\u2028", "\u2029", "\u00A0", "\uFEFF", "\u200D", "\u00AD", "\x00", "\xFF", "\xE2\x80",
	".", ".", ",", "!", "。", "'", "’", "\"", "-", "@", "#", ":", ")", "(", "[", "]", "<", ">", "/", "&", "…", "👩", "🇬",
}

func randomText(random *rand.Rand, n int) string {
	var text strings.Builder
	for range n {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return text.String()
}
