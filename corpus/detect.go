package corpus

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chaintag/chaintag/internal/textio"
)

var (
	jsonStart       = lazyRegexp(`^\s*(\{\s*"[^"]*"\s*:|\[\s*\{\s*"|\["[^\n]*", *\{")`)
	quotedRow       = lazyRegexp(`^".*"[\t,;]"[^" ]+"$`)
	conlluID        = lazyRegexp(`^\d+([-.]\d+)?$`)
	valuedAttribute = lazyRegexp(`.=|.:-?[\d.]+(e[-+]?\d+)?$`)
)

// lazyRegexp compiles a pattern on first use, to keep the start of a program quick.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// isCorpusHeader reports whether a line is a document marker or a well-known
// comment. These precede sentences in corpora, and are rare anywhere else.
func isCorpusHeader(line string) bool {
	key, _ := splitComment(line)
	return isMarker(line) || line[0] == '#' && slices.Contains([]string{"newdoc", "newpar", "sent_id", "text", "weight", "global.columns"}, key)
}

// hasContent reports whether head has a whole line that is more than metadata.
func hasContent(head []byte) bool {
	whole := head[:bytes.LastIndexAny(head, "\r\n")+1]
	for line := range bytes.FieldsFuncSeq(whole, isLineEnd) {
		if !isBlank(line) && !isMetadata(string(line)) && !isMarker(string(line)) {
			return true
		}
	}
	return false
}

// FormatOf returns the format that a file's extension stands for, or Auto.
// It knows only the formats that can be written as well as read.
func FormatOf(name string) Format {
	switch extension(name) {
	case ".conll", ".conllup", ".iob", ".iob2", ".bio", ".bmes", ".tsv":
		return CoNLL
	case ".conllu":
		return CoNLLU
	case ".crfsuite":
		return CRFsuite
	case ".csv":
		return CSV
	case ".jsonl", ".ndjson":
		return JSONL
	}
	return Auto
}

func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// detect guesses a file's format from its name and its first bytes.
func detect(name, head string) Format {
	switch e := extension(name); {
	case e == ".ann":
		return Brat
	case strings.HasSuffix(e, "gold_conll"), strings.HasSuffix(e, "auto_conll"):
		return CoNLL2012
	case e == ".json" && isWholeJSON(head):
		return JSON
	}
	named := FormatOf(name)
	if named != Auto && named != CoNLL { // people call any columns CoNLL
		return named
	}
	sample := newFileSample(head)
	format := sample.format()
	switch {
	case format == Text && named == CoNLL:
		return CoNLL
	case format == CRFsuite && sample.isLabelFirstTable(named == CoNLL):
		return CoNLL
	}
	return format
}

// isWholeJSON reports whether a file named .json holds JSON other than JSON
// lines, which are often named so too.
func isWholeJSON(head string) bool {
	head = strings.TrimSpace(strings.TrimPrefix(head, "\ufeff"))
	if !strings.HasPrefix(head, "{") && !strings.HasPrefix(head, "[") {
		return strings.Contains(head, `":`) && strings.Contains(head, "{") // the JSON may follow a comment
	}
	line := head
	if end := strings.IndexFunc(head, isLineEnd); end >= 0 {
		line = head[:end]
	}
	var value any
	if json.Unmarshal([]byte(line), &value) != nil {
		return true
	}
	fields, isRecord := recordFields(value)
	return !isRecord || isWrapper(fields)
}

// A fileSample is the start of a file, from which its format is detected.
type fileSample struct {
	head       string
	rows       []string // lines other than empty ones, markers and leading comments
	blocks     int      // runs of rows
	hasHeaders bool     // some line passes isCorpusHeader
}

func newFileSample(head string) fileSample {
	// The result must not depend on how much happened to arrive.
	const maxRows = 200
	s := fileSample{head: strings.TrimPrefix(head, "\ufeff")}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s.head)
	if end := strings.LastIndexByte(text, '\n'); end >= 0 && len(head) >= textio.PeekSize {
		text = text[:end] // the last line may be cut short
	}
	inBlock := false
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case len(s.rows) == maxRows:
			return s
		case isBlank(line):
			inBlock = false
		case isCorpusHeader(line):
			s.hasHeaders = true
		case line[0] == '#' && !inBlock && !strings.Contains(line, "\t") && !isSpanLabel(lastField(line)):
			// A comment, and not a row whose word starts with "#".
		default:
			if !inBlock {
				s.blocks++
			}
			s.rows = append(s.rows, line)
			inBlock = true
		}
	}
	return s
}

func (s fileSample) format() Format {
	if jsonStart().MatchString(s.head) {
		return JSONL
	}
	if len(s.rows) == 0 && s.hasHeaders || s.isCoNLLUPlus() {
		return CoNLL
	}
	if len(s.rows) == 0 {
		return Text
	}
	switch {
	case s.isCoNLLU():
		return CoNLLU
	case s.isCSV():
		return CSV
	case s.isCRFsuite():
		return CRFsuite
	case s.isTabbed() || s.isSpaced():
		return CoNLL
	}
	return Text
}

func (s fileSample) isCoNLLU() bool {
	cells := splitTabs(nil, s.rows[0], fieldCount)
	return len(cells) == fieldCount && (s.hasHeaders || strings.Contains(s.rows[0], "_")) && conlluID().MatchString(cells[idField])
}

