package corpus

import (
	"slices"
	"strings"
	"unicode"
)

// A role is what a heading says about its column.
type role int

const (
	unknownRole role = iota
	wordRole
	labelRole
	documentRole
	sentenceRole
	indexRole
	noteRole
)

func roleOf(heading string) role {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	switch strings.TrimSuffix(letters, "s") { // drops plurals, and so makes "pos" into "po"
	case "word", "token", "form", "text", "wordform":
		return wordRole
	case "tag", "label", "ner", "nertag", "netag", "entity", "po", "postag", "upo", "xpo", "chunk", "chunktag", "iob", "bio", "biotag", "iobtag", "gold", "pred", "prediction":
		return labelRole
	case "sentence", "sent", "sentenceid", "sentid", "sid", "sentenceidx", "sentidx", "sentenceindex", "sentenceno", "sentno", "sentencenr", "sentencenum", "sentnum", "sentencenumber":
		return sentenceRole
	case "doc", "docid", "document", "documentid", "docno", "docindex", "docname", "article", "articleid", "file", "filename":
		return documentRole
	case "", "id", "index", "idx", "unnamed", "tokenid", "wordid", "position":
		return indexRole
	case "misc", "note", "comment":
		return noteRole
	}
	if strings.HasPrefix(letters, "predicted") {
		return labelRole
	}
	return unknownRole
}

// namesPositions reports whether a heading is that of the words' positions in their sentence.
func namesPositions(heading string) bool {
	heading = strings.ToLower(heading)
	return roleOf(heading) == indexRole && (strings.HasPrefix(heading, "token") || strings.HasPrefix(heading, "word") || heading == "position")
}

func findRole(headings []string, r role) int {
	return slices.IndexFunc(headings, func(h string) bool { return roleOf(h) == r })
}

// isHeader reports whether a row is clearly made of headings.
func isHeader(cells []string) bool {
	word := findRole(cells, wordRole)
	if word < 0 || slices.ContainsFunc(cells, isSpanLabel) {
		return false
	}
	namesIndex := func(cell string) bool {
		return roleOf(cell) == indexRole && strings.ContainsFunc(cell, unicode.IsLetter)
	}
	isDataFrame := len(cells) == 2 && cells[0] == "" // whose index has no heading
	return isDataFrame || findRole(cells, labelRole) >= 0 || findRole(cells, sentenceRole) >= 0 || slices.ContainsFunc(cells[:word], namesIndex)
}

// isHeaderOf reports whether a row that names the words is a header of the rows
// below it: another of its cells names notes or entities, or stands above a column
// of labels and is too long to be one.
func isHeaderOf(cells []string, below [][]string) bool {
	word := findRole(cells, wordRole)
	if word < 0 || slices.ContainsFunc(cells, isSpanLabel) {
		return false
	}
	for c, cell := range cells {
		var column []string
		for _, row := range below {
			if len(row) == len(cells) {
				column = append(column, row[c])
			}
		}
		labels := mostly(column, isSpanLabel) && len(cell) > 1 || mostly(column, isKnownTag) && len(cell) > longestTag
		if c != word && labels || roleOf(cell) == noteRole || strings.HasPrefix(strings.ToUpper(cell), "NE-") {
			return true
		}
	}
	return false
}

// longestTag is the length past which a cell is unlike a part of speech.
const longestTag = len("PROPN")
