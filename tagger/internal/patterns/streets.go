package patterns

import (
	"bytes"
	"iter"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// A streetWord says where a word stands in the name of a street, and what more must show that it is one.
type streetWord uint8

const (
	leads       streetWord = 1 << iota // "Rua das Flores"
	mayLead                            // with a house number, as it has other meanings: "via Roma 5"
	trails                             // with a house number: "Berliner Straße 5"
	preposition                        // with a capital, and a house number that ends the phrase: "Am Anger 5,"
	abbreviated                        // so a period after it ends no sentence
)

// English addresses are left to its model, which has learnt them.
//
//nolint:misspell // they are in many languages
var streetWords = sync.OnceValue(func() map[string]streetWord {
	table := map[string]streetWord{}
	for kind, words := range map[streetWord]string{
		leads: `rue allée impasse chemin quai faubourg ruelle sentier lotissement
			calle c/ avenida avda avd paseo pº pza ctra carretera carrer avinguda passeig plaça rúa travesía glorieta callejón urbanización bulevar calzada
			rua travessa praça praceta rodovia estrada beco calçada viale v.le p.za p.zza c.so piazza piazzale vicolo lungomare contrada
			ул улица улице улицу улицы проспект проспекте пр-т пр-кт просп переулок переулке бульвар бульваре б-р набережная набережной наб шоссе проезд мкр`,
		mayLead: `avenue av boulevard bd bld place route cours square passage cité résidence esplanade promenade chaussée
			plaza pl camino ronda rambla carrera cra cl pasaje vía polígono alameda al largo r via corso strada borgo località salita
			straße strasse platz allee laan plein пр пер пл площадь площади`,
		trails: `straße strasse str weg platz gasse allee ring damm ufer chaussee markt straat laan plein gracht kade singel dijk steenweg
			ул улица улице проспект проспекте пр-т просп переулок переулке пер бульвар бульваре набережная набережной наб шоссе проезд площадь площади`,
		preposition: `am an im auf unter hinter zum zur`,
		abbreviated: `av avd avda bd bld cl cra ctra pl pº pza al r str ул просп пр пер пл наб мкр`,
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] |= kind
		}
	}
	return table
})

// streetEndings trail within a compound, as in "Lindenstraße".
var streetEndings = strings.Fields(`straße strasse str weg platz gasse allee -ring damm ufer chaussee markt pfad steig graben
	straat laan plein gracht kade singel dijk dreef steeg kerkpad`)

// The parts of an address.
const (
	particles = `(?:(?:d[aeiou]s?|de[ilmnr]|dell[aeo]|degli|l[aeo]s?|el|v[ao]n|het|aux?|sur|[yei]) |(?:[dlDL]|dell)['’])*`
	nameWord  = `\p{Lu}[\pL\pM'’-]*`
	name      = particles + `(?:\d\d?[.º°]? ` + particles + `)?` + nameWord + `(?: ` + particles + nameWord + `)*`
	longName  = `(?:` + particles + `(?:\d\d?[.º°]?|\p{Lu}\pL{0,4}\.|` + nameWord + `) )*` + particles + nameWord // with the likes of "Dr."
	house     = `(?:, ?| )(?i:(?:n|nr|no|n[uú]m|número|km|д|дом)[.°º]* ?|[#№] ?)?(?:(?i:s/n)|\d{1,4}(?:[-/]\w{1,4}| ?# ?[\d-]+|[,.]\d{1,3}| ?(?:bis|ter|hs)\b|\pL| [A-H]\b)*)`
	flat      = `(?:[,.]? ?[-–]? ?(?i:(?:piso|planta|puerta|portal|esc|bloque|bloco|apto?|appt|apartamento|appartement|bât|bâtiment|étage|sala|casa|studio|int|interno|scala|piano|bus|top|whg|` +
		`кв|квартира|корп|корпус|к|стр|строение|оф|офис)\.? ?(?:\d+\pL?|[a-z]\b)|(?:baj[oa]|ático|izq|izda|izquierda|dcha|der|derecha|esq|dto|andar|r/c)\b)|` +
		`(?:[,.-] ?| )(?:\d\d?(?:\.?[ºª°]|o\b)(?: ?[A-H]\b)?|\d\d? ?[A-H]\b)|, ?(?:\d\d?|[A-H])\b)*`
	postcode = `(?:[A-Z]{1,2}-|C\.?P\.?:? ?|CEP:? ?)?(?:\d{4} ?[A-Z]{2}\b|\d{4,5}-\d{3}|\d{4,5})`
	town     = ` ` + nameWord + `(?: ` + particles + nameWord + `)?`
	toTown   = `(?:\.?,?(?: [-–])?(?: |\r?\n)|,)`
	rest     = flat + `(?:` + toTown + `(?:à |in |en |a |te )?(?:` + postcode + `,?` + town + `|\d\d \d{3},?` + town + `|\d{5}\b))?`
)

