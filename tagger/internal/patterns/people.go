package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

// annotations follow an @ in programs, and name nobody.
var annotations = strings.Fields("param return returns throws override deprecated test media import property staticmethod classmethod dataclass type here everyone channel")

func isInHandle(r rune) bool { return isAlphanumeric(r) || r == '_' || r == '.' || r == '-' }

// handles finds @name and Reddit's u/name.
func handles(text string) iter.Seq2[int, int] {
	return refined(literal("@", "u/")(text), func(start, at int) (_, end int) {
		if before := chars.Last(text[:start]); isInHandle(before) && before != '.' && before != '-' {
			return 0, 0
		}
		name := strings.TrimRight(text[at:runEnd(text, at, isInHandle)], ".-")
		isTime := isOrdinary(name) && chars.IsDigit(chars.First(name)) && len(name) <= len("10pm")
		if len(name) < 2 || !strings.ContainsFunc(name, unicode.IsLetter) || isTime || slices.Contains(annotations, strings.ToLower(name)) {
			return 0, 0
		}
		return start, at + len(name)
	})
}

func namedUsers(text string) iter.Seq2[int, int] {
	return namedValues(text, func(v value) bool {
		isName := len(v.text) > 2 && unicode.IsLetter(chars.First(v.text)) && !strings.ContainsFunc(v.text, func(r rune) bool { return !isInHandle(r) })
		return v.cue == userCue && isName && (v.isAssigned || isOdd(v.text))
	})
}

