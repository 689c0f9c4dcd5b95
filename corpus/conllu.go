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

// A conlluParser reads the ten columns of Universal Dependencies.
type conlluParser struct {
	block
	words []string // the cells of the sentence, row by row
}

func (p *conlluParser) parse() *Sentence {
	if !p.readBlock() {
		return nil
	}
	if p.count == 0 && declaresOtherColumns(p.rows) { // CoNLL-U Plus, which is read as CoNLL
		p.format = CoNLL
		p.Reader.parse = (&conllParser{block: p.block}).parse
		return nil
	}
	n := 0
	for n < len(p.rows) && trim(p.rows[n])[0] == '#' {
		n++
	}
	p.takeComments(n)
	if len(p.rows) == 0 {
		return nil
	}
	comments := p.comments
	p.comments = nil
	s := p.table()
	if s != nil {
		s.Comments = comments
	}
	return s
}

func declaresOtherColumns(rows []string) bool {
	names := declaredColumns(rows)
	return len(names) > 0 && !slices.EqualFunc(names, conlluLayout.Names, strings.EqualFold)
}

// table turns the rows into a sentence, or returns nil if any is faulty.
func (p *conlluParser) table() *Sentence {
	p.words = p.words[:0]
	var nonWords []verbatim
	var firstLine, words int
	var rangeEnd, rangeLine int // of the latest range
	for i, row := range p.rows {
		line := p.line + i
		p.cells = splitTabs(p.cells[:0], row, fieldCount)
		if row[0] == '#' {
			p.faultf(line, "comment inside a sentence; put an empty line before it")
			words = 0
			continue
		}
		id := p.cells[idField]
		if len(p.cells) != fieldCount {
			p.faultf(line, "got %s, want the 10 of CoNLL-U; separate them with tabs, or set %v to conll", textio.Plural(len(p.cells), "column"), advice.Format)
		}
		if !isNonWordID(id) {
			words++
			if firstLine == 0 {
				firstLine = line
			}
			if n, err := strconv.Atoi(id); n != words {
				p.faultf(line, "word is numbered %.20q, want %d; count from 1, with an empty line after each sentence", id, words)
				if err == nil {
					words = n // so that one gap is one fault
				}
			}
			p.words = append(p.words, p.cells...)
			continue
		}
		from, to, isRange := parseRange(id)
		if isRange && from == words+1 && from > rangeEnd {
			rangeEnd, rangeLine = to, line
		} else if !isEmptyNodeID(id) {
			p.faultf(line, "bad ID %.20q; a range such as %d-%d must come just before its words, and overlap no other", id, words+1, words+2)
		}
		if strings.Count(row, "\t") != fieldCount-1 {
			row = strings.Join(p.cells, "\t")
		}
		nonWords = append(nonWords, verbatim{words, row})
	}
	if len(p.faults) == 0 && rangeEnd > words {
		p.faultf(rangeLine, "range ends at word %d of %d; shorten it", rangeEnd, words)
	} else if len(p.faults) == 0 && words == 0 {
		p.faultf(p.line, "sentence has no words; remove it")
	}
	if len(p.faults) > 0 {
		return nil
	}
	s := newTable(words, fieldCount)
	for i, cell := range p.words {
		s.Columns[i%fieldCount][i/fieldCount] = cell
	}
	s.Layout, s.nonWords, s.Line = conlluLayout, nonWords, firstLine
	return s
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
