package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/textio"
)

// The fields of CoNLL-U that are not just carried along.
const (
	idField    = 0
	formField  = 1
	lemmaField = 2
	uposField  = 3
	headField  = 6
	miscField  = 9
	fieldCount = 10
)

var conlluLayout = &Layout{
	Format: CoNLLU,
	Names:  []string{"id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"},
	Word:   formField,
	Label:  uposField,
	layers: []string{"", "", "", "upos", "xpos"},
}

// MISC separates its entries with bars, and writes a bar in a value as \p.
var (
	escapeMisc   = strings.NewReplacer(`\`, `\\`, "|", `\p`)
	unescapeMisc = strings.NewReplacer(`\\`, `\`, `\p`, "|")
)

// parseCoNLLU reads the ten columns of Universal Dependencies.
func (b *block) parseCoNLLU() {
	if !b.readBlock() {
		return
	}
	b.takeComments()
	if len(b.rows) == 0 {
		return
	}
	s := newTable(len(b.rows), fieldCount)
	s.Layout, s.Line, s.Comments = conlluLayout, b.line, b.comments
	b.comments = nil
	words := 0
	for t, row := range b.rows {
		line := b.line + t
		if row[0] == '#' {
			b.faultf(line, "comment inside a sentence; put an empty line before it")
			words = 0
			continue
		}
		b.cells = splitTabs(b.cells[:0], row, fieldCount)
		if len(b.cells) == fieldCount {
			s.setRow(t, b.cells)
		} else {
			b.faultf(line, "got %s, want the 10 of CoNLL-U; separate them with tabs, or set %v to conll", textio.Plural(len(b.cells), "column"), advice.Format)
		}
		if id := b.cells[idField]; !isNonWordID(id) {
			words++
			if n, err := strconv.Atoi(id); n != words {
				b.faultf(line, "word is numbered %.20q, want %d; count from 1, with an empty line after each sentence", id, words)
				if err == nil {
					words = n // so that one gap is one fault
				}
			}
		}
	}
	if !b.faulty && words < len(b.rows) {
		b.separateNonWords(s, idField, b.rows)
	}
	b.emit(s)
}

// separateNonWords takes the ranges and empty nodes out of a table of these rows,
// of CoNLL-U or CoNLL-U Plus.
func (r *Reader) separateNonWords(s *Sentence, idColumn int, rows []string) {
	firstLine, words := s.Line, 0
	var rangeEnd, rangeLine int // of the latest range
	for t, id := range s.Columns[idColumn] {
		if !isNonWordID(id) {
			if words == 0 {
				s.Line = firstLine + t
			}
			for _, column := range s.Columns {
				column[words] = column[t]
			}
			words++
			continue
		}
		if from, to, isRange := parseRange(id); isRange && from == words+1 && from > rangeEnd {
			rangeEnd, rangeLine = to, firstLine+t
		} else if !isEmptyNodeID(id) {
			r.faultf(firstLine+t, "bad ID %.20q; a range such as %d-%d must come just before its words, and overlap no other", id, words+1, words+2)
		}
		row := rows[t]
		if strings.Count(row, "\t") != len(s.Columns)-1 {
			row = strings.Join(s.row(t), "\t")
		}
		s.nonWords = append(s.nonWords, verbatim{words, row})
	}
	for c, column := range s.Columns {
		s.Columns[c] = column[:words:words]
	}
	if !r.faulty && rangeEnd > words {
		r.faultf(rangeLine, "range ends at word %d of %d; shorten it", rangeEnd, words)
	} else if !r.faulty && words == 0 {
		r.faultf(firstLine, "sentence has no words; remove it")
	}
}

// isNonWordID reports whether an ID is meant as a range, "3-4", or an empty node, "3.1".
func isNonWordID(id string) bool { return strings.ContainsAny(id, "-.") }

func isEmptyNodeID(id string) bool {
	word, node, _ := strings.Cut(id, ".")
	return isDigits(word) && isDigits(node)
}

func parseRange(id string) (from, to int, ok bool) {
	a, b, _ := strings.Cut(id, "-")
	from, errFrom := strconv.Atoi(a)
	to, errTo := strconv.Atoi(b)
	return from, to, errFrom == nil && errTo == nil && from <= to
}

// treebankTokens reads the tokens of CoNLL-U, or of CoNLL-U Plus.
func (s *Sentence) treebankTokens() []Token {
	l := s.layout()
	id, form, misc := l.field(idField), l.field(formField), l.field(miscField)
	spaceAfter := func(misc string) bool {
		space, _ := miscValue(misc, "SpaceAfter")
		return space != "No"
	}
	tokens := make([]Token, 0, s.Len())
	nonWords := s.nonWords
	for t := 0; t < s.Len(); t = tokens[len(tokens)-1].End {
		token := Token{s.Columns[form][t], misc < 0 || spaceAfter(s.Columns[misc][t]), t, t + 1}
		for ; len(nonWords) > 0 && nonWords[0].word <= t; nonWords = nonWords[1:] {
			cells := splitTabs(nil, nonWords[0].text, len(l.Names))
			if from, to, ok := parseRange(cells[id]); ok {
				token = Token{cells[form], misc < 0 || spaceAfter(cells[misc]), t, t + 1 + to - from}
			}
		}
		tokens = append(tokens, token)
	}
	return tokens
}

func miscValue(misc, key string) (string, bool) {
	for entry := range strings.SplitSeq(misc, "|") {
		if k, value, ok := strings.Cut(entry, "="); ok && strings.EqualFold(k, key) {
			return value, true
		}
	}
	return "", false
}

// miscLayer returns the values of a MISC key, with O for words that lack it,
// or nil if all do.
func (s *Sentence) miscLayer(key string) []string {
	c := s.layout().field(miscField)
	if c < 0 {
		return nil
	}
	var labels []string
	for t, misc := range s.Columns[c] {
		if value, ok := miscValue(misc, key); ok {
			if labels == nil {
				labels = slices.Repeat([]string{"O"}, s.Len())
			}
			labels[t] = unescapeMisc.Replace(value)
		}
	}
	return labels
}
