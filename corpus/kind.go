package corpus

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A kind is what the cells of a column look like.
type kind int

const (
	textKind      kind = iota // words, or labels that we do not know
	blankKind                 // _ or - throughout
	numberKind                // such as 7, 2-3 or 1.5
	universalKind             // universal parts of speech
	pennKind                  // the Penn Treebank's, or punctuation
	chunkKind                 // syntactic chunks, such as B-NP
	spanKind                  // other spans, such as B-PER
)

func (k kind) isSpans() bool { return k == spanKind || k == chunkKind }
func (k kind) isPOS() bool   { return k == universalKind || k == pennKind }

func kindOf(cells []string) kind {
	switch {
	case all(cells, func(cell string) bool { return cell == "_" || cell == "-" || cell == "" }):
		return blankKind
	case all(cells, isNumeral):
		return numberKind
	case looksLikeSpans(cells):
		if slices.ContainsFunc(cells, isChunkLabel) {
			return chunkKind
		}
		return spanKind
	case all(cells, func(cell string) bool { return slices.Contains(universalTags, cell) }):
		return universalKind
	case mostly(cells, isKnownTag) && !slices.ContainsFunc(cells, hasLower):
		return pennKind
	}
	return textKind
}

// looksLikeSpans allows for some mistakes, and for partial labels.
func looksLikeSpans(cells []string) bool {
	if all(cells, mayBeSpanLabel) {
		return slices.ContainsFunc(cells, isSpanLabel) || len(cells) > 1 && slices.Contains(cells, "o")
	}
	return 2*count(cells, isSpanLabel) > len(cells)
}

// mayBeSpanLabel reports whether a cell may stand among labels of spans.
func mayBeSpanLabel(cell string) bool { return parseLabel(cell).letter != 0 || IsPartial(cell) }

func isChunkLabel(label string) bool {
	_, typ := SplitLabel(label)
	return slices.Contains([]string{"NP", "VP", "PP", "ADJP", "ADVP", "NC", "VC", "PC"}, strings.ToUpper(typ))
}

func isNumeral(cell string) bool {
	return strings.Trim(cell, "0123456789.-") == "" && strings.ContainsAny(cell, "0123456789")
}

// isDigits reports whether s is one or more decimal digits.
func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// countsUp reports whether each cell is the number after the one before.
func countsUp(column []string) bool {
	first, err := strconv.Atoi(column[0])
	if err != nil {
		return false
	}
	for t, cell := range column {
		if cell != strconv.Itoa(first+t) {
			return false
		}
	}
	return true
}

// isSpanLabel reports whether a cell, seen alone, is O or has both a prefix and
// a type. Words such as "o" and "e-mail" are labels only among others; see mayBeSpanLabel.
func isSpanLabel(cell string) bool {
	l := parseLabel(cell)
	if l.spelling.Lower && l.letter != 'B' && l.letter != 'I' {
		return false
	}
	return cell == "O" || l.typ != ""
}

// areClearlySpans reports whether cells are beyond doubt labels of spans.
func areClearlySpans(cells []string) bool {
	return len(cells) > 1 && all(cells, isSpanLabel) && slices.ContainsFunc(cells, func(cell string) bool { return cell != "O" })
}

var (
	universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	pennTags      = strings.Fields("CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP TO UH " +
		"VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB -LRB- -RRB- HYPH")
)

// isKnownTag reports whether a cell is a known label, or punctuation, which the
// Penn Treebank uses as its own tag.
func isKnownTag(cell string) bool { return isKnownLabel(cell) || isPunctuation(cell) }

// isKnownLabel reports whether a cell is a span label or a well-known part of speech.
func isKnownLabel(cell string) bool {
	return isSpanLabel(cell) || slices.Contains(universalTags, cell) || slices.Contains(pennTags, cell)
}

func isPunctuation(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsPunct(r) && !unicode.IsSymbol(r) })
}
