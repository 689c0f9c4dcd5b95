package features

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// markCasing says what each token's case is worth. A capital means much in
// running text, little at the start, and nothing in a headline, so a sentence
// that is written all one way gives its own style to all its words.
func markCasing(marks, tokens []string) {
	var lower, longLower, title, upper int
	opening := true
	for t, token := range tokens {
		switch marks[t] = caseOf(token); marks[t] {
		case "":
			opening = opening || strings.ContainsAny(token, `.!?:"“`) && len(token) <= len("“")
			continue
		case "lower":
			if lower++; len(token) > 3 { // headlines leave short words small
				longLower++
			}
		case "upper":
			upper++
		case "title":
			if title++; opening {
				marks[t] = "opening"
			}
		}
		opening = false
	}
	var style string
	switch {
	case lower > 0 && title+upper == 0:
		style = "all lower"
	case upper > 1 && lower+title == 0:
		style = "all upper"
	case title > 3 && title > lower && longLower == 0:
		style = "headline"
	default:
		return
	}
	for t, mark := range marks {
		if mark != "" {
			marks[t] = style
		}
	}
}

// caseOf judges a token by its first two characters.
func caseOf(token string) string {
	first, size := utf8.DecodeRuneInString(token)
	if unicode.IsLower(first) {
		return "lower"
	} else if !isCapital(first) {
		return ""
	}
	switch second, _ := utf8.DecodeRuneInString(token[size:]); {
	case isCapital(second):
		return "upper"
	case unicode.IsLetter(second):
		return "title"
	}
	return "letter"
}
