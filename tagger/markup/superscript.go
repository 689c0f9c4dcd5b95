package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// placeSuperscript decides by its first text whether a superscript ends a word,
// as in 1st and Mme; is a footnote's mark, which is hidden; or stands apart.
func (p *page) placeSuperscript(source string) {
	text := strings.TrimSpace(html.UnescapeString(source))
	if text == "" {
		return
	}
	p.inSuperscript = false
	word := ""
	if p.gap == noGap && !p.endsWord {
		word = p.last[len(strings.TrimRightFunc(p.last, func(r rune) bool { return unicode.In(r, unicode.L, unicode.Nd) })):]
	}
	i := p.open.innermost(atom.Sup)
	if i < 0 || isEnding(word, text) {
		return
	}
	isExponent := word != "" && (isDigit(word[len(word)-1]) || len(word) <= 2 && word == strings.ToLower(word))
	p.open[i].hides = p.open[i].hides || isMark(text) && !isExponent
	p.open.inherit(i)
	p.endsWord = true
	p.open[i].isApart = true
}

// isEnding reports whether raised letters end an ordinal number or an abbreviation.
func isEnding(word, raised string) bool {
	letters, length := utf8.RuneCountInString(raised), utf8.RuneCountInString(word)
	if length == 0 || letters > 4 || strings.ContainsFunc(raised, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return false
	}
	return isDigit(word[len(word)-1]) || strings.Trim(word, "IVXivx") == "" || length == 1 ||
		word == "Sr" || word == "Dr" || length <= 3 && letters > 1 && raised == strings.ToLower(raised)
}

// isMark reports whether text is like "2", "a,b", "†", "TM" or "[note 1]".
func isMark(text string) bool {
	if text[0] == '[' || text == "TM" || text == "SM" {
		return true
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if utf8.RuneCountInString(word) > 1 && strings.Trim(word, "ivx") != "" {
			return false
		}
	}
	return true
}
