package words

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// tokens returns what a corpus makes of text, with ¶ for a run of boundaries.
func tokens(t *testing.T, c *Corpus, text string) string {
	defer c.Close()
	require.NoError(t, c.Read(t.Context(), iotest.HalfReader(strings.NewReader(text)), "f"))
	names := map[int]string{0: "¶"}
	for word, wt := range c.types {
		names[wt.id] = word
	}
	var all []string
	require.NoError(t, c.replay(t.Context(), func(id int, _ shape) {
		if id != 0 || len(all) > 0 && all[len(all)-1] != "¶" {
			all = append(all, names[id])
		}
	}))
	return strings.TrimSuffix(strings.Join(all, " "), " ¶")
}

var splits = map[string]string{
	"I don’t like Tom's well-known “jokes”.":         `I do n't like Tom 's well - known " jokes " .`,
	"Mr. J. Smith left the U.S. in 1999, e.g. twice": "Mr. J. Smith left the U.S. in 0000 , e.g. twice",
	"Wait... it's $3.50--really?!":                   "Wait ... it 's $ 0.00 -- really ? !",
	"l'eau qu'il O'Hara do n't":                      "l' eau qu' il O'Hara do n't",
	"see https://example.org/a-b":                    "see https://example.org/a-b",
	"AT&amp;T &amp;lt; R&D&nbsp;x &copy":             "AT & T < R & D x & copy",
	"\ufeffcafe\u0301 Москва, हिन्दी":                "café Москва , हिन्दी",
	"北京 大学 很大。":                                      "北京 大学 很 大 。",
	"a\r\nb\r\n \r\nc\rd\r\re":                       "a b ¶ c d ¶ e",
	"<doc id=\"1\">\na\n</doc>\n<doc id=\"2\">\nb":   "a ¶ b",
}

func TestTextIsSplitLikeATreebank(t *testing.T) {
	for text, want := range splits {
		require.Equal(t, want, tokens(t, &Corpus{}, text))
	}
	require.Equal(t, "don't e-mail ¶ &amp; 0", tokens(t, &Corpus{Tokenized: true}, "don't e-mail\n&amp; 7\n"))
}

func TestLongLinesAreCutBetweenWords(t *testing.T) {
	line := strings.Repeat("naïve ", maxLineBytes/2) + "end"
	require.Equal(t, line, tokens(t, &Corpus{}, line))
	line = strings.Repeat("字", maxLineBytes)
	require.Equal(t, line, strings.ReplaceAll(tokens(t, &Corpus{}, line), " ", ""))
}

func TestInvalidBytes(t *testing.T) {
	require.Equal(t, "café", tokens(t, &Corpus{Encoding: "latin1"}, "caf\xe9"))
	require.Equal(t, strings.Repeat("a ", 2000)+"b", tokens(t, &Corpus{}, strings.Repeat("a ", 2000)+"caf\xe9 b"))
	var c Corpus
	defer c.Close()
	require.ErrorContains(t, c.Read(t.Context(), strings.NewReader("un\ncaf\xe9"), "f"), "f:2: 1 words are not UTF-8")
}

func FuzzSplitLosesNothing(f *testing.F) {
	for text := range splits {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := bufio.NewScanner(strings.NewReader(text))
		lines.Buffer(nil, 2*maxLineBytes)
		lines.Split(scanLines)
		var joined strings.Builder
		for lines.Scan() {
			joined.WriteString(lines.Text())
			for _, field := range fields(lines.Text(), false) {
				if utf8.ValidString(field) {
					words := appendWords(nil, field)
					require.Equal(t, field, strings.Join(words, ""))
					require.NotContains(t, words, "")
				}
			}
		}
		require.Equal(t, text, joined.String())
	})
}

func read(t *testing.T, text string) *Corpus {
	c := &Corpus{}
	t.Cleanup(func() { require.NoError(t, c.Close()) })
	require.NoError(t, c.Read(t.Context(), strings.NewReader(text), "f"))
	return c
}

func TestSampleHoldsEachWordsNeighbours(t *testing.T) {
	s, err := read(t, "b a Rare a\n\nb a").sample(t.Context(), Options{MinCount: 2, MaxWords: 9})
	require.NoError(t, err)
	const a, b, edge, rare = 0, 1, ^token(boundary), ^token(title)
	require.Equal(t, []string{"a", "b"}, s.words)
	require.Equal(t, [][]neighbours{
		{{edge, b, rare, a}, {a, rare, edge, edge}, {edge, b, edge, edge}},
		{{edge, edge, a, rare}, {edge, edge, a, edge}},
	}, s.occurrences)
}

func TestSampleOfACommonWordIsFair(t *testing.T) {
	s, err := read(t, strings.Repeat("a b ", 3*maxBagOccurrences)+strings.Repeat("a c ", maxBagOccurrences)).sample(t.Context(), Options{MinCount: 1, MaxWords: 9})
	require.NoError(t, err)
	require.Len(t, s.occurrences[0], maxBagOccurrences)
	late := slices.DeleteFunc(s.occurrences[0], func(n neighbours) bool { return s.words[n[contextRadius]] != "c" })
	require.InEpsilon(t, maxBagOccurrences/4, len(late), 0.15)
}

func TestForgottenWordsStartAfresh(t *testing.T) {
	c := read(t, "a a a b b c")
	c.forgetRare(1)
	require.NoError(t, c.Read(t.Context(), strings.NewReader("b b"), "f"))
	s, err := c.sample(t.Context(), Options{MinCount: 1, MaxWords: 9})
	require.NoError(t, err)
	require.Equal(t, []int64{3, 2}, s.counts)
	require.Equal(t, ^token(lower), s.occurrences[0][2][contextRadius])
}

func journeys(t *testing.T) *Corpus {
	text, err := os.ReadFile("../../docs/examples/journeys.txt")
	require.NoError(t, err)
	return read(t, string(text))
}

func TestWordsOfOneSortAreNeighbours(t *testing.T) {
	for _, opts := range []Options{{}, {Method: Windows, Epochs: 100, Dimensions: 16}} {
		table, err := Train(t.Context(), journeys(t), opts)
		require.NoError(t, err)
		for _, sort := range []string{"Susan Omar Priya Tom Elena Kofi", "Chicago Lagos Lisbon Osaka", "letter parcel ticket map", "flew drove sailed walked"} {
			for word := range strings.FieldsSeq(sort) {
				require.Contains(t, strings.Fields(sort), table.Similar(word, 1)[0].Word, "method %d: %s", opts.Method, word)
			}
		}
	}
}

func TestTableDoesNotDependOnThreads(t *testing.T) {
	for _, method := range []Method{Bags, Windows} {
		var stored [2][]byte
		for i := range stored {
			table, err := Train(t.Context(), journeys(t), Options{Method: method, Threads: 1 + 2*i, Dimensions: 20, Classes: []int{9, 4}})
			require.NoError(t, err)
			require.Equal(t, []int{4, 9}, table.Granularities())
			stored[i], _ = table.MarshalBinary()
		}
		require.Equal(t, stored[0], stored[1])
	}
}

func TestTrainSaysWhatIsWrong(t *testing.T) {
	_, err := Train(t.Context(), &Corpus{}, Options{})
	require.ErrorContains(t, err, "give more text")
	_, err = Train(t.Context(), journeys(t), Options{Classes: []int{4, 0}})
	require.ErrorContains(t, err, "a number of classes is 0")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Train(ctx, journeys(t), Options{})
	require.ErrorIs(t, err, context.Canceled)
}
