package detect

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func offer(t testing.TB, codes string) (offered []Language) {
	for code := range strings.FieldsSeq(codes) {
		l, isKnown := Parse(code)
		require.True(t, isKnown, code)
		offered = append(offered, l)
	}
	return offered
}

const ten = "en de fr es pt it nl ru zh ja"

const german = "Der Vorstand traf sich gestern in München und sprach über die neuen Pläne."

func TestChoose(t *testing.T) {
	for code, texts := range map[string][]string{
		"de": {german, "Er flog nach Berlin.", strings.ToUpper(german), "Die Rechnung 4711 vom 03.05.2024 über 1.250,00 € ist noch offen: https://example.org/pay?id=4711"},
		"fr": {"Au printemps, la rivière déborde.", "J’ai oublié l’adresse qu’elle m’a donnée."},
		"es": {"El coche está sucio y quiero lavarlo hoy."},
		"pt": {"O diretor nos recebeu ontem."},
		"it": {"Domani andiamo al mare con i bambini."},
		"nl": {"Morgen gaan we met de kinderen naar het strand."},
		"ru": {"Завтра мы поедем на море.", "За́втра мы пое́дем на мо́ре.", "@anna спасибо!"},
		"zh": {"他在比赛中将担任队长。", "陳國華從臺灣飛到美國，在學校教書。"},
		"ja": {"駅はどこですか？", "東京駅発広島行新幹線の運転再開"},

		"ca":  {"Ahir vam anar a la platja amb els nens, però feia molt de fred i vam tornar aviat."},
		"gl":  {"Onte fomos á praia cos nenos, pero facía moito frío e volvemos á casa nunha hora, xa que non había ninguén."},
		"uk":  {"Учора ми їздили на море з дітьми, але було дуже холодно."},
		"af":  {"Ons het gister saam met die kinders strand toe gegaan, maar dit was baie koud en ek wou nie swem nie."},
		"pl":  {"Wczoraj pani Małgorzata Wiśniewska pojechała do Krakowa i rozmawiała z dyrektorem banku."},
		"ko":  {"내일 아이들과 바다에 갑니다."},
		"und": {"ხვალ ბავშვებთან ერთად ზღვაზე მივდივართ, თუ კარგი ამინდი იქნება."},

		"en": {
			"", "Thanks, Pierre!", "Ciao!", "Dzień dobry", "12 345,67 € \xff\xfe", "lol ¯\\_(ツ)_/¯", "Please ask 王小明 to call me tomorrow.",
			"https://example.de/der/die/das/und/ist/nicht?mit=einem", "der.die(das) und_ist = nicht/mit; ein2",
			"Małgorzata Wiśniewska\nKrzysztof Wójcik\nŁukasz Dąbrowski\nAgnieszka Woźniak\nPaweł Kozłowski\nJoanna Szymańska",
			"MAŁGORZATA WIŚNIEWSKA, KRZYSZTOF WÓJCIK, ŁUKASZ DĄBROWSKI, AGNIESZKA WOŹNIAK",
			strings.Repeat("2024-05-03 12:00:01 sie 200 /index.html\n", 500),
			"Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore et dolore magna aliqua.",
		},
	} {
		for _, text := range texts {
			assert.Equal(t, code, Choose(text, offer(t, ten)).Code(), "%.80s", text)
		}
	}
}

func TestTheFirstLanguageTakesWhatIsDoubtful(t *testing.T) {
	offered := offer(t, "fr de")
	assert.Equal(t, "fr", Choose("OK", offered).Code())
	assert.Equal(t, "de", Choose(german, offered).Code())
	assert.Equal(t, "en", Choose("The board met yesterday and talked about what they would do with the new plans.", offered).Code())
}

func TestALongTextIsSampledAllThrough(t *testing.T) {
	text := strings.Repeat("This is the header of the page, which comes before all that matters. ", 30) + strings.Repeat(german+" Sie wird morgen nicht kommen, weil ihr Zug ausfällt. ", 300)
	assert.Equal(t, "de", Choose(text, offer(t, ten)).Code())
	assert.Equal(t, "bc fg jk ", sample("abcdefghijkl", 3, 2))
}

func TestAccentsMayBeDecomposed(t *testing.T) {
	composed, decomposed := weigh(german), weigh(norm.NFD.String(german))
	assert.Equal(t, composed.totals(), decomposed.totals())
}

func TestWords(t *testing.T) {
	var words []string
	others := Words(`« Well, l'été (so-called) Paris a.b x2 @ann ok😀 iPhone Москва »`, func(w Word) { words = append(words, w.Text) })
	assert.Equal(t, []string{"Well", "l'été", "so-called", "ok", "Москва"}, words)
	assert.Equal(t, 5, others)
}

func TestTallyIsTheSumOfTheRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var sum tally
		var want [2 * rowBytes]uint16
		for range random.IntN(2 * SampleBytes) {
			at := random.IntN(Rows)
			row := model[at*rowBytes:][:rowBytes]
			f := Feature(at) + Rows*(Feature(row[rowBytes-2])+Feature(row[rowBytes-1])<<8)
			require.False(t, sum.add(f+Rows), "another feature has no claim to the row")
			require.True(t, sum.add(f))
			for l := range want {
				want[l] += uint16(row[l/2] >> (l % 2 * 4) & maxWeight)
			}
		}
		require.Equal(t, want, sum.totals())
	}
}

func FuzzChoose(f *testing.F) {
	offered := offer(f, ten)
	f.Add(german)
	f.Add("a\u0301\u00ad'-\xcc 東京\ufe0f")
	f.Fuzz(func(t *testing.T, text string) {
		Words(text, func(w Word) { assert.Contains(t, text, w.Text) })
		assert.NotEqual(t, traditional, Choose(strings.Repeat(text, 20), offered))
	})
}
