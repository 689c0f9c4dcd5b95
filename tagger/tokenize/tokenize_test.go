package tokenize

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRulesFindWords(t *testing.T) {
	for text, want := range map[string]string{
		"I can't, DON’T and cannot see Jo's":       "I ca n't , DO N’T and can not see Jo 's",
		"O'Neil's l'eau rock'n'roll":               "O'Neil 's l' eau rock'n'roll",
		"$1,200.50 (3.5%) at 10:30 on 1/2/2020":    "$ 1,200.50 ( 3.5 % ) at 10:30 on 1/2/2020",
		"well-known B52 AT&T snake_case and/or":    "well-known B52 AT&T snake_case and / or",
		"(see https://a.org/x_(y)?q=1), www.b.io!": "( see https://a.org/x_(y)?q=1 ) , www.b.io !",
		"example.com/a-b/c, <jo.ng+x@c-d.co.uk>.":  "example.com/a-b/c , < jo.ng+x@c-d.co.uk > .",
		"@jo_1 #go2 #1 &amp; ok:) :-( <3":          "@jo_1 #go2 # 1 &amp; ok :) :-( <3",
		"Wait... what?! no--yes":                   "Wait ... what ?! no -- yes",
		"👨‍👩‍👧👍🏽🇬🇧🇫🇷 1️⃣ Zoe\u0308":                "👨‍👩‍👧 👍🏽 🇬🇧 🇫🇷 1️⃣ Zoe\u0308",
		"שלום, हिन्दी 한국어 мир 世界 カタカナ":             "שלום , हिन्दी 한국어 мир 世 界 カタカナ",
		"\uFEFFa\xFFb\u00A0c\u3000한\xE2\x80":       "a \xFF b c 한 \xE2 \x80",
		" \n\t":                                    "",
	} {
		assert.Equal(t, want, show(Split(text)))
	}
}

// sentenceCases mark each boundary with "¦".
var sentenceCases = []string{
	"Gen. Lee met J. K. Rowling on Sept. 5, e.g. at No. 5 in St. Louis. ¦Nobody came.",
	"Acme Inc. said so in the U.S. ¦The U.S. Senate agreed.",
	"It sails at 7 p.m. ¦Tilda knows. ¦The Mech. & Elec. building shuts at 5 p.m. ¦Dr. Osk has a key.",
	`"Stop!" he said. ¦"Why?" ¦She left (at last). ¦So did I. ¦Then it rained.`,
	"It fell in 1805. [6] ¦Others stayed.[7][8] ¦Few knew.",
	"i saw mr. ng today. ¦he was late.",
	"SEN. REED QUITS. ¦MARKETS FALL.",
	"你好。¦再见！¦好",
	"We spoke for a long while about the plan with Susan\nMiller, who said that she would take the train to\nChicago.",
	"Susan Miller flew to\r\nChicago on Monday.",
	"# Title\n¦Some text follows\n¦- one item\n¦- another\n¦1. First step\n¦2. Second step",
	"hey\n¦are you coming tonight??\n¦yes\n¦see you",
	"To: jo@example.org\n¦Subject: Plans\n¦Hi Jo,\n¦Could you send me the plans for the new bridge by Friday?\n¦Thanks,\n¦Al",
	"Thanks,\n¦Maria Gonzalez\n¦Acme Widgets Inc.",
	"<h1 id=\"a\">\n¦no stop\n \n¦at all\u2029¦here",
}

func requireSentences(t *testing.T, tokenizer *Tokenizer) {
	t.Helper()
	for _, want := range sentenceCases {
		text := strings.ReplaceAll(want, "¦", "")
		var got strings.Builder
		from := 0
		for _, s := range tokenizer.Split(text)[1:] {
			got.WriteString(text[from:s.Start] + "¦")
			from = s.Start
		}
		assert.Equal(t, want, got.String()+text[from:])
	}
}

func TestRulesFindSentences(t *testing.T) { requireSentences(t, nil) }

