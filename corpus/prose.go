package corpus

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// refuseProse ends the reading if the first sentence is really a table with a text in each row.
func (r *Reader) refuseProse(s *Sentence, l *Layout) {
	const proseWords = 5 // so many make a cell a sentence, and not a name
	isLong := func(cell string) bool { return estimateWords(cell) >= proseWords }
	isPhrase := func(cell string) bool { return estimateWords(cell) > 1 }
	for c, column := range s.Columns {
		texts := column
		if c != l.Word { // a word's sentence may stand beside it, again and again
			texts = slices.Compact(slices.Clone(column))
		}
		isProse := 2*count(texts, isLong) > len(column) || !r.showsWords(l) && 3*count(texts, isPhrase) > len(column)
		if !isProse || c != l.Word && !l.wordGuessed {
			continue
		}
		heading := l.name(c)
		if heading == "" && !isPhrase(column[0]) {
			heading = column[0]
		} else if heading == "" {
			heading = "NAME, below a row of headings"
		}
		r.queue = nil
		r.stopf(s.Line, "%v holds whole sentences, not a word on each row; name the words with %v, or tag it as text with %v %s",
			l.columnID(c), advice.WordColumn, advice.Field, textio.Printable(heading))
	}
}

// showsWords reports whether an option, a heading or a column of tags says that each
// row of a table is a word. A word may then hold spaces, as "New York" does.
func (r *Reader) showsWords(l *Layout) bool {
	isHeaded := roleOf(l.name(l.Word)) == wordRole && !strings.HasPrefix(strings.ToLower(l.name(l.Word)), "text")
	isNumbered := r.opts.SentenceColumn != "" || !l.wordGuessed && findRole(l.Names, sentenceRole) >= 0
	return r.opts.WordColumn != "" || isHeaded || isNumbered || slices.ContainsFunc(l.kinds, func(k kind) bool { return k.isSpans() || k.isPOS() })
}

// estimateWords counts those of a cell. Chinese and Japanese have no spaces, and few words of four characters.
func estimateWords(cell string) int {
	unspaced := 0
	for _, r := range cell {
		if unicode.In(r, unicode.Han, unicode.Hiragana) {
			unspaced++
		}
	}
	return 1 + strings.Count(cell, " ") + unspaced/4
}