func (s fileSample) isCSV() bool {
	for i, row := range s.rows[:min(len(s.rows), maxTitleRows)] {
		separator := headerSeparator(row)
		if separator == 0 {
			continue
		}
		// "Word, tag" could open a text, so the rows below must agree.
		below := s.rows[i+1:]
		if len(below) == 0 {
			return !strings.Contains(row, ", ")
		}
		return mostly(below, func(row string) bool { return strings.IndexByte(row, separator) >= 0 })
	}
	return len(s.rows) > 1 && mostly(s.rows, isCSVRow)
}

// isCSVRow reports whether a row has quoted cells, or is like "Paris,B-LOC".
func isCSVRow(row string) bool {
	if quotedRow().MatchString(row) {
		return true
	}
	last := strings.LastIndexAny(row, ",;")
	return last >= 0 && !strings.ContainsAny(row, " \t") && isKnownLabel(row[last+1:])
}

func (s fileSample) isCRFsuite() bool {
	var labels, fields []string
	for _, row := range s.rows {
		if strings.HasPrefix(row, weightDeclaration) {
			return true
		}
		cells := strings.Split(trim(row), "\t")
		labels = append(labels, cells[0])
		fields = append(fields, cells[1:]...)
	}
	if len(fields) < len(labels) {
		return false
	}
	// Span labels at the start, and only there, show the format even if no
	// attribute has a value.
	if mostly(labels, isSpanLabel) && !slices.ContainsFunc(fields, isSpanLabel) {
		return true
	}
	startsWithLabel := !slices.ContainsFunc(labels, hasLower) || 2*distinct(labels) <= len(labels)
	hasAttributes := 2*count(fields, valuedAttribute().MatchString) > len(fields)
	endsWithLabel := mostly(s.rows, func(row string) bool { return isSpanLabel(lastField(row)) })
	return startsWithLabel && hasAttributes && !endsWithLabel
}

// isCoNLLUPlus reports whether the file declares columns other than those of CoNLL-U.
func (s fileSample) isCoNLLUPlus() bool {
	const standard = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
	line, _, _ := strings.Cut(s.head, "\n")
	key, names := splitComment(strings.TrimSpace(line))
	return key == "global.columns" && strings.Join(strings.Fields(names), " ") != standard
}

// isLabelFirstTable reports whether rows that start with a label go on with
// columns, not with attributes. More than one such column is accepted only in a
// file that is named as CoNLL.
func (s fileSample) isLabelFirstTable(namedCoNLL bool) bool {
	var fields []string
	width := len(strings.Split(trim(s.rows[0]), "\t"))
	for _, row := range s.rows {
		cells := strings.Split(trim(row), "\t")
		if len(cells) != width {
			return false
		}
		fields = append(fields, cells[1:]...)
	}
	return (width == 2 || namedCoNLL && width > 2) && 2*count(fields, valuedAttribute().MatchString) < len(fields)
}

// isTabbed looks for tabs between cells that are too short to be prose.
func (s fileSample) isTabbed() bool {
	return mostly(s.rows, func(row string) bool {
		cells := splitTabs(nil, row, 0)
		last := cells[len(cells)-1]
		endsSentence := len(last) > 1 && hasLower(last) && strings.ContainsAny(last[len(last)-1:], ".!?")
		return len(cells) > 1 && strings.Count(cells[0], " ") < 3 && !strings.Contains(last, " ") && !endsSentence
	})
}

// isSpaced tells columns with spaces between them from lines of prose, which
// may have equally many words by chance, by what stands in the last column.
func (s fileSample) isSpaced() bool {
	var firsts, lasts []string
	widths := map[int]int{}
	for _, row := range s.rows {
		cells := appendFields(nil, row)
		firsts, lasts = append(firsts, cells[0]), append(lasts, cells[len(cells)-1])
		widths[len(cells)]++
	}
	n, width := len(s.rows), 0
	for w, rows := range widths {
		if 2*rows > n {
			width = w
		}
	}
	inSentences := s.blocks > 1 && n >= 2*s.blocks
	switch {
	case width == 0: // no width has a majority
		return n > 1 && all(lasts, isSpanLabel)
	case s.hasHeaders:
		return true
	case width == 1: // words alone, with punctuation split off
		return 5*widths[1] >= 4*n && n > 2 && (inSentences || isPunctuation(lasts[n-1]))
	case n == 1: // "Paris B-LOC", but not "Jackie O" or "Send E-mail"
		first, last := firsts[0], lasts[0]
		isLabel := len(last) > 2 && isKnownLabel(last) && !hasLower(last)
		return isLabel && width <= 4 && (hasLower(first) || isSpanLabel(last))
	case mostly(lasts, isKnownTag) && 2*count(lasts, isKnownLabel) >= n:
		return true
	}

	// What is left is prose, or columns with a tag set that we do not know.
	evenRows := 10*widths[width] >= 9*n
	if !evenRows || 2*count(lasts, endsInPunctuation) >= n {
		return false
	}
	// Tags repeat more than words do, and tend to be in capitals.
	tags := distinct(lasts)
	repeats := 1 < tags && tags < distinct(firsts) && 4*tags <= 3*n
	capitals := !slices.ContainsFunc(lasts, hasLower) &&
		mostly(firsts, func(word string) bool { return hasLower(word) || isPunctuation(word) })
	if inSentences {
		return repeats || capitals
	}
	return n >= 8 && repeats && capitals
}

// endsInPunctuation does not count a hyphen, in which tags such as -LRB- end.
func endsInPunctuation(cell string) bool {
	return isPunctuation(cell[len(cell)-1:]) && !strings.HasSuffix(cell, "-")
}
