package tokenize

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/crf"
	"github.com/chaintag/chaintag/internal/shared"
)

// sentence builds a gold sentence. A space or "|" parts its tokens, "_" is a
// space within one, and "du=de+le" is a token of two words.
func sentence(notation string) *corpus.Sentence {
	var words []string
	var tokens []corpus.Token
	for chunk := range strings.FieldsSeq(notation) {
		for token := range strings.SplitSeq(strings.ReplaceAll(chunk, "_", " "), "|") {
			form, parts, contracted := strings.Cut(token, "=")
			if !contracted {
				parts = form
			}
			start := len(words)
			words = append(words, strings.Split(parts, "+")...)
			tokens = append(tokens, corpus.Token{Form: form, Start: start, End: len(words)})
		}
		tokens[len(tokens)-1].SpaceAfter = true
	}
	return corpus.NewSentence(words, tokens)
}

// treebank draws sentences that take one phrase from each list.
func treebank(seed uint64, n int, separator string, lists ...[]string) []*corpus.Sentence {
	random := rand.New(rand.NewPCG(seed, 0))
	sentences := make([]*corpus.Sentence, n)
	for i := range sentences {
		var phrases []string
		for _, list := range lists {
			phrases = append(phrases, list[random.IntN(len(list))])
		}
		sentences[i] = sentence(strings.Join(phrases, separator))
		sentences[i].NewParagraph = i%5 == 0
	}
	return sentences
}

// invented has conventions that the rules do not share.
func invented(seed uint64, n int) []*corpus.Sentence {
	return treebank(seed, n, " ",
		[]string{"Mira", "Zq. Tol", "Kel'ka=Kel+'ka", "Oru'ka=Oru+'ka", "Fen'ka=Fen+'ka", "Dorn"},
		[]string{"sees", "red|-|eats", "ex-takes", "blue|-|finds", "sells 10_000"},
		[]string{"du=de+le pain|.", "bread|.", "fish|!", "salt du|."})
}

// stored returns a tokenizer of the invented treebank, in format version 1.
func stored(t testing.TB) *Tokenizer {
	t.Helper()
	data, err := os.ReadFile("testdata/v1.tokenizer")
	require.NoError(t, err)
	tokenizer, err := Parse(data)
	require.NoError(t, err)
	return tokenizer
}

func TestVersion2SplitsAsVersion1Does(t *testing.T) {
	data, err := os.ReadFile("testdata/v2.tokenizer")
	require.NoError(t, err)
	tokenizer, err := Parse(data)
	require.NoError(t, err)
	const text = "Kel'ka sells 10 000 du pain. Zq. Tol red-eats fish!"
	require.Equal(t, stored(t).Split(text), tokenizer.Split(text))
	require.NotEqual(t, Split(text), tokenizer.Split(text))
}

func train(t *testing.T, sentences []*corpus.Sentence, opts Options) *Tokenizer {
	t.Helper()
	tokenizer, err := Train(t.Context(), sentences, opts)
	require.NoError(t, err)
	return tokenizer
}

func marshal(t testing.TB, tokenizer *Tokenizer) []byte {
	t.Helper()
	data, err := tokenizer.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestTrainLearnsConventions(t *testing.T) {
	gold := invented(2, 100)
	require.Less(t, align(t, nil, gold).Words.F1, 0.8)
	for _, tokenizer := range []*Tokenizer{train(t, invented(1, 300), Options{}), stored(t)} {
		scores := align(t, tokenizer, gold)
		require.Equal(t, [2]float64{1, 1}, [2]float64{scores.Words.F1, scores.Sentences.F1})
		require.Equal(t, []Word{
			{"Zoë", 0, 4, false}, {"’ka", 4, 9, true}, {"sells", 10, 15, false}, {"10 000", 16, 22, false},
			{"de", 23, 25, false}, {"le", 23, 25, true}, {"pain", 26, 30, false}, {".", 30, 31, false},
		}, tokenizer.Split("Zoë’ka sells 10 000 du pain.")[0].Words)
		require.Equal(t, "Mira sells 10 000 bread .", show(tokenizer.Split("Mira sells 10\n000 bread.")), "no word holds a line end")
	}
}

func TestTrainLearnsScriptWithoutSpaces(t *testing.T) {
	lists := [][]string{{"小猫", "老师", "我"}, {"喜欢", "看", "看见"}, {"小|鱼", "老|房子", "师傅"}, {"。"}}
	tokenizer := train(t, treebank(1, 200, "|", lists...), Options{})
	require.Equal(t, "老师 看见 老 房子 。\n小猫 看 小 鱼 。", show(tokenizer.Split("老师看见老房子。小猫看小鱼。")))
}

func TestSubstituteKeepsCapital(t *testing.T) {
	c := learnContractions([]*corpus.Sentence{sentence("àl=à+le àl=à+le àl=a+l")})
	require.Equal(t, []Word{{"À", 1, 4, false}, {"le", 1, 4, true}}, c.expand(nil, Word{"Àl", 1, 4, false}))
}

func TestDecomposedAccentsSplitAlike(t *testing.T) {
	tokenizer := train(t, treebank(1, 200, " ", []string{"Mira", "Dorn"}, []string{"às=as+e", "és", "sees"}, []string{"fish|."}), Options{})
	const text = "É. Dorn às fish."
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		require.Equal(t, "É. Dorn as e fish .", norm.NFC.String(show(tokenizer.Split(form.String(text)))))
	}
}

