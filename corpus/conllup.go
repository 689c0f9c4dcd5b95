package corpus

import (
	"cmp"
	"slices"
	"strings"
)

// field returns the column that holds a field of CoNLL-U, or -1. CoNLL-U Plus
// may have them in any order, or lack some.
func (l Layout) field(field int) int {
	switch {
	case l.Format == CoNLLU:
		return field
	case l.isPlus:
		return indexFold(l.Names, conlluLayout.Names[field])
	}
	return -1
}

// adaptToPlus adapts a layout to CoNLL-U Plus. Its layers are those that CoNLL-U
// has, and the file's custom columns, of which the first is the default label.
func (l *Layout) adaptToPlus(formIsWord bool) {
	l.isPlus = true
	if form := l.field(formField); formIsWord && form >= 0 {
		l.Word = form
	}
	custom := -1
	for c, name := range slices.Backward(l.Names) {
		switch field := indexFold(conlluLayout.Names, name); {
		case c == l.Word:
		case field < 0 && name != "":
			custom = c
		case field >= len(conlluLayout.layers):
			l.layers[c] = ""
		case field >= 0:
			l.layers[c] = conlluLayout.layers[field]
		}
	}
	if last := len(l.Names) - 1; l.Names[last] == "" && last != l.Word { // a tagger has added it
		custom = last
	}
	if custom >= 0 {
		l.Label = custom
	} else if upos := l.field(uposField); upos >= 0 && upos != l.Word {
		l.Label = upos
	}
	if l.Label >= 0 {
		l.layers[l.Label] = cmp.Or(l.layers[l.Label], l.Names[l.Label])
	}
}

// separateNonWords takes the ranges and empty nodes out of the rows of CoNLL-U
// Plus. It returns nil if they are faulty.
func (p *conllParser) separateNonWords(s *Sentence) *Sentence {
	id := indexFold(p.names, "id")
	if id < 0 || !slices.ContainsFunc(s.Columns[id], isNonWordID) {
		return s
	}
	words := newTable(s.Len()-count(s.Columns[id], isNonWordID), p.width)
	if words.Len() == 0 {
		p.faultf(s.Line, "sentence has no words; remove it")
		return nil
	}
	t, rangeEnd := 0, 0
	row := make([]string, p.width)
	for r, cell := range s.Columns[id] {
		for c := range row {
			row[c] = s.Columns[c][r]
		}
		if !isNonWordID(cell) {
			for c := range row {
				words.Columns[c][t] = row[c]
			}
			words.Line = cmp.Or(words.Line, s.Line+r)
			t++
			continue
		}
		if from, to, ok := parseRange(cell); ok {
			if from != t+1 || from <= rangeEnd || to > words.Len() {
				p.faultf(s.Line+r, "bad ID %.20q; a range must come just before its words, and overlap no other", cell)
				return nil
			}
			rangeEnd = to
		}
		words.nonWords = append(words.nonWords, verbatim{t, strings.Join(row, "\t")})
	}
	return words
}
