package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a piece of the text as written. It holds one word, or several,
// as "can't" holds "ca" and "n't".
type Token struct {
	Form       string
	SpaceAfter bool
	Start, End int // its words are those from Start up to but not including End
}

// Tokens returns the surface tokens. Where the file has neither SpaceAfter
// marks nor a text that matches the words, a space follows every token.
func (s *Sentence) Tokens() []Token {
	if s.tokens != nil {
		return s.tokens
	}
	if l := s.layout(); l.field(formField) >= 0 && (l.field(miscField) >= 0 || s.asides != nil) {
		return s.treebankTokens()
	}
	tokens := make([]Token, s.Len())
	for t, word := range s.Words() {
		tokens[t] = Token{word, true, t, t + 1}
	}
	if places, ok := locate(tokens, s.givenText()); ok {
		for i := 1; i < len(places); i++ {
			tokens[i-1].SpaceAfter = places[i-1].end < places[i].start
		}
	}
	return tokens
}

// Text returns the text that the file gives for the sentence, or else its
// tokens joined.
func (s *Sentence) Text() string {
	if text := s.givenText(); text != "" {
		return text
	}
	text, _ := join(s.Tokens())
	return text
}

func (s *Sentence) givenText() string {
	if s.text != "" {
		return s.text
	}
	text, _ := s.comment("text")
	return text
}

// A place is a half-open range of bytes in a text.
type place struct{ start, end int }

// join writes tokens out as a text.
func join(tokens []Token) (string, []place) {
	var text strings.Builder
	places := make([]place, len(tokens))
	for i, token := range tokens {
		if i > 0 && tokens[i-1].SpaceAfter {
			text.WriteByte(' ')
		}
		places[i] = place{text.Len(), text.Len() + len(token.Form)}
		text.WriteString(token.Form)
	}
	return text.String(), places
}

// locate finds tokens in a text that has only invisible characters between
// them. On failure it returns the places of those it found.
func locate(tokens []Token, text string) (places []place, ok bool) {
	rest := text
	for _, token := range tokens {
		for !strings.HasPrefix(rest, token.Form) {
			r, size := utf8.DecodeRuneInString(rest)
			if size == 0 || unicode.IsGraphic(r) && !unicode.IsSpace(r) {
				return places, false
			}
			rest = rest[size:]
		}
		start := len(text) - len(rest)
		places = append(places, place{start, start + len(token.Form)})
		rest = rest[len(token.Form):]
	}
	return places, true
}
