package patterns

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A case has its entity in brackets, and its value after "=".
func parseCase(c string) (text string, start, end int, value string) {
	text, value, _ = strings.Cut(strings.TrimSpace(c), "=")
	if !strings.Contains(text, "[") {
		text = "It was [" + text + "], he said."
	}
	start, end = strings.Index(text, "["), strings.Index(text, "]")-1
	return strings.NewReplacer("[", "", "]", "").Replace(text), start, end, value
}

func foundInTagging(typ, text string) (all []string) {
	for start, end := range OfType(typ)(text) {
		all = append(all, text[start:end])
	}
	return all
}

func TestPhrasesAreFoundWithTheirValues(t *testing.T) {
	for typ, cases := range map[string]string{
		"MONEY": `$2.5 million=2500000 USD | EUR380=380 EUR | EUR 380=380 EUR | 380EUR=380 EUR | R92 million=92000000 ZAR | RM177 million=177000000 MYR |
			QR27bn=27000000000 QAR | US $ 5 m=5000000 USD | £45.50=45.5 GBP | $.50=0.5 USD | €1.234,56=1234.56 EUR | 1.000.000 €=1000000 EUR | 12,5 €=12.5 EUR |
			CHF 1'250.75=1250.75 CHF | ₹12,34,567=1234567 INR | INR 2 lakh crore=2000000000000 INR | 10 000 euros=10000 EUR | $1.125 billion=1125000000 USD |
			$0.125=0.125 USD | C$5=5 CAD | $5 CAD=5 CAD | $5 million Canadian dollars=5000000 CAD | -$5=-5 USD | $-5=-5 USD | a [$5-million] deal=5000000 USD |
			a [$5] T-shirt=5 USD | 5 dollars and 20 cents=5.2 USD | 75 pence=0.75 GBP | $2.5` + "\n" + `million=2500000 USD | in 2019 [EUR 500] went=500 EUR |
			[500 EUR] 600 EUR=500 EUR | 500 EUR [600 EUR]=600 EUR | from [$5 million] to $7 million=5000000 USD | from [$900] to $1.2 million=900 USD |
			gave [$5] to 10 people=5 USD | the [$5] won it=5 USD |
			the [$2 million] grand prize=2000000 USD | $500.00 CR | $12345678901234567890.01=12345678901234567890.01 USD |
			€1.000 | $1.125 | $1,2,3 | ¥500 | Rs.200 | Z$5 | 75 cents | €5 GBP | €5 Mrd | $2 1/2 million | about $5 | more than $5 | over [$5] | $5-7 million | $5-$7 |
			$5 to $7 billion | between $5 and $7 billion | 5 to 7 million euros | 1 250 euros`,
		"PERCENT": `12%=12 | 12 %=12 | 3.125%=3.125 | 12,5%=12.5 | 1,200 percent=1200 | 0.5 per cent=0.5 | -5%=-5 | .5%=0.5 | from 12 to [10 percent]=10 |
			rose in 2019 to [12%]=12 | 1.000% | 10-12% | 10 to 12 percent | nearly 12% | 2½%`,
		"DATE": `3 May 2024=2024-05-03 | May 3, 2024=2024-05-03 | Friday, May 3rd, 2024=2024-05-03 | the 3rd of May 2024=2024-05-03 | 3 may 2024=2024-05-03 |
			Sept. 3 1776=1776-09-03 | 03MAY2024=2024-05-03 | 2024 May 3=2024-05-03 | 2024-05-03=2024-05-03 | 2024/5/3=2024-05-03 | 2024-05-03T14:30:00Z=2024-05-03 |
			at [2024-05-03] 14:30:00=2024-05-03 | 23.06.1987=1987-06-23 | 6/23/1987=1987-06-23 | 4/4/2024=2024-04-04 | 03-Jun-1987=1987-06-03 | 1987年6月23日=1987-06-23 |
			29 February 2024=2024-02-29 | the [11 September 2001] attacks=2001-09-11 | on [3 May 2024] 20 people=2024-05-03 |
			3/4/24 | 3/4/2024 | 23/06/87 | 29 February 2023 | 2024-04-31 | Monday 3 May 2024 | May 3-5, 2024 | 3 to 5 May 2024 | on [10/2] we | [15 March 1044] BC`,
		"TIME": `at [14:30]=14:30 | 2:30 p.m.=14:30 | 3pm=15:00 | 12 am=00:00 | 12 PM=12:00 | 8.10am=08:10 | at [09:05]=09:05 | 14:30:15=14:30:15 | 1700 UTC=17:00 |
			10:30 GMT=10:30 | 5 p.m. local time=17:00 | at [3:30 in the morning]=03:30 | 3pm-[5pm]=17:00 | [3pm]-5pm=15:00 |
			at [2:30] | 10:30 EST | 5 o'clock | 3-5 pm | between 3 and 5 pm | about 3 pm | around [3 pm] | half past [3 pm]`,
	} {
		for c := range strings.SplitSeq(cases, "|") {
			text, start, end, value := parseCase(c)
			assert.Contains(t, foundInTagging(typ, text), text[start:end], text)
			assert.Equal(t, value, Value(typ, text, start, end, true), text)
		}
	}
}

