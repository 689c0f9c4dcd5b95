package patterns

import (
	"iter"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/tagger/internal/chars"
)

var keyBodySet = bytesOf(alphanumerics + "+/=\r\n")

// privateKeys finds a block of PEM, or as much of one as there is.
func privateKeys(text string) iter.Seq2[int, int] {
	const dashes, longestLabel = "-----", 40
	return refined(literal(dashes+"BEGIN ")(text), func(start, at int) (_, end int) {
		label, _, isClosed := strings.Cut(ahead(text, at, longestLabel), dashes)
		if !isClosed || !strings.Contains(label, "PRIVATE KEY") {
			return 0, 0
		}
		at += len(label + dashes)
		body, rest, _ := strings.Cut(text[at:], dashes)
		if closing := "END " + label + dashes; strings.HasPrefix(rest, closing) {
			return start, at + len(body) + len(dashes+closing)
		}
		return start, at + len(strings.TrimSpace(body[:runEnd(body, 0, keyBodySet.has)]))
	})
}

// urlPasswords finds the password of scheme://user:password@host.
func urlPasswords(text string) iter.Seq2[int, int] {
	return refined(literal("://")(text), func(_, at int) (start, end int) {
		authority := text[at:runEnd(text, at, func(r rune) bool { return r != '/' && mayBeInAddress(r) })]
		colon := strings.IndexByte(authority, ':')
		if colon < 0 {
			return 0, 0
		}
		return at + colon + 1, at + strings.LastIndexByte(authority, '@')
	})
}

// commandPasswords finds those of curl -u name:password, mysql -ppassword and sshpass -p password.
var commandPasswords = anyOf(
	hinted(loginOption+`(?:"[^":]*:([^"]+)|'[^':]*:([^']+)|(?:\pL[^\s:]*)?:([^\s/]\S*))`, " -u", " -U", " --user", " --proxy-user"),
	hinted(`(?:\S*sshpass -p ?|\S*(?: [^\s|;&]+)*? -p)(?:"([^"]+)|'([^']+)|(\S+))`, "mysql ", "mysqldump ", "mysqladmin ", "sshpass "),
)

const loginOption = `\S* (?:-[uU] ?|--(?:proxy-)?user[ =])`

// tokenPrefixes start the keys of well-known services, and a JSON web token.
var tokenPrefixes = strings.Fields(`eyJ AKIA ASIA AIza ya29. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- xoxs- xapp-
	sk- sk_live_ sk_test_ rk_live_ whsec_ SG. npm_ pypi- hf_ dop_v1_ shpat_ dapi`)

const tokenHints = digits + "_-JIK"

var tokenSet, tokenHintSet = bytesOf(alphanumerics + "-_+/."), bytesOf(tokenHints)

// tokens finds the keys that have a well-known prefix, and strings that look random.
func tokens(text string) iter.Seq2[int, int] {
	const shortest = 20
	return refined(runs(text, tokenHintSet, tokenSet.has), func(start, end int) (int, int) {
		token := strings.TrimRight(text[start:end], ".")
		if len(token) < shortest {
			return 0, 0
		}
		hasPrefix := slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(token, prefix) })
		isKey := hasPrefix && strings.ContainsFunc(token, func(r rune) bool { return chars.IsDigit(r) || isCapital(r) })
		if !isKey && (!looksRandom(token) || cueBefore(text, start) == publicCue) {
			return 0, 0
		}
		end = start + len(token)
		return start, end + runEnd(ahead(text, end, len("==")), 0, func(r rune) bool { return r == '=' })
	})
}

// looksRandom holds for a string with a long part that changes often between
// digits, capitals and small letters. Random ones do so at 4 places in 10.
func looksRandom(token string) bool {
	const shortestPart = 16
	isLong := slices.ContainsFunc(strings.FieldsFunc(token, func(r rune) bool { return r == '-' || r == '.' }), func(part string) bool { return len(part) >= shortestPart })
	return isLong && 4*switches(token) >= len(token) && strings.ContainsFunc(token, isSmall) && strings.ContainsFunc(token, chars.IsDigit)
}

// switches counts the places where digits and letters meet, or a capital follows a small letter.
func switches(text string) (n int) {
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if chars.IsDigit(a) && isLetter(b) || isLetter(a) && chars.IsDigit(b) || isSmall(a) && isCapital(b) {
			n++
		}
	}
	return n
}

var passwordSet, passwordSigns, weakSigns = bytesOf(alphanumerics + "!@#$%^&*_?+-"), bytesOf("!@#$%^&"), bytesOf("*_+()")

// madeByHand matches a word, a year, a call or fields of EDI, which random strings seldom have.
var madeByHand = lazy.Regexp(`[a-z]{4}|\d{4}|\(.*\)$|[*+]\w+[*+]\w`)

