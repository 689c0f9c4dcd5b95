package patterns

import "strings"

// A unit is the meaning of a currency's sign, code or name: its code in ISO 4217, or none
// if several countries use it. "?" follows one that is also something else, such as a
// weight or a model's name, and "/100" one that is a hundredth.
type unit string

const (
	percent         unit = "%"
	dollar          unit = "$"
	unknownCurrency unit = "any"
)

func (u unit) isWeak() bool { return strings.HasSuffix(string(u), "?") }

func (u unit) code() string {
	switch {
	case u == dollar:
		return "USD"
	case shapeAt(string(u), "AAA") > 0:
		return string(u[:3])
	}
	return ""
}

func (u unit) exponent() int {
	if strings.Contains(string(u), "/100") {
		return -2
	}
	return 0
}

var (
	percents = newVocabulary(`%: %|％|percent|per cent|per-cent|pct`)
	// prefixes stand before the number, and currencies after it.
	prefixes   = newVocabulary(currencyCodes + currencySigns + currencyPrefixes)
	currencies = newVocabulary(currencyCodes + currencySigns + currencyNames)
)

// currencyCodes are those of ISO 4217. The weak ones are also words or well-known abbreviations, as in COP26 and PHP 8.
const currencyCodes = `=: AED|AFN|ANG|AOA|ARS|AUD|AWG|AZN|BBD|BDT|BGN|BHD|BIF|BMD|BND|BRL|BTN|BWP|BYN|BZD|CAD|CDF|CHF|CLP|CNY|CRC|CZK|DJF|DKK|DOP|DZD|EGP|ETB|EUR|
	FJD|FKP|GBP|GHS|GMD|GNF|GTQ|GYD|HKD|HNL|HRK|HTG|HUF|IDR|ILS|INR|IQD|IRR|ISK|JMD|JOD|JPY|KES|KGS|KHR|KMF|KPW|KRW|KWD|KYD|KZT|LAK|LBP|LKR|
	LRD|LSL|LYD|MDL|MGA|MKD|MMK|MNT|MRU|MUR|MVR|MWK|MXN|MYR|MZN|NAD|NGN|NIO|NOK|NPR|NZD|OMR|PAB|PGK|PKR|PLN|PYG|QAR|RSD|RUB|RWF|SAR|SBD|SCR|
	SDG|SEK|SGD|SHP|SLE|SRD|SSP|SYP|SZL|THB|TJS|TMT|TND|TTD|TWD|TZS|UAH|UGX|USD|UYU|UZS|VES|VND|VUV|WST|XAF|XCD|XOF|XPF|YER|ZAR|ZMW|ZWG;
	=?: ALL|AMD|BAM|BOB|BSD|COP|CUP|CVE|ERN|GEL|GIP|MAD|MOP|PEN|PHP|RON|SOS|STN|TOP|TRY;`

const currencySigns = `$: $|＄; USD: usd|US$|US $|U.S.$|U.S. $|$US|$ US|USD$|USD $; EUR: €|eur|EUR€; GBP: £|￡|gbp|GB£|GB £|UK£|UK £; INR: ₹|inr; KRW: ₩; RUB: ₽; TRY: ₺; UAH: ₴;
	NGN: ₦; PHP: ₱; VND: ₫; THB: ฿; ILS: ₪; KZT: ₸; GHS: ₵|GH₵|GH¢; PLN: zł; CZK: Kč; CNY: RMB|Rmb|CN¥; JPY: JP¥; EGP: E£; BRL: R$;
	AUD: A$|AU$|AU $|AUD$|AUD $|$A|$AU; CAD: C$|CA$|CA $|CAD$|CAD $|cdn$|cdn $|can$; NZD: NZ$|NZ $|$NZ; HKD: HK$|HK $; SGD: S$|SG$; TWD: NT$|NT $; MXN: MX$|Mex$;
	any: ¥|￥|₿|₨|BTC|kr;`

const currencyPrefixes = `MYR: RM; AED: Dh|Dhs; IDR: Rp|Rp.; KES: KSh|Ksh|KShs; UGX: USh|UShs; TZS: TSh; BDT: Tk; CHF: SFr; SEK: SKr; NOK: NKr; DKK: DKr;
	ZAR?: R; QAR?: QR; SAR?: SR; KWD?: KD; BHD?: BD; OMR?: RO; JOD?: JD; EGP?: LE; TRY?: TL; NGN?: N; EUR?: euro;
	any: Rs|Rs.|kr.|CFA|FCFA; any?: P|K|Sh|Shs|Ft|Fr.|DM|Y`

const currencyNames = `$: dollar|dollars; USD: us dollar|us dollars|u.s. dollar|u.s. dollars|american dollars|united states dollars; USD?: bucks;
	AUD: australian dollar|australian dollars; CAD: canadian dollar|canadian dollars; NZD: new zealand dollars|nz dollars; HKD: hong kong dollars|hk dollars;
	SGD: singapore dollars; TWD: taiwan dollars|new taiwan dollars; EUR: euro|euros; GBP: pounds sterling|sterling|british pounds|quid; GBP?: pound|pounds;
	GBP/100: pence; GBP/100?: p; EUR/100: euro cents|eurocents; USD/100: us cents|u.s. cents; EGP: egyptian pounds; JPY: yen|japanese yen|円;
	CNY: yuan|renminbi|chinese yuan; INR: indian rupees; PKR: pakistani rupees; CHF: swiss franc|swiss francs; MXN: mexican pesos; PHP: philippine pesos;
	RUB: ruble|rubles|rouble|roubles|russian rubles|russian roubles; KRW: korean won|south korean won; KRW?: won; ZAR: rand|south african rand; BRL: reais;
	TRY: turkish lira; SEK: swedish kronor|kronor; NOK: norwegian kroner; DKK: danish kroner; PLN: zloty|zlotys|złoty|złotys; HUF: forint|forints;
	UAH: hryvnia|hryvnias; THB: baht; MYR: ringgit; IDR: rupiah; NGN: naira; BDT: taka; ILS: shekel|shekels; SAR: saudi riyals; GEL: lari|georgian lari;
	any: cent|cents|¢|rupee|rupees|peso|pesos|franc|francs|lira|lire|kroner|krona|dinar|dinars|dirham|dirhams|riyal|riyals|rial|rials|shillings|bitcoin|bitcoins|元`