func TestValuesOfWhatOnlyAModelFinds(t *testing.T) {
	for typ, cases := range map[string]string{
		"MONEY": `two hundred and fifty thousand dollars=250000 USD | a million euros=1000000 EUR | twenty-five pounds=25 GBP | R500=500 ZAR | 50p=0.5 GBP |
			two thousand five hundred yen=2500 JPY | half [a million dollars] | twenty [five dollars] | a multi-[million dollar] deal | millions of dollars |
			[$2.5] million | $[2.5 million] | [$5] to $7 billion | 1,[000 euros] | two and a half million dollars | five to six million dollars | 500`,
		"PERCENT": `five per cent=5 | 1/[2%] | minus [5%] | 5 percentage points`,
		"DATE": `March 2021=2021-03 | 2021-03=2021-03 | 03/2021=2021-03 | 1987=1987 | the first of May, 2020=2020-05-01 | May twenty-third, 2021=2021-05-23 | twenty-[third of May 2021] |
 2010-11 | 2021-13 | May 3 | last week | Wednesday | the 1980s | early 2021 |
			[May 3, 2000] people left | [1200] BC | 2019-2021`,
		"TIME": `14:30=14:30 | noon=12:00 | midnight=00:00 | five pm=17:00 | 25:00 | 14:61 | 13 pm | two hours | [2:30] pm | half past [noon] | 2:14:04`,
		"PHONE": `+1 (202) 555-0143=+12025550143 | 1-800-555-0199=+18005550199 | +44 (0)20 7946 0958 ext. 12=+442079460958 | 0049 30 901820=+4930901820 |
			+39 06 6982 1234=+390669821234 | (202) 555-0143 | 020 7946 0958 | +1 555 0143 000 000 | 1-800-FLOWERS | +`,
	} {
		for c := range strings.SplitSeq(cases, "|") {
			text, start, end, value := parseCase(c)
			assert.Equal(t, value, Value(typ, text, start, end, true), text)
		}
	}
}

func TestOtherLanguagesGetOnlyWhatIsTheSameInAll(t *testing.T) {
	for typ, cases := range map[string]string{
		"MONEY":   `1.234,56 €=1234.56 EUR | 380 EUR=380 EUR | 1.000 € | 1,000 € | $5 | 5 billion €`,
		"PERCENT": `12,5 %=12.5 | 1.125 %`,
		"DATE":    `23.06.1987=1987-06-23 | 03.04.2024`,
		"TIME":    `14:30=14:30 | [3 am] Montag`,
	} {
		for c := range strings.SplitSeq(cases, "|") {
			text, start, end, value := parseCase(c)
			assert.Equal(t, value, Value(typ, text, start, end, false), text)
		}
	}
}

func TestLookalikesAreNoPhrases(t *testing.T) {
	const text = `COP26 and PHP 8 run on AMD 64 and the TOP 10; an N95, R2D2, K2-18b, RS6, TK726, QR702, P2B or R92 weighs 5 pounds at 720p. John 3:16, 16:9, won 25:23.
		See version 1.2.2024, 1/2 cup, by 1/2 inch, on 24/7 duty, 50%20off, the September 11 Commission, the 2019 PM, 24 hrs.`
	for _, typ := range []string{"DATE", "TIME", "MONEY", "PERCENT"} {
		assert.Empty(t, foundInTagging(typ, text), typ)
	}
}

func TestWhatLibrariesWriteIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	check := func(typ, written, want string) {
		require.Equal(t, []string{written}, foundInTagging(typ, "at "+written+" or so"))
		require.Equal(t, want, Value(typ, written, 0, len(written), true), written)
	}
	for range 300 {
		moment := time.Unix(random.Int64N(4e9), 0).UTC()
		for _, layout := range []string{"2 January 2006", "Monday, Jan 2, 2006", "2006-01-02", "02-Jan-2006", time.RFC3339} {
			check("DATE", moment.Format(layout), moment.Format(time.DateOnly))
		}
		for _, layout := range []string{time.Kitchen, "3:04 pm", "15:04 MST"} {
			check("TIME", moment.Format(layout), moment.Format("15:04"))
		}
		whole, cents := random.Int64N(1<<random.IntN(40)), 1+2*random.IntN(50)
		for _, locale := range []string{"en", "de", "fr", "de-CH", "en-IN"} {
			written := message.NewPrinter(language.MustParse(locale)).Sprintf("%.2f EUR", float64(whole)+float64(cents)/100)
			check("MONEY", written, fmt.Sprintf("%d.%02d EUR", whole, cents))
		}
	}
}

func TestRedactionLeavesThePhrasesOfTimestamps(t *testing.T) {
	const text = "Mon, 3 Jun 2024 12:30:45 paid EUR380 at 3pm on 4 May 2024"
	assert.Equal(t, []string{"4 May 2024"}, found("DATE", text))
	assert.Equal(t, []string{"3pm"}, found("TIME", text))
	assert.Equal(t, []string{"EUR380"}, found("MONEY", text))
}

func FuzzPhrases(f *testing.F) {
	f.Add("about US$ 1,000.5 to 2 million dollars and 5 cents, -.5% on Fri, the 3rd-5th of May 2024 at 3-5:30 p.m. UTC, two hundred +1 2021-03 \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range append([]string{"DATE", "PHONE"}, PhraseTypes...) {
			Value(typ, text, 0, len(text), false)
			for start, end := range OfType(typ)(text) {
				require.True(t, 0 <= start && start < end && end <= len(text), "%s at %d to %d", typ, start, end)
				Value(typ, text, start, end, true)
			}
		}
	})
}