// passwords finds the words that have all that a site asks of one: eight characters, with letters,
// a digit and a sign. One that programs use too, such as "_", counts only if the rest looks random.
func passwords(text string) iter.Seq2[int, int] {
	const shortest, fewestSmall = 8, 2
	return refined(runs(text, digitSet, mayBeInPassword), func(from, to int) (start, end int) {
		word := strings.TrimLeft(text[from:to], "*(") // of Markdown, or of prose
		start = to - len(word)
		word = strings.TrimRight(word, "*?)")
		if len(word) < shortest || len(word) > longestPassword || !strings.ContainsFunc(word, isSmall) {
			return 0, 0
		}
		isLonger := strings.ContainsRune("/.", chars.Last(text[:from])) || shapeAt(text[to:], "=", "/", ",9") > 0 || chars.First(text[to:]) == '.' && isAlphanumeric(chars.First(text[to+1:]))
		core := strings.TrimLeft(word, "#@$") // a tag, a handle or a price has its sign before the rest
		isRandom := isScrambled(word) && !madeByHand().MatchString(text[start:to])
		hasSign := strings.ContainsFunc(core, passwordSigns.has) && !isOrdinary(core[strings.IndexByte(core, '$')+1:])
		isPassword := hasSign && (isRandom || chars.Count(word, isSmall) >= fewestSmall) || isRandom && (strings.ContainsFunc(word, weakSigns.has) || strings.ContainsRune("#$", rune(word[0])))
		if isLonger || !isPassword {
			return 0, 0
		}
		return start, start + len(word)
	})
}

const longestPassword = 32

func mayBeInPassword(r rune) bool { return passwordSet.has(r) || weakSigns.has(r) }

func isScrambled(word string) bool {
	return strings.ContainsFunc(word, isCapital) && switches(word) >= max(2, len(word)/4)
}

// IsInPassword reports whether the percent sign at an offset is that of a password, and starts no escape. It is
// the only one in its word, which looks random, has a sign that would be escaped too, or would get a control character.
func IsInPassword(text string, at int) bool {
	from := max(0, at-longestPassword)
	text, at = text[from:min(len(text), at+longestPassword+len(".a"))], at-from
	word := text[runStart(text, at, mayBeInPassword):runEnd(text, at, mayBeInPassword)]
	isControl := shapeAt(text[at:], "%09") > 0 && text[at+2] != '9' || shapeAt(text[at:], "%19") > 0
	if strings.Count(word, "%") > 1 || !isControl && !isScrambled(word) && !strings.ContainsAny(word, "!#$^") {
		return false
	}
	for start, end := range passwords(text) {
		if start <= at && at < end {
			return true
		}
	}
	return false
}

var cookieAttribute = lazy.Regexp(`^(?i); ?(?:(?:path|domain|max-age|samesite)=[\w./-]*[\w/]|expires=(?:\w+, [\w :-]{18,22}(?:GMT|UTC)|[\w:-]+)|secure\b|httponly\b)`)

// cookies finds name=value with the attributes that follow it in Set-Cookie.
func cookies(text string) iter.Seq2[int, int] {
	const longestAttribute = 128
	isInPair := func(r rune) bool { return mayBeInAddress(r) && !strings.ContainsRune(";:\"'`(<", r) }
	done := 0
	return refined(literal(";")(text), func(at, _ int) (start, end int) {
		if at < done {
			return 0, 0
		}
		start, end = runStart(text, at, isInPair), at
		if !strings.Contains(text[start:at], "=") {
			return 0, 0
		}
		for size := 1; size > 0; end += size {
			size = len(cookieAttribute().FindString(ahead(text, end, longestAttribute)))
		}
		if end == at {
			return 0, 0
		}
		done = end
		return start, end
	})
}

func namedSecrets(text string) iter.Seq2[int, int] {
	const shortestPIN, longestPIN, shortestPassword, shortestToken = 3, 8, 4, 8
	return namedValues(text, func(v value) bool {
		switch size := len(v.text); v.cue {
		case pinCue:
			return shortestPIN <= size && size <= longestPIN && chars.Count(v.text, chars.IsDigit) >= shortestPIN
		case passwordCue:
			return v.isAssigned || size >= shortestPassword && isOdd(v.text) && !isOrdinary(v.text)
		case tokenCue:
			return size >= shortestToken && isOdd(v.text) && strings.ContainsFunc(v.text, isLetter) && !isOrdinary(v.text)
		default:
			return false
		}
	})
}

// announcedSecrets finds what stands a few words from its name, as in "the PIN for that card is 4417".
func announcedSecrets(text string) iter.Seq2[int, int] {
	const shortestPassword = 6
	return accepted(runs(text, digitSet, passwordSet.has), func(start, end int) bool {
		word := text[start:end]
		isField := chars.Last(text[:start]) == '/' && cueBefore(text, start) == pinCue // as in /PIN/1987/
		isPIN := hasShape(word, "999", "9999", "99999", "999999") && (isField || !IsYear(word))
		isMixed := len(word) >= shortestPassword && switches(word) > 0 && !isOrdinary(word) && !strings.Contains(word, "@")
		if !isPIN && !isMixed || !standsAlone(text, start, end, ".,") {
			return false
		}
		before, after := clauseAround(text, start, end)
		isNamed := func(c cue) bool { return mentions(before, c) || mentions(after, c) }
		return isPIN && isNamed(pinCue) && !isAmount(text, start, end) || isMixed && (isNamed(passwordCue) || isNamed(tokenCue))
	})
}

// isOdd holds for what is no plain word.
func isOdd(word string) bool {
	return switches(word) > 0 || strings.ContainsAny(word, digits+"!@#$%^&*_+=")
}
