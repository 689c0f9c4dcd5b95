package tokenize

import (
	"strings"
	"unicode/utf8"
)

// A class is a set of facts about a word that the rules know beforehand.
type class uint16

const (
	nonFinal     class = 1 << iota // an abbreviation that never ends a sentence: "Dr."
	maybeFinal                     // one that may: "Inc."
	beforeNumber                   // an abbreviation only before a number: "No. 5"
	honorific                      // an abbreviation only with a capital, before a name: "Gen. Lee"
	starter                        // with a capital, it very likely starts a sentence
	connective                     // a sentence very seldom ends with it
	header                         // of an e-mail
	elided                         // a word before an apostrophe: "l'eau"
	subject                        // a pronoun that may start a sentence even without a capital
	preposition                    // it may open a sentence with a time: "At 7 p.m."
	calendar                       // a word that may follow a time: "7 p.m. Friday"
	inName                         // with a capital and a period, an abbreviation within a name: "Natl. Bank"
	inCitation                     // an abbreviation only within a citation: "Fed. R. Civ. P. 12"
	abbreviation = nonFinal | maybeFinal | beforeNumber | honorific
)

const maxListedBytes = 12

var classes = func() map[string]class {
	m := map[string]class{}
	for c, words := range map[class]string{
		nonFinal: `mr mrs messrs mme mlle dr drs prof profs vs cf viz approx eg ie sgt lt lieut capt cmdr cdr cpl pvt
			supt insp govt dept univ incl esp fr sra dra bzw ggf vgl evtl mgr msgr`,
		maybeFinal: `etc inc ltd corp co bros jr sr esq ave blvd rd st mt ft al assn plc intl dist
			jan feb apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri
			calif fla ariz colo conn mich minn okla tenn wis wyo ala kan neb nev
			lb lbs oz sq hrs yrs eds ibid misc asst atty usw`,
		beforeNumber: `no nos nr fig figs vol vols p pp ch chap sec sect art para eq ref op ext tel c ca b d r fl est
			mar mon wed sat sun rs pt ed apt ste usd eur gbp inr`,
		honorific: `ms gen sen sens rep reps gov col maj adm brig rev hon pres det amb sec st mt ft ste rt prof spc pfc`,
		starter: `the a an this that these those there it he she they we i you his her their its our my your
			in on at as but and or so if when while after before however although though since because then
			what who why how where for from with by to some many most both all one no not now yet also
			despite during according meanwhile today later other such is are do does did please thanks`,
		connective: `the a an of to and or but in on at by for from with as than that which whose into
			is are was were its their his our my your between`,
		header:      `from to cc bcc subject date sent`,
		elided:      `l d j c m n s t qu jusqu lorsqu puisqu dell nell all dall sull un`,
		subject:     `i im it he she we they you this there thanks`,
		preposition: `at on by from around about until after before since between shortly just`,
		calendar: `monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
			january february march april may june july august september october november december
			jan feb mar apr jun jul aug sep sept oct nov dec eastern central mountain pacific`,
		inName: `acad acct adj admin agric amer appl assoc asst assn atl atty biochem biol bldg bros cir civ commun compl conf cong const crim decl dkt
			dept distrib econ educ elec engr environ eqn evid exec exh geol govt hosp immunol inst intl mech mem microbiol mol mot
			natl neurosci pharm pharmacol phys physiol proc prof psychol pty rptr sci sess soc subsec supp supr suppl tbl transp univ`,
		inCitation: `aff am amend ann app art bankr bus cal ch chem cl clin co colo com comp conn corp ct def del dist div doc ed eng engl ex exp fam fed fla
			ga gen id ill ind ins int jur kan ky la lab lett mass md med mich minn misc miss mo nat neb nev no okla op or ore pa pen pl pub
			rec reg regs rep res rev sec ser so stat sup super tech tenn tex tit tr trans va vol wash wis`,
	} {
		for word := range strings.FieldsSeq(words) {
			m[word] |= c
		}
	}
	return m
}()

// classOf returns what is known of a word, in whichever case it is written.
func classOf(word string) class {
	var folded [maxListedBytes]byte
	if len(word) > len(folded) {
		return 0
	}
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return 0
		}
		folded[i] = word[i] | lowerCaseBit
	}
	return classes[string(folded[:len(word)])]
}
