package corpus

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/advice"
)

// maxSample bounds the sentences, or rows, that a guess at the layout rests on.
const maxSample = 20

// newLayout decides what the columns hold, from their headings, if any, and from
// a sample of the first sentences. Every format with columns comes here; [Survey]
// reports the result, and checks it against the whole file.
func (o *Options) newLayout(sample []*Sentence, format Format, names []string, separator byte) (l *Layout, err error) {
	l = &Layout{Format: format, Names: names, Label: -1, separator: separator, kinds: kindsOf(sample)}
	universalNER := names == nil && o.WordColumn != "0" && isUniversalNER(sample[0])
	if universalNER {
		l.adaptToUniversalNER()
		if o.WordColumn == "" {
			return l, nil
		}
	}
	numbering := o.findNumbering(sample, names, l.kinds)
	l.Word, err = o.findWords(l, sample, numbering)
	if !universalNER {
		l.Label = l.defaultLabel(numbering)
		l.layers = l.nameLayers(numbering)
	}
	return l, err
}

// findNumbering reports for each column whether it only numbers documents,
// sentences or words.
func (o *Options) findNumbering(sample []*Sentence, names []string, kinds []kind) []bool {
	numbering := make([]bool, len(kinds))
	for c, name := range names {
		switch roleOf(name) {
		case sentenceRole, documentRole:
			numbering[c] = true
		case indexRole:
			// Data frames put an unnamed index first, and number the columns that have no name.
			numbering[c] = (name != "" || c == 0) && !isDigits(name)
		}
	}
	if o.SentenceColumn != "" {
		if c := indexOfColumn(o.SentenceColumn, names, len(kinds)); c >= 0 {
			numbering[c] = true
		}
	}

	// The first of the other columns may be an index without a heading, if the
	// words can be elsewhere.
	c := slices.Index(numbering, false)
	if c < 0 || c == findRole(names, wordRole) || strconv.Itoa(c) == o.WordColumn {
		return numbering
	}
	wordsElsewhere := o.WordColumn != "" || slices.Contains(kinds[c+1:], textKind) || isLikelyIndex(sample[0], c)
	numbering[c] = wordsElsewhere && isIndex(sample, c)
	return numbering
}

func kindsOf(sample []*Sentence) []kind {
	kinds := make([]kind, len(sample[0].Columns))
	var cells []string
	for c := range kinds {
		cells = cells[:0]
		for _, s := range sample {
			cells = append(cells, s.Columns[c]...)
		}
		kinds[c] = kindOf(cells)
	}
	return kinds
}

// wordColumnIsClear reports whether a sample is enough to find the column of words.
// One row such as "1 Introduction NN" is not: "1" may be an index or the word.
func wordColumnIsClear(sample []*Sentence) bool {
	kinds := kindsOf(sample)
	word := slices.Index(kinds, textKind)
	if len(kinds) == 1 || word == 0 {
		return true
	}
	return word > 0 && distinct(sample[len(sample)-1].Columns[word]) > 1 && (kinds[0] != numberKind || isIndex(sample, 0))
}

// isIndex reports whether a column numbers the words: from 0 or 1, and in each
// later sentence either again or onwards.
func isIndex(sample []*Sentence, c int) bool {
	next := "0"
	for _, s := range sample {
		column := s.Columns[c]
		if !countsUp(column) || !slices.Contains([]string{"0", "1", next}, column[0]) {
			return false
		}
		last, _ := strconv.Atoi(column[len(column)-1])
		next = strconv.Itoa(last + 1)
	}
	return true
}

// isLikelyIndex reports whether the sentence is too long for column c to count up
// by chance, and leaves room for words and labels after it.
func isLikelyIndex(s *Sentence, c int) bool { return s.Len() > 2 && len(s.Columns) > c+2 }

// findWords returns the column of words.
func (o *Options) findWords(l *Layout, sample []*Sentence, numbering []bool) (int, error) {
	first := sample[0]
	if o.WordColumn != "" {
		if c := indexOfColumn(o.WordColumn, l.Names, len(l.kinds)); c >= 0 {
			return c, nil
		}
		return 0, fmt.Errorf("no column %q; %s", o.WordColumn, first.listColumns(l.Names))
	}
	if c := findRole(l.Names, wordRole); c >= 0 {
		return c, nil
	}
	l.wordGuessed = true
	// Take the first column that is no numbering, unless it holds labels and text follows.
	c := max(0, slices.Index(numbering, false))
	text := c + slices.Index(l.kinds[c:], textKind) // less than c if there is none
	switch kind := l.kinds[c]; {
	case l.Names != nil && roleOf(l.Names[c]) == labelRole && text <= c:
		return c, advice.Errorf("column %d holds labels, not words; set %v", c, advice.WordColumn)
	case text <= c: // the words themselves, or a file of labels alone
	case kind == numberKind && len(l.kinds) > c+2 && (len(sample) > 1 || first.Len() > 1):
		return c, advice.Errorf("column %d holds only numbers; set %v, and %v if they number the sentences", c, advice.WordColumn, advice.SentenceColumn)
	case kind.isSpans(), kind.isPOS() && slices.ContainsFunc(first.Columns[c], isKnownLabel):
		return text, nil
	}
	return c, nil
}