var (
	// The group in the first two is a name in small letters, which only a word that leads vouches for.
	nameAndHouse = lazy.Regexp(`^\.? ?(?:` + longName + `|\d{1,3}[A-Z]?|` + particles + `(\p{Ll}{3,}))` + house + rest)
	nameAlone    = lazy.Regexp(`^\.? ?(?:` + name + `|` + particles + `(\p{Ll}{3,}))` + rest)
	houseAlone   = lazy.Regexp(`^\.?` + house + rest)
	houseBefore  = lazy.Regexp(`\b\d{1,4}(?:-\d+)?(?i: ?(?:bis|ter|[a-d]))?,? $`)
	nameBefore   = lazy.Regexp(`(?:` + nameWord + ` ` + particles + `){1,2}$`)
	streetBefore = lazy.Regexp(nameWord + `(?: ` + particles + nameWord + `)*` + house + flat + toTown + `(?:[A-Z]{1,2}-)?$`)
	codeAndTown  = lazy.Regexp(`^` + postcode + town)
)

// addressReach is how many bytes of an address are read on each side of what shows it.
const addressReach = 160

// streets finds addresses by a word such as "rue", with the flat, the postcode and the town after them.
func streets(text string) iter.Seq2[int, int] {
	isInName := func(r rune) bool { return unicode.IsLetter(r) && !chars.IsUnspaced(r) || r == '-' || unicode.IsMark(r) }
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); {
			end := runEnd(text, at, isInName)
			if end == at {
				at++
				continue
			}
			if length := shapeAt(text[at:], "C/", "c/", "V.le", "P.za", "P.zza", "C.so"); length > 0 {
				end = at + length
			}
			if from, to := streetAround(text, at, end); from < to {
				if !yield(from, to) {
					return
				}
				end = to
			}
			at = end
		}
	}
}

// streetAround returns the address that a word shows, or an empty range.
func streetAround(text string, start, end int) (from, to int) {
	var buffer [64]byte
	word := appendLower(buffer[:0], text[start:end])
	kind, isCapitalised := streetWords()[string(word)], unicode.IsUpper(chars.First(text[start:]))
	after := ahead(text, end, addressReach)
	if strings.HasPrefix(after, ". ") && kind&abbreviated == 0 && !bytes.HasSuffix(word, []byte("str")) && text[end-1] != '/' {
		return 0, 0
	}
	if kind&(leads|mayLead|preposition) != 0 {
		if from, to = ledStreet(text, start, end, kind); from < to {
			return from, to
		}
	}
	if !chars.IsDigit(chars.First(strings.TrimLeft(after, "., №Nrдом"))) {
		return 0, 0
	}
	isCompound := kind&trails == 0 && hasStreetEnding(string(word))
	if kind&trails == 0 && !isCompound {
		return 0, 0
	}
	from, to = start-len(nameBefore().FindString(text[max(0, start-lookBehind):start])), end+len(houseAlone().FindString(after))
	isNamed := isCompound && (isCapitalised || len(word) > len("kirchweg")) || from < start && (isCapitalised || word[0] > unicode.MaxASCII)
	if !isNamed || to == end || !endsAddress(text, end, to) {
		return 0, 0
	}
	return from, wholeWordsTo(text, end, to)
}

