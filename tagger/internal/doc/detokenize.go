package doc

import (
	"strings"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

// detokenize writes sentences out, one on each line, and says where their words are.
func detokenize(sources []*corpus.Sentence) (string, []tokenize.Sentence) {
	var text strings.Builder
	tokenized := make([]tokenize.Sentence, len(sources))
	for i, source := range sources {
		tokenized[i] = detokenizeSentence(&text, source)
		text.WriteByte('\n')
	}
	return text.String(), tokenized
}

func detokenizeSentence(text *strings.Builder, source *corpus.Sentence) tokenize.Sentence {
	tokenized := tokenize.Sentence{Start: text.Len(), NewParagraph: source.NewParagraph}
	words, space := source.Words(), false
	for _, token := range source.Tokens() {
		if space {
			text.WriteByte(' ')
		}
		start, parts := text.Len(), words[token.Start:token.End]
		text.WriteString(token.Form)
		concatenates := strings.Join(parts, "") == token.Form
		for i, word := range parts {
			w := tokenize.Word{Text: word, Start: start, End: text.Len(), Joined: i > 0}
			if concatenates {
				w.End = start + len(word)
				start = w.End
			}
			tokenized.Words = append(tokenized.Words, w)
		}
		space = token.SpaceAfter
	}
	tokenized.End = text.Len()
	return tokenized
}
