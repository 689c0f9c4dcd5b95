package parts

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/tagger"
)

// The fields of CoNLL-U that spell a word.
const formField, lemmaField, miscField = 1, 2, 9

// addTree covers a sentence of CoNLL-U. A word is spelt in its row, in that of
// its token, and in the comment with the text, and all of those stay in step.
func (c *cutter) addTree(s *corpus.Sentence, first int, lines []span) {
	var text span
	copies := make([][]span, s.Len())
	ranges := map[int]span{} // by first word
	t := 0
	for i, line := range lines {
		cells := split(c.source, line, "\t")
		switch {
		case first+i == s.LineOf(t):
			copies[t] = c.spellings(cells)
			t++
		case len(cells) > miscField && strings.Contains(c.text(cells[0]), "-") && c.source[line.start] != '#':
			ranges[t] = cells[formField]
			c.addMisc(cells[miscField])
		case len(cells) == 0:
		default:
			if key, value := splitComment(c.source, line); key == "text" && c.source[line.start] == '#' && text == (span{}) {
				text = value
			} else {
				c.addOtherLine(line)
			}
		}
	}
	tokens, words := s.Tokens(), s.Words()
	inText := c.locate(tokens, text)
	if inText == nil {
		c.addValue("", text, tagger.Verbatim)
	}
	var field sentence
	for i, token := range tokens {
		var wholes []span
		if form, ok := ranges[token.Start]; ok {
			wholes = append(wholes, form)
		}
		if inText != nil {
			wholes = append(wholes, inText[i])
		}
		parts := words[token.Start:token.End]
		concatenates, offset := strings.Join(parts, "") == token.Form, 0
		for j, form := range parts {
			own := copies[token.Start+j]
			for _, whole := range wholes {
				if concatenates && c.text(whole) == token.Form {
					whole = span{whole.start + offset, whole.start + offset + len(form)}
				}
				own = append(own, whole)
			}
			offset += len(form)
			field.add(form, j+1 == len(parts) && token.SpaceAfter || j+1 < len(parts) && !concatenates, own...)
		}
	}
	c.addSentence(field)
}

// spellings returns the places in a word's row that give it away.
func (c *cutter) spellings(cells []span) (copies []span) {
	if len(cells) <= miscField { // spaces stand for tabs, or a field is empty
		cells = split(c.source, span{cells[0].start, cells[len(cells)-1].end}, " \t")
	}
	for _, cell := range cells[min(formField, len(cells)):min(lemmaField+1, len(cells))] {
		if c.text(cell) != "_" {
			copies = append(copies, cell)
		}
	}
	return append(copies, c.addMisc(cells[len(cells)-1])...)
}

// addMisc covers the values in MISC, and returns those that may spell the word in another way.
func (c *cutter) addMisc(misc span) (copies []span) {
	for _, item := range split(c.source, misc, "|") {
		key, value, _ := strings.Cut(c.text(item), "=")
		at := span{item.end - len(value), item.end}
		if prefix, _ := corpus.SplitLabel(value); value == "" || prefix != 0 || strings.HasPrefix(key, "Space") || slices.Contains(plainKeys, key) {
			continue
		}
		c.addAnnotation(key, at)
		copies = append(copies, at)
	}
	return copies
}

// plainKeys are those of MISC whose values say nothing of the word.
var plainKeys = []string{"Lang", "OrigLang", "TokenRange", "NewPar", "start_char", "end_char", "CorrectSpaceAfter", "Cxn", "CxnElt", "Discourse", "PDTB"}

// locate finds tokens in a text that has only white space between them, or returns nil.
func (c *cutter) locate(tokens []corpus.Token, text span) (spans []span) {
	rest := c.text(text)
	for _, token := range tokens {
		var found bool
		rest, found = strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), token.Form)
		if !found {
			return nil
		}
		end := text.end - len(rest)
		spans = append(spans, span{end - len(token.Form), end})
	}
	if strings.TrimSpace(rest) != "" {
		return nil
	}
	return spans
}