func hasStreetEnding(word string) bool {
	for _, ending := range streetEndings {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// ledStreet is streetAround for a word that comes before the name.
func ledStreet(text string, start, end int, kind streetWord) (from, to int) {
	after := ahead(text, end, addressReach)
	if kind == preposition && !unicode.IsUpper(chars.First(text[start:])) || end-start == 1 && !strings.HasPrefix(after, ". ") {
		return 0, 0
	}
	from = start - len(houseBefore().FindString(text[max(0, start-len("1234-1234 bis, ")):start]))
	isFrench := from < start && kind != preposition && !IsYear(text[from:digitSet.skip(text, from)])
	if !isFrench && strings.ContainsAny(ahead(text, end, lookBehind), digits+"/") {
		if m := nameAndHouse().FindStringSubmatch(after); m != nil && (m[1] == "" || kind&leads != 0) {
			to = wholeWordsTo(text, end, end+len(m[0]))
			isOpen := strings.HasPrefix(text[to:], " ")
			if endsAddress(text, end, end+len(m[0])) && (kind != preposition || !isOpen) {
				return start, to
			}
		}
	}
	if !isFrench && kind&leads == 0 {
		return 0, 0
	}
	m := nameAlone().FindStringSubmatch(after)
	switch {
	case m == nil:
	case isFrench && (m[1] == "" || kind&leads != 0):
		return from, wholeWordsTo(text, end, end+len(m[0]))
	case kind&leads != 0 && m[1] == "":
		return start, wholeWordsTo(text, end, end+len(m[0]))
	}
	return 0, 0
}

// endsAddress reports whether a range does not end with a year, an amount, or the start of a longer number.
func endsAddress(text string, start, end int) bool {
	number := runStart(text, end, chars.IsDigit)
	return number == end || !IsYear(text[number:end]) && !isAmount(text, max(start, number), end) && shapeAt(text[end:], "9", ":9") == 0
}

// wholeWordsTo moves the end of a range back, if it is within a word or a number.
func wholeWordsTo(text string, start, end int) int {
	if isAlphanumeric(chars.First(text[end:])) {
		end = start + runStart(text[start:], end-start, isAlphanumeric)
	}
	return start + len(strings.TrimRight(text[start:end], " ,.-\r\n"))
}

// towns finds a postcode with its town: after any name and a house number, on a line of its own, or if it is Dutch or Portuguese.
func towns(text string) iter.Seq2[int, int] {
	return refined(runs(text, digitSet, chars.IsDigit), func(start, last int) (from, to int) {
		if last-start != 4 && last-start != 5 || isAlphanumeric(chars.Last(text[:start])) || isAmount(text, start, last) {
			return 0, 0
		}
		to = start + len(codeAndTown().FindString(ahead(text, start, lookBehind)))
		if to == start {
			return 0, 0
		}
		to = wholeWordsTo(text, start, to)
		isYear := IsYear(text[start:last])
		isLine := (start == 0 || text[start-1] == '\n' || strings.HasSuffix(text[:start], ": ")) && (to == len(text) || text[to] == '\n' || text[to] == '\r')
		if street := streetBefore().FindString(text[max(0, start-addressReach/2):start]); street != "" && (!isYear || isLine) {
			return start - len(street), to
		}
		if isLine && last-start == 5 || shapeAt(text[last:], "-999 Aa") > 0 || shapeAt(text[last:], " AA Aa", "AA Aa") > 0 && last-start == 4 && (!isYear || isLine) {
			return start, to
		}
		return 0, 0
	})
}

// boxes finds those at a post office.
var boxes = hinted(`\W*((?:Postfach|Postbus|Apartado(?: de [Cc]orreos)?|Caixa [Pp]ostal|Casella [Pp]ostale|Boîte [Pp]ostale|а/я) \d+(?: \d\d\b)*)`,
	"Postfach ", "Postbus ", "Apartado ", "Caixa ", "Casella ", "Boîte ", "а/я ")
