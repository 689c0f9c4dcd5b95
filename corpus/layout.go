package corpus

import (
	"slices"
	"strconv"
)

// maxSample bounds the sentences, or rows, that a guess at the layout rests on.
const maxSample = 20

// newLayout decides what the columns hold, from their headings, if any, and from
// the first sentences. Every format with columns comes here; [Survey] reports the
// result, and checks it against the whole file.
func (r *Reader) newLayout(first *Sentence, format Format, names []string, separator byte, more ...*Sentence) *Layout {
	sample, width := append([]*Sentence{first}, more...), len(first.Columns)
	l := &Layout{Format: format, Names: names, Label: -1, separator: separator, kinds: kindsOf(sample)}
	if names == nil && r.opts.WordColumn != "0" && isUniversalNER(first) {
		l.Names, l.layers = make([]string, width), make([]string, width)
		copy(l.Names, []string{"id", "word", "ner"})
		l.Word, l.Label, l.layers[2] = 1, 2, "ner"
		if width > unerWidth { // a tagger has added its labels
			l.Label, l.layers[width-1] = width-1, "predicted"
		}
		if r.opts.WordColumn == "" {
			return l
		}
	}
	numbering := make([]bool, width) // columns that only count sentences or words
	for c, name := range names {
		numbering[c] = roleOf(name) == sentenceRole || roleOf(name) == documentRole || roleOf(name) == indexRole && (name != "" || c == 0)
	}
	if c, err := findColumn(r.opts.SentenceColumn, names, width); err == nil && r.opts.SentenceColumn != "" {
		numbering[c] = true
	}
	if c := slices.Index(numbering, false); c >= 0 && findRole(names, wordRole) != c && r.opts.WordColumn != strconv.Itoa(c) {
		numbering[c] = isIndex(sample, c) && (r.opts.WordColumn != "" || slices.Contains(l.kinds[c+1:], textKind) || countsWords(first, c))
	}
	l.Word = r.findWords(l, sample, numbering)
	if l.layers == nil { // or else it is Universal NER
		l.Label = l.defaultLabel(numbering)
		l.layers = l.nameLayers(numbering)
	}
	return l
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

// showsWords reports whether a sample leaves no doubt about the column of words.
// One row such as "1 Introduction NN" does: it may be a number and its labels.
func showsWords(sample []*Sentence) bool {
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

// countsWords reports whether an index is beyond chance, with words and labels after it.
func countsWords(s *Sentence, c int) bool { return s.Len() > 2 && len(s.Columns) > c+2 }

// findWords returns the column of words, or stops the reader.
func (r *Reader) findWords(l *Layout, sample []*Sentence, numbering []bool) int {
	first := sample[0]
	if r.opts.WordColumn != "" {
		c, err := findColumn(r.opts.WordColumn, l.Names, len(l.kinds))
		if err != nil {
			r.stopf(first.Line, "no column %q; %s", r.opts.WordColumn, first.listColumns(l.Names))
		}
		return c
	}
	if c := findRole(l.Names, wordRole); c >= 0 {
		return c
	}
	l.guessed = true
	c := max(0, slices.Index(numbering, false))
	text := c + slices.Index(l.kinds[c:], textKind) // less than c if there is none
	switch kind := l.kinds[c]; {
	case l.Names != nil && roleOf(l.Names[c]) == labelRole && text <= c:
		r.stopf(first.Line, "column %d holds labels, not words; set Options.WordColumn", c)
	case text <= c: // the words themselves, or a file of labels alone
	case kind == numberKind && len(l.kinds) > c+2 && (len(sample) > 1 || first.Len() > 1):
		r.stopf(first.Line, "column %d holds only numbers; set Options.WordColumn, and Options.SentenceColumn if they number the sentences", c)
	case kind.isSpans(), kind.isTags() && slices.ContainsFunc(first.Columns[c], isWordTag):
		return text
	}
	return c
}

// defaultLabel returns the last column whose heading says that it has labels, or
// else the last. Notes are passed over, for the first column of spans if there is one.
func (l *Layout) defaultLabel(numbering []bool) int {
	label, spans, notes := -1, -1, false
	named := findRole(l.Names, labelRole) >= 0
	for c, kind := range l.kinds {
		role := roleOf(l.name(c))
		switch {
		case c == l.Word || numbering[c] || named && role != labelRole:
		case role == noteRole:
			notes = true
		default:
			label, notes = c, false
			if spans < 0 && kind.isSpans() {
				spans = c
			}
		}
	}
	if notes && spans >= 0 || spans >= 0 && label < l.Word && !named { // labels that come first count from the front
		return spans
	}
	return label
}

func (l *Layout) name(c int) string {
	if c < len(l.Names) {
		return l.Names[c]
	}
	return ""
}

const unerWidth = 5

// isUniversalNER recognises an index, a word, a label and two columns of notes.
func isUniversalNER(s *Sentence) bool {
	isLabel := func(label string) bool { return isSpanLabel(label) || IsPartial(label) }
	return len(s.Columns) >= unerWidth && s.Columns[0][0] == "1" && countsUp(s.Columns[0]) && all(s.Columns[2], isLabel) &&
		!all(s.Columns[unerWidth-1], isSpanLabel) && (len(s.Columns) == unerWidth || kindOf(s.Columns[2]) != blankKind)
}

// nameLayers names the columns of labels for formats that need names, guessing
// from the labels where the file has no headings. Other columns get "".
func (l *Layout) nameLayers(skip []bool) []string {
	layers := make([]string, len(l.kinds))
	taken := map[string]bool{}
	for c, kind := range slices.Backward(l.kinds) {
		var guesses []string
		switch {
		case c == l.Word || skip[c]:
			continue
		case l.name(c) != "" && isNotNumber(l.name(c)):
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
			layers[c], taken[guesses[i]] = guesses[i], true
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
