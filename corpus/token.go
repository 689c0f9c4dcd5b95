package corpus

import (
	"strings"
	"unicode/utf8"
)

// A Token is a unit of the text as written. It holds one word, or several,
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
	l := s.layout()
	if l.field(formField) >= 0 && (l.field(miscField) >= 0 || s.nonWords != nil) {
		return s.treebankTokens()
	}
	tokens := make([]Token, s.Len())
	for t, word := range s.Words() {
		tokens[t] = Token{Form: word, SpaceAfter: true, Start: t, End: t + 1}
	}
	if ranges, ok := locate(tokens, s.givenText()); ok {
		markSpaces(tokens, ranges)
	}
	return tokens
}

// markSpaces sets SpaceAfter by whether a gap follows a token in its text.
func markSpaces(tokens []Token, ranges []byteRange) {
	for i := 1; i < len(ranges); i++ {
		tokens[i-1].SpaceAfter = ranges[i-1].end < ranges[i].start
	}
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

// join writes tokens out as a text, and returns where each is in it.
func join(tokens []Token) (string, []byteRange) {
	var text strings.Builder
	ranges := make([]byteRange, len(tokens))
	for i, token := range tokens {
		if i > 0 && tokens[i-1].SpaceAfter {
			text.WriteByte(' ')
		}
		ranges[i] = byteRange{text.Len(), text.Len() + len(token.Form)}
		text.WriteString(token.Form)
	}
	return text.String(), ranges
}

// locate finds tokens in a text that has only invisible characters between
// them. On failure it returns the ranges of those it found.
func locate(tokens []Token, text string) (ranges []byteRange, ok bool) {
	rest, ranges := text, make([]byteRange, 0, len(tokens))
	for _, token := range tokens {
		for !strings.HasPrefix(rest, token.Form) {
			r, size := utf8.DecodeRuneInString(rest)
			if size == 0 || !isInvisible(r) {
				return ranges, false
			}
			rest = rest[size:]
		}
		start := len(text) - len(rest)
		ranges = append(ranges, byteRange{start, start + len(token.Form)})
		rest = rest[len(token.Form):]
	}
	return ranges, true
}

// wordRanges returns the text and where each word is in it. Words that do not join
// to their token, as "de" and "le" do not to "du", each get its whole range.
func (s *Sentence) wordRanges() (string, []byteRange) {
	text, tokens, words := s.givenText(), s.Tokens(), s.Words()
	ranges, ok := locate(tokens, text)
	if !ok {
		text, ranges = join(tokens)
	}
	out := make([]byteRange, len(words))
	for i, token := range tokens {
		wordsJoin := strings.Join(words[token.Start:token.End], "") == token.Form
		at := ranges[i]
		for t := token.Start; t < token.End; t++ {
			out[t] = at
			if wordsJoin {
				at.start += len(words[t])
				out[t].end = at.start
			}
		}
	}
	return text, out
}