// defaultLabel returns the last column whose heading says that it has labels, or
// else the last that can have any. If notes follow that column, or it stands before
// the words, the first column of spans is taken instead.
func (l *Layout) defaultLabel(numbering []bool) int {
	label, firstSpans, notes := -1, -1, false
	named := findRole(l.Names, labelRole) >= 0
	for c, kind := range l.kinds {
		role := roleOf(l.name(c))
		switch {
		case c == l.Word || numbering[c] || named && role != labelRole:
			continue
		case role == noteRole:
			notes = true
		default:
			label, notes = c, false
			if firstSpans < 0 && kind.isSpans() {
				firstSpans = c
			}
		}
	}
	labelsFirst := label < l.Word && !named
	if firstSpans >= 0 && (notes || labelsFirst) {
		return firstSpans
	}
	return label
}

func (l *Layout) name(c int) string {
	if c < len(l.Names) {
		return l.Names[c]
	}
	return ""
}

const universalNERWidth = 5

// isUniversalNER recognises an index, a word, a label and two columns of notes.
func isUniversalNER(s *Sentence) bool {
	if len(s.Columns) < universalNERWidth {
		return false
	}
	index, labels, notes := s.Columns[0], s.Columns[2], s.Columns[universalNERWidth-1]
	isLabel := func(label string) bool { return isSpanLabel(label) || IsPartial(label) }
	if index[0] != "1" || !countsUp(index) || !all(labels, isLabel) || all(notes, isSpanLabel) {
		return false
	}
	// A wider file that is blank there is more likely a treebank without lemmas.
	return len(s.Columns) == universalNERWidth || kindOf(labels) != blankKind
}

func (l *Layout) adaptToUniversalNER() {
	width := len(l.kinds)
	l.Names = make([]string, width)
	copy(l.Names, []string{"id", "word", "ner"})
	l.Word, l.Label = 1, 2
	l.layers = make([]string, width)
	l.layers[l.Label] = "ner"
	if width > universalNERWidth { // a tagger has added its labels
		l.Label = width - 1
		l.layers[l.Label] = "predicted"
	}
}

// nameLayers names the columns of labels for formats that need names, guessing
// from the labels where the file has no headings. Other columns get "".
func (l *Layout) nameLayers(numbering []bool) []string {
	layers := make([]string, len(l.kinds))
	taken := map[string]bool{}
	for c, kind := range slices.Backward(l.kinds) {
		var guesses []string
		switch {
		case c == l.Word || numbering[c]:
			continue
		case l.name(c) != "" && !isDigits(l.name(c)):
			guesses = l.Names[c : c+1]
		case kind.isSpans():
			guesses = []string{"ner", "chunk"}
		case kind == universalKind:
			guesses = []string{"upos"}
		case c == l.Label || kind == pennKind:
			guesses = []string{"xpos"}
		}
		layers[c] = "column" + strconv.Itoa(c)
		if i := slices.IndexFunc(guesses, func(name string) bool { return !taken[name] }); i >= 0 {
			layers[c] = guesses[i]
			taken[guesses[i]] = true
		}
	}
	return layers
}

// fullLayout returns the layout of s, with guesses where no reader has made them.
func (s *Sentence) fullLayout() Layout {
	l := s.layout()
	if len(l.kinds) != len(s.Columns) {
		l.kinds = kindsOf([]*Sentence{s})
	}
	return l
}

// layers returns the columns of labels, with the default label last.
func (s *Sentence) layers() []Layer {
	l := s.layout()
	if l.layers == nil {
		l = s.fullLayout()
		l.layers = l.nameLayers(make([]bool, len(s.Columns)))
	}
	var layers []Layer
	for c, name := range l.layers[:min(len(l.layers), len(s.Columns))] {
		if name != "" && c != l.Label {
			layers = append(layers, Layer{name, s.Columns[c]})
		}
	}
	if l.Label >= 0 {
		layers = append(layers, Layer{l.layers[l.Label], s.Columns[l.Label]})
	}
	return layers
}

// WithoutLastColumn returns a copy of s less its last column, such as one that a
// tagger has added. If that was the default label, another is chosen as in reading
// a file without headings: those of gold labels beside predictions vary too much.
func (s *Sentence) WithoutLastColumn() *Sentence {
	rest, l, width := *s, s.fullLayout(), max(0, len(s.Columns)-1)
	l.Names, l.layers, l.kinds = l.Names[:min(len(l.Names), width)], l.layers[:min(len(l.layers), width)], l.kinds[:width]
	unlabelled := make([]bool, width)
	for c, layer := range l.layers {
		unlabelled[c] = layer == ""
	}
	if l.Label == width {
		l.Label = (&Layout{Word: l.Word, kinds: l.kinds}).defaultLabel(unlabelled)
	}
	rest.Columns, rest.Layout = s.Columns[:width:width], &l
	return &rest
}