func TestModelDependsOnlyOnItsData(t *testing.T) {
	data := marshal(t, train(t, invented(1, 100), Options{Threads: 1}))
	require.Equal(t, data, marshal(t, train(t, invented(1, 100), Options{Threads: 3})))
	for _, data := range [][]byte{data, marshal(t, nil)} {
		parsed, err := Parse(data)
		require.NoError(t, err)
		require.Equal(t, data, marshal(t, parsed))
		_, err = Parse(data[:len(data)-1])
		require.ErrorContains(t, err, "damaged")
	}
}

func TestTrainOnLittleKeepsTheRules(t *testing.T) {
	requireSentences(t, train(t, []*corpus.Sentence{sentence("It rains|."), sentence("We stay|.")}, Options{}))
}

func TestTrainFails(t *testing.T) {
	_, err := Train(t.Context(), nil, Options{})
	require.ErrorContains(t, err, "at least one sentence")
}

func TestInterruptGivesNoWorseThanTheRules(t *testing.T) {
	gold := invented(2, 100)
	rules := align(t, nil, gold).Words.F1
	for iterations, least := range map[int]float64{0: rules, 1: rules, 2: rules, 10: 0.99} {
		ctx, cancel := context.WithCancel(t.Context())
		stop := func(p crf.Progress) {
			if p.Iteration == iterations {
				cancel()
			}
		}
		stop(crf.Progress{})
		tokenizer, err := Train(ctx, invented(1, 300), Options{Progress: stop})
		require.ErrorIs(t, err, context.Canceled)
		require.NotNil(t, tokenizer)
		tokenizer, err = Parse(marshal(t, tokenizer))
		require.NoError(t, err)
		require.GreaterOrEqual(t, align(t, tokenizer, gold).Words.F1, least, iterations)
	}
}

func TestTrainKeepsToTheMemoryLimit(t *testing.T) {
	sentences := invented(1, 3000)
	_, err := Train(t.Context(), sentences, Options{MemoryLimit: 1000})
	lack, ok := errors.AsType[*crf.MemoryError](err)
	require.True(t, ok, err)
	tight := Options{MemoryLimit: lack.Need}
	require.Equal(t, marshal(t, train(t, sentences, Options{})), marshal(t, train(t, sentences, tight)))
}

func TestTrainOnRealTreebanks(t *testing.T) {
	read := func(name string) []*corpus.Sentence {
		sentences, err := corpus.ReadFile(shared.Path(t, "data/"+name+".conllu.gz"), corpus.Options{})
		require.NoError(t, err)
		return sentences
	}
	for name, words := range map[string]float64{"ewt": 0.98, "ud-gd": 0.94, "ud-th": 0.72} {
		sentences := read(name + "/dev")
		half := len(sentences) / 2
		learned := align(t, train(t, sentences[:half], Options{}), sentences[half:])
		require.Greater(t, learned.Words.F1, max(words, align(t, nil, sentences[half:]).Words.F1), name)
	}
}

// FuzzParse mends the checksum, so that changes reach the payload.
func FuzzParse(f *testing.F) {
	const header, checksum = 16, 4
	for _, data := range [][]byte{marshal(f, stored(f)), marshal(f, nil)} {
		f.Add(data[header : len(data)-checksum])
	}
	empty := format.NewWriter().Finish()[:header:header]
	f.Fuzz(func(t *testing.T, payload []byte) {
		data := append(empty, payload...)
		data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
		if tokenizer, err := Parse(data); err == nil {
			const text = "Kel'ka sells 10 000 du pain. Zq. Tol red-eats fish!"
			requireSound(t, text, tokenizer.Split(text))
		}
	})
}

func TestHyphenatedCliticsFollowNewWords(t *testing.T) {
	sentences := treebank(1, 60, " ", []string{"Ele", "Ela"}, []string{"vê-se=vê+se", "lava-se=lava+se", "senta-se=senta+se", "fala"}, []string{"aqui|.", "bem|."})
	learnt, err := Train(t.Context(), sentences, Options{})
	require.NoError(t, err)
	require.Equal(t, []Word{{"Deita", 4, 12, false}, {"se", 4, 12, true}}, learnt.Split("Ela Deita-se aqui.")[0].Words[1:3])
}
