package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A role is what a heading says about its column.
type role int

const (
	unknownRole role = iota
	wordRole
	labelRole
	sentenceRole
	indexRole
)

func roleOf(heading string) role {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	switch strings.TrimSuffix(letters, "s") {
	case "word", "token", "form", "text", "wordform":
		return wordRole
	case "tag", "label", "ner", "nertag", "netag", "entity", "po", "postag", "upo", "xpo", "chunk", "chunktag", "iob", "bio", "biotag", "iobtag", "gold", "pred", "prediction":
		return labelRole
	case "sentence", "sent", "sentenceid", "sentid", "sid", "sentenceidx", "sentidx", "sentenceindex", "sentenceno", "sentno", "sentencenr", "sentencenum", "sentnum", "sentencenumber":
		return sentenceRole
	case "", "id", "index", "idx", "unnamed", "tokenid", "wordid", "position":
		return indexRole
	}
	if strings.HasPrefix(letters, "predicted") {
		return labelRole
	}
	return unknownRole
}

func findRole(headings []string, r role) int {
	return slices.IndexFunc(headings, func(h string) bool { return roleOf(h) == r })
}

// isHeader reports whether a row is clearly made of headings.
func isHeader(cells []string) bool {
	return findRole(cells, wordRole) >= 0 && (findRole(cells, labelRole) >= 0 || findRole(cells, sentenceRole) >= 0) &&
		!slices.ContainsFunc(cells, isSpanLabel)
}

// newLayout works out what the columns hold from their headings, if any, and
// from the first sentence.
func (r *Reader) newLayout(first *Sentence, format Format, names []string, separator byte) *Layout {
	width := len(first.Columns)
	l := &Layout{Format: format, Names: names, Label: -1, separator: separator}
	numbering := make([]bool, width) // columns that only count sentences or words
	for c, name := range names {
		numbering[c] = roleOf(name) == sentenceRole || roleOf(name) == indexRole
	}
	if c, err := findColumn(r.opts.SentenceColumn, names, width); err == nil && r.opts.SentenceColumn != "" {
		numbering[c] = true
	}
	if names == nil && width > 2 && r.opts.WordColumn != "0" {
		if isUniversalNER(first) {
			l.Names, l.layers = make([]string, width), make([]string, width)
			copy(l.Names, []string{"id", "word", "ner"})
			l.Word, l.Label, l.layers[2] = 1, 2, "ner"
			if width > unerWidth { // a tagger has added its labels
				l.Label, l.layers[width-1] = width-1, "predicted"
			}
			return l
		}
		if countsUp(first.Columns[0]) && first.Len() > 1 {
			numbering[0] = true
		} else if r.opts.WordColumn == "" && !numbering[0] && first.Len() > 2 && !slices.ContainsFunc(first.Columns[0], isNotNumber) {
			r.stopf(first.Line, "column 0 holds only numbers; give --word-column, and --sentence-column if they number the sentences")
		}
	}

	if l.Word = findRole(names, wordRole); l.Word < 0 {
		l.Word = max(0, slices.Index(numbering, false))
	}
	if r.opts.WordColumn != "" {
		var err error
		if l.Word, err = findColumn(r.opts.WordColumn, names, width); err != nil {
			r.stopf(first.Line, "%w", err)
		}
	} else if format == CSV && names != nil && roleOf(names[l.Word]) == labelRole ||
		marksSpans(first.Columns[l.Word]) && !all(first.Columns[width-1], isSpanLabel) {
		r.stopf(first.Line, "column %d holds labels, not words; give --word-column", l.Word)
	}
	named := findRole(names, labelRole) >= 0
	for c := range width {
		if c != l.Word && !numbering[c] && (!named || roleOf(names[c]) == labelRole) {
			l.Label = c
		}
	}
	l.layers = nameLayers(first, l, numbering)
	return l
}

const unerWidth = 5

// isUniversalNER recognises an index, a word, a label and two columns of notes.
func isUniversalNER(s *Sentence) bool {
	isLabel := func(label string) bool { return isSpanLabel(label) || IsPartial(label) }
	return len(s.Columns) >= unerWidth && countsUp(s.Columns[0]) && all(s.Columns[2], isLabel) &&
		!all(s.Columns[unerWidth-1], isSpanLabel)
}

func countsUp(column []string) bool {
	for t, cell := range column {
		if cell != strconv.Itoa(t+1) {
			return false
		}
	}
	return true
}

func isNotNumber(s string) bool { return s == "" || strings.Trim(s, "0123456789") != "" }

func all(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

// nameLayers names the columns of labels for formats that need names, guessing
// from the labels where the file has no headings. Other columns get "".
func nameLayers(s *Sentence, l *Layout, skip []bool) []string {
	layers := make([]string, len(s.Columns))
	taken := map[string]bool{}
	for c, column := range slices.Backward(s.Columns) {
		var guesses []string
		switch {
		case c == l.Word || skip[c]:
			continue
		case c < len(l.Names) && l.Names[c] != "" && isNotNumber(l.Names[c]):
			guesses = l.Names[c : c+1]
		case all(column, isSpanLabel):
			guesses = []string{"ner", "chunk"}
		case all(column, func(tag string) bool { return slices.Contains(universalTags, tag) }):
			guesses = []string{"upos"}
		case c == l.Label || all(column, isTag):
			guesses = []string{"xpos"}
		}
		layers[c] = "column" + strconv.Itoa(c)
		if i := slices.IndexFunc(guesses, func(name string) bool { return !taken[name] }); i >= 0 {
			layers[c], taken[guesses[i]] = guesses[i], true
		}
	}
	return layers
}

// layers returns the columns of labels, with the default label last.
func (s *Sentence) layers() []Layer {
	l := s.layout()
	if l.layers == nil {
		l.layers = nameLayers(s, &l, make([]bool, len(s.Columns)))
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

// isSpanLabel reports whether a cell, seen alone, is O or has both a prefix and
// a type. Words such as "o" and "e-mail" are labels only in company; see fitsSpans.
func isSpanLabel(cell string) bool {
	l := parseLabel(cell)
	if l.spelling.Lower && l.letter != 'B' && l.letter != 'I' {
		return false
	}
	return cell == "O" || l.typ != ""
}

// marksSpans reports whether cells are beyond doubt labels of spans.
func marksSpans(cells []string) bool {
	return len(cells) > 1 && all(cells, isSpanLabel) && slices.ContainsFunc(cells, func(cell string) bool { return cell != "O" })
}

var (
	universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	pennTags      = strings.Fields("CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP TO UH " +
		"VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB -LRB- -RRB- HYPH")
)

// isTag reports whether a cell is a well-known label, or punctuation as its own tag.
func isTag(cell string) bool { return isWordTag(cell) || isPunctuation(cell) }

func isWordTag(cell string) bool {
	return isSpanLabel(cell) || slices.Contains(universalTags, cell) || slices.Contains(pennTags, cell)
}

func isPunctuation(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSymbol(r) })
}
