package features

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/chaintag/chaintag/internal/wordfold"
)

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isLetters reports whether s has only ASCII letters, as most words do.
func isLetters(s string) bool {
	for i := range len(s) {
		if (s[i]|0x20)-'a' >= 26 {
			return false
		}
	}
	return true
}

// isIdeographic reports whether s has only letters of Chinese and Japanese. Those
// have no case, which the tables of package unicode are slow to say.
func isIdeographic(s string) bool {
	for _, r := range s {
		if !wordfold.IsHanOrKana(r) {
			return false
		}
	}
	return true
}

func isSmallLetters(s string) bool {
	for i := range len(s) {
		if s[i]-'a' >= 26 {
			return false
		}
	}
	return true
}

// lower is Unicode case folding, under which Straße and STRASSE are alike.
func lower(s string) string {
	if isIdeographic(s) {
		return s
	}
	if isASCII(s) || !strings.ContainsFunc(s, hasOwnFolding) {
		return strings.ToLower(s)
	}
	return cases.Fold().String(s)
}

// hasOwnFolding reports whether folding r may differ from lowering it, which is
// faster. It is false for most Latin letters, punctuation and CJK.
func hasOwnFolding(r rune) bool {
	return r == 'µ' || r == 'ß' || r == 'İ' || r == 'ŉ' || r >= 'ſ' && (r < '‐' || r > '›') && (r < '\u3000' || r > '\u9fff')
}

func appendLower(dst []byte, ascii string) []byte {
	dst = append(dst, ascii...)
	added := dst[len(dst)-len(ascii):]
	for i, c := range added {
		added[i] = smallLetters[c%utf8.RuneSelf] // the remainder saves a bounds check
	}
	return dst
}

var smallLetters = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		table[c] = byte(unicode.ToLower(rune(c)))
	}
	return table
}()

func appendCapitalized(dst []byte, ascii string) []byte {
	if !isLetters(ascii[:1]) {
		return append(dst, ascii...)
	}
	return appendLower(append(dst, ascii[0]&^0x20), ascii[1:])
}

func capitalize(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if isIdeographic(s) || !unicode.IsLetter(first) {
		return s
	}
	rest := strings.ToLower(s[size:])
	if first == unicode.ToTitle(first) && rest == s[size:] {
		return s
	}
	return string(unicode.ToTitle(first)) + rest
}

func unaccent(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

// typography maps the ways of writing quotes, dashes and brackets to one each.
var typography = strings.NewReplacer(
	"‘", "'", "’", "'", "‚", "'", "′", "'", "´", "'", "``", `"`, "''", `"`, "`", "'",
	"“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "″", `"`,
	"‐", "-", "‑", "-", "‒", "-", "–", "-", "−", "-", "—", "--", "―", "--", "…", "...",
	"-LRB-", "(", "-RRB-", ")", "-LSB-", "[", "-RSB-", "]", "-LCB-", "{", "-RCB-", "}",
)

func straighten(s string) string {
	for i := range len(s) {
		if c := s[i]; c == "’"[0] || c == "«"[0] || c == '`' || c == '\'' || c == '-' {
			return typography.Replace(s)
		}
	}
	return s
}

func zeroDigits(s string) string {
	if isLetters(s) || isIdeographic(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return r
	}, s)
}

// charClass maps capitals to X, small letters to x, letters without case to a and
// digits to d. It drops accents, and keeps all else.
func charClass(r rune) rune {
	switch {
	case wordfold.IsHanOrKana(r):
		return 'a'
	case 'a' <= r && r <= 'z', unicode.IsLower(r):
		return 'x'
	case isCapital(r):
		return 'X'
	case unicode.IsLetter(r):
		return 'a'
	case unicode.IsDigit(r):
		return 'd'
	case unicode.IsMark(r):
		return -1
	}
	return r
}

// shape is the classes of the characters, with each run written once.
func shape(s string) string {
	if len(s) > 1 && isLetters(s[:1]) && isSmallLetters(s[1:]) { // most words
		if s[0] >= 'a' {
			return "x"
		}
		return "Xx"
	}
	classes, last := make([]byte, 0, 32), rune(-1)
	for _, r := range s {
		if c := charClass(r); c != last && c >= 0 {
			classes, last = utf8.AppendRune(classes, c), c
		}
	}
	return string(classes)
}

// scripts has the commonest first, and then all.
var scripts = slices.AppendSeq([]string{"Latin", "Han", "Cyrillic", "Hiragana", "Katakana"}, maps.Keys(unicode.Scripts))

// script names the writing system of the first letter.
func script(s string) string {
	for _, r := range s {
		if !unicode.IsLetter(r) {
			continue
		}
		if r < utf8.RuneSelf {
			return "Latin"
		}
		for _, name := range scripts {
			if unicode.Is(unicode.Scripts[name], r) {
				return name
			}
		}
	}
	return ""
}

func isCapital(r rune) bool { return unicode.IsUpper(r) || unicode.IsTitle(r) }
func isDash(r rune) bool    { return unicode.Is(unicode.Pd, r) }

func isTitle(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return isCapital(first)
}

// prefix returns the first n characters, or nothing if there are fewer.
func prefix(s string, n int) string {
	if n <= len(s) && isASCII(s[:n]) {
		return s[:n]
	}
	end := 0
	for ; n > 0; n-- {
		_, size := utf8.DecodeRuneInString(s[end:])
		if size == 0 {
			return ""
		}
		end += size
	}
	return s[:end]
}

// suffix returns the last n characters, or nothing if there are fewer.
func suffix(s string, n int) string {
	start := len(s)
	if n <= start && isASCII(s[start-n:]) {
		return s[start-n:]
	}
	for ; n > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		if size == 0 {
			return ""
		}
		start -= size
	}
	return s[start:]
}
