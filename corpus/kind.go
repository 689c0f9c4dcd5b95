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
	phraseKind                // spans such as B-NP
	spanKind                  // other spans
)

func (k kind) isSpans() bool { return k == spanKind || k == phraseKind }
func (k kind) isTags() bool  { return k == universalKind || k == pennKind }

func kindOf(cells []string) kind {
	switch {
	case all(cells, func(cell string) bool { return cell == "_" || cell == "-" || cell == "" }):
		return blankKind
	case all(cells, isNumeral):
		return numberKind
	case !looksLikeSpans(cells):
	case slices.ContainsFunc(cells, isPhraseLabel):
		return phraseKind
	default:
		return spanKind
	}
	switch {
	case all(cells, func(cell string) bool { return slices.Contains(universalTags, cell) }):
		return universalKind
	case mostly(cells, isTag) && !slices.ContainsFunc(cells, hasLower):
		return pennKind
	}
	return textKind
}

// looksLikeSpans allows for slips, and for labels that are left open.
func looksLikeSpans(cells []string) bool {
	if all(cells, fitsSpans) {
		return slices.ContainsFunc(cells, isSpanLabel) || len(cells) > 1 && slices.Contains(cells, "o")
	}
	return 2*count(cells, isSpanLabel) > len(cells)
}

// fitsSpans reports whether a cell may stand among labels of spans.
func fitsSpans(cell string) bool { return parseLabel(cell).letter != 0 || IsPartial(cell) }

func isPhraseLabel(label string) bool {
	_, typ := SplitLabel(label)
	return slices.Contains([]string{"NP", "VP", "PP", "ADJP", "ADVP", "NC", "VC", "PC"}, strings.ToUpper(typ))
}

func isNumeral(cell string) bool {
	return strings.Trim(cell, "0123456789.-") == "" && strings.ContainsAny(cell, "0123456789")
}

func isNotNumber(s string) bool { return s == "" || strings.Trim(s, "0123456789") != "" }

// countsUp reports whether each cell is the number after the one before.
func countsUp(column []string) bool {
	first, err := strconv.Atoi(column[0])
	for t, cell := range column {
		if err != nil || cell != strconv.Itoa(first+t) {
			return false
		}
	}
	return true
}

func all(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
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
