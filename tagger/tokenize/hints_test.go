package tokenize_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/chaintag/chaintag/internal/wordfold"
	"github.com/chaintag/chaintag/tagger"
	"github.com/chaintag/chaintag/tagger/chinese"
	"github.com/chaintag/chaintag/tagger/english"
	"github.com/chaintag/chaintag/tagger/french"
	"github.com/chaintag/chaintag/tagger/tokenize"
)

func TestHintsChangeNoWordOrName(t *testing.T) {
	hints := []string{"\u00ad", "\u200c", "\u200d", "\u2060", "\ufeff", "\u00ad\u200d"}
	read := func(model *tagger.Tagger, text string) (found []string) {
		for _, s := range model.Tag(text) {
			for _, token := range s.Tokens {
				found = append(found, wordfold.Normalise(token.Text))
			}
			for _, e := range s.Entities {
				found = append(found, e.Type+" "+wordfold.Normalise(text[e.Start:e.End]))
			}
			found = append(found, "\n")
		}
		return found
	}
	for text, model := range map[string]*tagger.Tagger{
		"Dr. Susan Miller didn't fly to Washington. She cannot pay 1,200.": english.Tagger(),
		"Jean Dupont parle du musée d'Orsay à Marseille.":                  french.Tagger(),
		"王小明在北京大学学习。":                                                      chinese.Tagger(),
	} {
		random := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			var hinted strings.Builder
			for _, r := range text {
				hinted.WriteRune(r)
				if random.IntN(4) == 0 {
					hinted.WriteString(hints[random.IntN(len(hints))])
				}
			}
			require.Equal(t, read(model, text), read(model, hinted.String()), "%+q", hinted.String())
		}
	}
}

func TestWordsKeepTheirHintsAndJoiners(t *testing.T) {
	words := []string{"Wash\ufeffing\u00adton", "می\u200cخواهم", "👩🏽\u200d🚀", "🏳️\u200d🌈", "क्\u200dष"}
	var got []string
	for _, w := range tokenize.Split(strings.Join(words, " "))[0].Words {
		got = append(got, w.Text)
	}
	assert.Equal(t, words, got)
	for _, word := range words[1:] {
		assert.Equal(t, word, wordfold.Normalise(word))
	}
	for _, w := range tokenize.Split("a" + strings.Repeat("\u00ad", 3000) + "b")[0].Words {
		assert.LessOrEqual(t, len(w.Text), 2048)
	}
}

func TestStressMarksChangeNoWord(t *testing.T) {
	const plain, stressed = "Она большая, т. е. столица.", "Она\u0301 бо\u0300льша\u0301я, т. е. столи\u0301ца."
	read := func(text string) (words []string) {
		for _, s := range tokenize.Split(text) {
			for _, w := range s.Words {
				assert.Equal(t, text[w.Start:w.End], w.Text)
				words = append(words, wordfold.Normalise(w.Text))
			}
		}
		return words
	}
	assert.Equal(t, read(plain), read(stressed))
	assert.Equal(t, "ѓѝé", wordfold.Normalise("г\u0301и\u0300e\u0301"), "these are letters")
}