func TestOffsetsCountBytes(t *testing.T) {
	const text = "“Zoë” didn’t 🚣 to\u00A0Quenby.\r\n\r\nOsk\tdid.\u2028Yes\n"
	sentences := Split(text)
	requireSound(t, text, sentences)
	require.Equal(t, "“ Zoë ” did n’t 🚣 to Quenby .\nOsk did .\nYes", show(sentences))
	require.Equal(t, Word{"Zoë", 3, 7, false}, sentences[0].Words[1])
	require.Equal(t, Word{"n’t", 14, 19, true}, sentences[0].Words[4])
	require.Equal(t, Word{"Quenby", 29, 35, false}, sentences[0].Words[7])
	require.Equal(t, Word{"Yes", 51, 54, false}, sentences[2].Words[0])
}

func TestNoByteIsLost(t *testing.T) {
	for _, tokenizer := range []*Tokenizer{nil, {}, stored(t)} {
		var b Buffer
		for seed := range uint64(1000) {
			text := randomText(rand.New(rand.NewPCG(seed, 0)), 40)
			requireSound(t, text, tokenizer.SplitInto(&b, text))
		}
	}
}

func TestLongRunsAreCapped(t *testing.T) {
	for _, tokenizer := range []*Tokenizer{nil, stored(t)} {
		for _, unit := range append([]string{"a ", "a-", "a@", "a.", "\u0301", "[1]", "a한"}, fragments...) {
			text := strings.Repeat(unit, 2500)
			requireSound(t, text, tokenizer.Split(text))
		}
	}
}

func TestWarmBufferDoesNotAllocate(t *testing.T) {
	text := strings.Join(sentenceCases, "\n\n") + " Du pain, don't 한국어 https://a.org jo@b.org"
	for _, tokenizer := range []*Tokenizer{nil, stored(t)} {
		var b Buffer
		tokenizer.SplitInto(&b, text) // a word enters the cache when it comes again
		require.Zero(t, testing.AllocsPerRun(5, func() { tokenizer.SplitInto(&b, text) }))
	}
}

func TestSplitIsSafeForConcurrentUse(t *testing.T) {
	tokenizer := stored(t)
	var group sync.WaitGroup
	for seed := range uint64(32) {
		group.Go(func() {
			text := randomText(rand.New(rand.NewPCG(seed, 0)), 200)
			first := tokenizer.Split(text)
			tokenizer.Split("Another text must not overwrite it.")
			assert.Equal(t, tokenizer.SplitInto(new(Buffer), text), first)
		})
	}
	group.Wait()
}

func FuzzSplit(f *testing.F) {
	for _, text := range append([]string{strings.Join(fragments, "")}, sentenceCases...) {
		f.Add(text)
	}
	learned := stored(f)
	f.Fuzz(func(t *testing.T, text string) {
		requireSound(t, text, Split(text))
		requireSound(t, text, learned.Split(text))
	})
}

func BenchmarkSplitInto(b *testing.B) {
	text := strings.Join(sentenceCases, "\n\n")
	for name, tokenizer := range map[string]*Tokenizer{"rules": nil, "learned": stored(b)} {
		b.Run(name, func(b *testing.B) {
			var buffer Buffer
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				tokenizer.SplitInto(&buffer, text)
			}
		})
	}
}

func TestCitationsAndAbbreviationsEndNoSentence(t *testing.T) {
	for text, sentences := range map[string]int{
		"See Osk v. Varn, 123 F. Supp. 2d 456 (S.D.N.Y. 2000), and 42 U.S.C. § 1983.": 1,
		"It rests on Fed. R. Civ. P. 12 and Cal. Civ. Code § 1714.":                   1,
		"Id. at 460.": 1,
		"Assoc. Prof. Lee of Osk Mfg. Co. banks at First Natl. Bank.": 1,
		"Take it for 3 wks. and then stop.":                           1,
		"Rates were cut by the Fed. Investors cheered.":               2,
		"I met Ann. Ed came too.":                                     2,
		"She works at Osk Mfg. The pay is good.":                      2,
	} {
		require.Len(t, Split(text), sentences, text)
	}
}