// placedUsers finds the names that their place shows: in a home folder, a log of a web server
// or of sudo, a command, before a host, and at the start of a line of chat.
var placedUsers = anyOf(
	hinted(`\S*?(?:/home/|/Users/|\\Users\\)(?:([\pL\d][\pL\d_.-]*)[/\\]|([\pL\d][\pL\d_-]*)(?:\.?[^\pL\d_.-]|\.?$))`, "/home/", "/Users/", `\Users\`),
	hinted(`\S* - ([^\s-]\S*(?: \S+)?) \[\d\d/\w{3}/\d{4}:`, " - "),
	hinted(`\S*: +(\S+) : `, "sudo: "),
	hinted(loginOption+`["']?(\pL[^\s:]*):[^\s/]`, " -u", " -U", " --user", " --proxy-user"),
	hinted(`\S*(?: -[^uU\s]\S*(?: [^\s-]\S*)?)* -[uU] ?(\pL[\w.-]*)`, "mysql ", "mysqldump ", "psql ", "sudo -"),
	hinted(`[^\s@]*?(\pL[\w.-]*)@(?:\d+\.\d+\.\d+\.\d|[a-z][\w-]*:[~/])`, "@"),
	usersAtHosts,
	hinted(`\S*\d:\d\d\]? <[@+]?(\pL[\w.-]*)> `, " <"),
)

var (
	atBareHost = hinted(`[^\s@]*?(\pL[\pL\d_.+-]{2,}@[a-z]{3,}\d?\d?)(?:\.?[^\w.:@-]|\.?$)`, "@")
	// releases follow the name of a package, as in react@latest.
	releases = strings.Fields("latest next stable beta canary main master")
)

// usersAtHosts finds an address whose host has no domain, such as j.smith@example.
func usersAtHosts(text string) iter.Seq2[int, int] {
	return accepted(atBareHost(text), func(start, end int) bool {
		_, host, _ := strings.Cut(text[start:end], "@")
		return !slices.Contains(releases, host)
	})
}

// notDomains are apt to stand before an escaped tab or line end.
var notDomains = strings.Fields("TRACE DEBUG INFO NOTICE WARN WARNING ERROR FATAL OK FAIL FAILED PASS GET POST PUT DELETE EOF UTC GMT AM PM ID")

// DomainUserAt returns the range of DOMAIN\name around the backslash at an offset, or an empty one.
// It has the domain too, so that no escape is cut if the backslash does start one.
func DomainUserAt(text string, at int) (start, end int) {
	const longestDomain, longestName = 15, 32
	from := max(0, at-longestDomain-1)
	start = from + runStart(text[from:], at-from, isInHandle)
	name := ahead(text, at+1, longestName)
	name = strings.TrimRight(name[:runEnd(name, 0, isInHandle)], ".-")
	domain, end := text[start:at], at+1+len(name)
	if len(domain) < 2 || len(domain) > longestDomain || len(name) < 3 || !unicode.IsLetter(chars.First(name)) || !isLetter(rune(domain[0])) {
		return 0, 0
	}
	isEscape := strings.Contains("nrt", name[:1]) && !isSmall(rune(name[1])) && name[1] != '.' || shapeAt(name, "uFFFF", "xFF", "UFFFFFFFF") > 0
	isLonger := chars.Last(text[:start]) == '\\' || shapeAt(text[end:], `\a`, `\A`, `\\a`, `\\A`, "@", "=") > 0
	isDomain := !strings.ContainsFunc(domain, isSmall) && !slices.Contains(notDomains, domain)
	if isEscape || isLonger || !isDomain && (cueBefore(text, start) != userCue || name[0] == 'n') {
		return 0, 0
	}
	return start, end
}

func domainUsers(text string) iter.Seq2[int, int] {
	return refined(literal(`\`)(text), func(at, _ int) (int, int) { return DomainUserAt(text, at) })
}

// titles are those of the languages other than English, whose models have not learnt from letters and forms.
//
//nolint:misspell // they are in many languages
var titles = strings.Fields(`Dr Dra Pr Prof Herr Herrn Frau Mme MME Mlle Madame Monsieur Docteur Professeur Maître Sr Sra Srta Dña señor señora senhor senhora
	Sig sig Sig.ra sig.ra Dott dott Dott.ssa dott.ssa avv signor signora Dhr dhr Mevr mevr meneer mevrouw heer г-н г-жа господин госпожа`)

var afterTitle = lazy.Regexp(`^\.? {1,2}(?:(?:Dr|Prof|med|-Ing)\.? )*((?:v[ao]n (?:de[nr]? )?|den? )?(?:\p{Lu}(?:-\p{Lu})?\. ?)*` + nameWord + `(?: ` + particles + nameWord + `){0,3})(:?)`)

// titledNames finds the words with capitals after a title.
func titledNames(text string) iter.Seq2[int, int] {
	return refined(literal(titles...)(text), func(title, at int) (start, end int) {
		if isAlphanumeric(chars.Last(text[:title])) || isAlphanumeric(chars.First(text[at:])) {
			return 0, 0
		}
		previous, _ := lastWord(text[max(0, title-lookBehind):title])
		isEnglish := strings.HasSuffix(text[:title], previous+" ") && unicode.IsUpper(chars.First(previous)) && (text[title:at] == "Dr" || text[title:at] == "Sr")
		m := afterTitle().FindStringSubmatchIndex(ahead(text, at, 2*lookBehind))
		if m == nil || isEnglish { // as in "Oak Dr" and "Lee Sr"
			return 0, 0
		}
		start, end = at+m[2], at+m[3]
		if space := strings.LastIndexByte(text[start:end], ' '); m[5] > m[4] && space > 0 { // the next key
			end = start + space
		}
		withoutPossessive := strings.TrimSuffix(strings.TrimSuffix(text[start:end], "'s"), "’s")
		return start, start + len(strings.TrimRight(withoutPossessive, "'’-"))
	})
}

func isUncased(r rune) bool {
	return r >= 'א' && (unicode.In(r, unicode.Lo, unicode.Lm, unicode.M) || r == '・')
}

// uncasedNames finds a name in a script without capitals after a title in one with
// them. A model that has learnt the latter cannot tell it from any other foreign word.
func uncasedNames(text string) iter.Seq2[int, int] {
	const longest = 32 // characters; more is a sentence
	return func(yield func(start, end int) bool) {
		for at := 0; at < len(text); at++ {
			if text[at] < utf8.RuneSelf || !isUncased(chars.First(text[at:])) {
				continue
			}
			start := at
			at = runEnd(text, at, func(r rune) bool { return isUncased(r) || r == ' ' })
			name := strings.TrimRight(text[start:at], " ")
			if utf8.RuneCountInString(name) <= longest && cueBefore(text, start) == titleCue && !yield(start, start+len(name)) {
				return
			}
			at--
		}
	}
}
