package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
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

// tokenPrefixes start the keys of well-known services, and a JSON web token.
var tokenPrefixes = strings.Fields(`eyJ AKIA ASIA AIza ya29. ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- xoxs- xapp-
	sk- sk_live_ sk_test_ rk_live_ whsec_ SG. npm_ pypi- hf_ dop_v1_ shpat_ dapi`)

var tokenSet, tokenHints = bytesOf(alphanumerics + "-_+/."), bytesOf(digits + "_-JIK")

// tokens finds the keys that have a well-known prefix, and strings that look random.
func tokens(text string) iter.Seq2[int, int] {
	const shortest = 20
	return refined(runs(text, tokenHints, tokenSet.has), func(start, end int) (int, int) {
		token := strings.TrimRight(text[start:end], ".")
		if len(token) < shortest {
			return 0, 0
		}
		hasPrefix := slices.ContainsFunc(tokenPrefixes, func(prefix string) bool { return strings.HasPrefix(token, prefix) })
		isKey := hasPrefix && strings.ContainsFunc(token, func(r rune) bool { return isDigit(r) || isCapital(r) })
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
	return isLong && 4*switches(token) >= len(token) && strings.ContainsFunc(token, isSmall) && strings.ContainsFunc(token, isDigit)
}

// switches counts the places where digits and letters meet, or a capital follows a small letter.
func switches(text string) (n int) {
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if isDigit(a) && isLetter(b) || isLetter(a) && isDigit(b) || isSmall(a) && isCapital(b) {
			n++
		}
	}
	return n
}

func namedSecrets(text string) iter.Seq2[int, int] {
	const shortestPIN, longestPIN, shortestPassword, shortestToken = 3, 8, 4, 8
	return namedValues(text, func(v value) bool {
		switch size := len(v.text); v.cue {
		case pinCue:
			return shortestPIN <= size && size <= longestPIN && count(v.text, isDigit) >= shortestPIN
		case passwordCue:
			return v.isAssigned || size >= shortestPassword && isOdd(v.text) && !isOrdinary(v.text)
		case tokenCue:
			return size >= shortestToken && isOdd(v.text) && strings.ContainsFunc(v.text, isLetter) && !isOrdinary(v.text)
		default:
			return false
		}
	})
}

// isOdd holds for what is no plain word.
func isOdd(word string) bool {
	return switches(word) > 0 || strings.ContainsAny(word, digits+"!@#$%^&*_+=")
}

// A value is a word that follows a cue.
type value struct {
	text       string
	cue        cue
	isAssigned bool // it is all that stands after "=", after ":", or in quotes
}

var (
	valueHints   = bytesOf(digits + "`:=>!@#$%^&*_\"'")
	placeholders = strings.Fields("null none nil true false n/a required optional unknown string str yes no")
)

// namedValues offers accept each word that is assigned or quoted, or has a digit
// or a sign, with the cue before it.
func namedValues(text string, accept func(value) bool) iter.Seq2[int, int] {
	const shortest = 3
	return func(yield func(start, end int) bool) {
		for from, to := range runs(text, valueHints, func(r rune) bool { return !unicode.IsSpace(r) }) {
			if to-from < shortest && assignments.next(text[:to], from) == to || isContraction(text[from:to]) {
				continue
			}
			// A value starts the word, or follows a sign within it, or is the next word.
			for at := from; at < to; at = assignments.next(text[:to], at) + 1 {
				start, end, ok := valueAt(text, at, accept)
				if ok && !yield(start, end) {
					return
				}
				if ok {
					at = min(to, max(at, end))
				}
			}
			if next := runEnd(text, to, isBlank); next < len(text) && strings.ContainsRune(":=", lastRune(strings.TrimRight(text[from:to], "*"))) {
				isPlain := func(v value) bool { return !strings.ContainsFunc(v.text, valueHints.has) && accept(v) } // others have their turn
				if start, end, ok := valueAt(text, next, isPlain); ok && start == next && !yield(start, end) {
					return
				}
			}
		}
	}
}

func isContraction(word string) bool {
	return isLetter(rune(word[0])) && count(word, valueHints.has) == strings.Count(word, "'")
}

var assignments = bytesOf(":=>")

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

func valueAt(text string, at int, accept func(value) bool) (start, end int, ok bool) {
	const longest = 512
	c := cueBefore(text, at)
	if c < pinCue || c > userCue {
		return 0, 0, false
	}
	rest := ahead(text, at, longest)
	start, end, isQuoted := valueIn(rest)
	v := value{text: rest[start:end], cue: c}
	sign := lastRune(strings.TrimRight(text[max(0, at-lookBehind):at], " \t*"))
	next := firstRune(strings.TrimLeft(rest[end:], " \t"))
	isTag := sign == '>' && next == '<'
	v.isAssigned = isQuoted || isTag || sign == '=' || sign == ':' && !isAlphanumeric(next)
	isKey := strings.HasPrefix(strings.TrimLeft(rest[end:], `"'*`), ":")
	isPlaceholder := !strings.ContainsFunc(v.text, isAlphanumeric) || slices.Contains(placeholders, strings.ToLower(v.text)) || v.text[0] == '['
	return at + start, at + end, !isKey && !isPlaceholder && accept(v)
}

// nextField matches the start of another key=value.
var nextField = lazyRegexp(`[&;,|][\w.-]+=`)

// valueIn returns the range of the value that a text starts with, without its
// quotes or the punctuation after it.
func valueIn(text string) (start, end int, isQuoted bool) {
	if text != "" && strings.ContainsRune("\"'`", rune(text[0])) {
		if size := strings.IndexAny(text[1:], text[:1]+"\n"); size >= 0 && text[1+size] == text[0] {
			return 1, 1 + size, true
		}
	}
	word := text[:runEnd(text, 0, func(r rune) bool { return r != '"' && r != '<' && mayBeInAddress(r) })]
	if next := nextField().FindStringIndex(word); next != nil {
		word = word[:next[0]]
	}
	if strings.HasPrefix(word, "**") {
		word, start = strings.TrimRight(word, "*.,"), len("**")
	}
	if !strings.Contains(word, "(") {
		word = strings.TrimRight(word, ".,;:)")
	}
	return min(start, len(word)), max(len(strings.TrimRight(word, ".,;:'`}")), min(start, len(word))), false
}
