package corpus

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/chaintag/chaintag/internal/textio"
)

var (
	jsonStart = lazyRegexp(`^\s*(\{\s*"[^"]*"\s*:|\[\s*\{\s*"|\["[^\n]*", *\{")`)
	quotedRow = lazyRegexp(`^".*"[\t,;]"[^" ]+"$`)
	conlluID  = lazyRegexp(`^\d+([-.]\d+)?$`)
	attribute = lazyRegexp(`.=|.:-?[\d.]+(e[-+]?\d+)?$`)
)

// lazyRegexp compiles a pattern on first use, to keep the start of a program quick.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// isAnnotation reports whether a line stands before a sentence in corpora, and
// hardly anywhere else.
func isAnnotation(line string) bool {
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
	sample := newSample(head)
	format := sample.format()
	if named == CoNLL && format == Text || format == CRFsuite && sample.isLabelFirstTable(named == CoNLL) {
		return CoNLL
	}
	return format
}

// isWholeJSON reports whether a file named .json holds JSON other than JSON
// lines, which are often named so too.
func isWholeJSON(head string) bool {
	head = strings.TrimSpace(strings.TrimPrefix(head, "\ufeff"))
	if !strings.HasPrefix(head, "{") && !strings.HasPrefix(head, "[") {
		return strings.Contains(head, `":`) && strings.Contains(head, "{") // behind a comment, say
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

// A sample is the start of a file.
type sample struct {
	head      string
	rows      []string // lines other than empty ones, markers and leading comments
	blocks    int      // runs of rows
	annotated bool     // see isAnnotation
}

func newSample(head string) sample {
	// A fixed amount is judged, however much happened to arrive.
	const maxRows = 200
	s := sample{head: strings.TrimPrefix(head, "\ufeff")}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(s.head)
	if end := strings.LastIndexByte(text, '\n'); end >= 0 && len(head) >= textio.PeekSize {
		text = text[:end] // the last line may be cut short
	}
	inside := false
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case len(s.rows) == maxRows:
			return s
		case isBlank(line):
			inside = false
		case isAnnotation(line):
			s.annotated = true
		case line[0] == '#' && !inside && !strings.Contains(line, "\t") && !isSpanLabel(lastField(line)):
		default:
			if !inside {
				s.blocks++
			}
			s.rows, inside = append(s.rows, line), true
		}
	}
	return s
}

func lastField(line string) string {
	line = trim(line)
	return line[strings.LastIndexAny(line, " \t")+1:]
}

func (s sample) format() Format {
	if jsonStart().MatchString(s.head) {
		return JSONL
	}
	if len(s.rows) == 0 && s.annotated || s.namesOwnColumns() {
		return CoNLL
	}
	if len(s.rows) == 0 {
		return Text
	}
	switch first := splitTabs(nil, s.rows[0], fieldCount); {
	case len(first) == fieldCount && (s.annotated || strings.Contains(s.rows[0], "_")) && conlluID().MatchString(first[idField]):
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

// mostly reports whether a test holds for four cells in five.
func mostly(cells []string, test func(string) bool) bool {
	return len(cells) > 0 && 5*count(cells, test) >= 4*len(cells)
}

func count(cells []string, test func(string) bool) int {
	n := 0
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func distinct(cells []string) int { return len(slices.Compact(slices.Sorted(slices.Values(cells)))) }

func hasLower(s string) bool { return strings.ContainsFunc(s, unicode.IsLower) }

func (s sample) isCSV() bool {
	for i, row := range s.rows[:min(len(s.rows), maxTitleRows)] {
		if separator := headerSeparator(row); separator != 0 {
			// "Word, tag" could open a text, so the rows must agree.
			rest := s.rows[i+1:]
			return mostly(rest, func(row string) bool { return strings.IndexByte(row, separator) >= 0 }) ||
				len(rest) == 0 && !strings.Contains(row, ", ")
		}
	}
	return len(s.rows) > 1 && mostly(s.rows, func(row string) bool {
		if quotedRow().MatchString(row) {
			return true
		}
		return !strings.ContainsAny(row, " \t") && isWordTag(row[strings.LastIndexAny(row, ",;")+1:]) && strings.ContainsAny(row, ",;")
	})
}

func (s sample) isCRFsuite() bool {
	var labels, fields []string
	for _, row := range s.rows {
		if strings.HasPrefix(row, weightDeclaration) {
			return true
		}
		cells := strings.Split(trim(row), "\t")
		labels, fields = append(labels, cells[0]), append(fields, cells[1:]...)
	}
	fewLabels := !slices.ContainsFunc(labels, hasLower) || 2*distinct(labels) <= len(labels)
	// Attributes without values give themselves away by following the label.
	labelFirst := mostly(labels, isSpanLabel) && len(fields) >= len(labels) && !slices.ContainsFunc(fields, isSpanLabel)
	return labelFirst || fewLabels && len(fields) >= len(labels) && 2*count(fields, attribute().MatchString) > len(fields) &&
		!mostly(s.rows, func(row string) bool { return isSpanLabel(lastField(row)) })
}

// namesOwnColumns reports whether the file is CoNLL-U Plus.
func (s sample) namesOwnColumns() bool {
	const standard = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
	line, _, _ := strings.Cut(s.head, "\n")
	key, names := splitComment(strings.TrimSpace(line))
	return key == "global.columns" && strings.Join(strings.Fields(names), " ") != standard
}

// isLabelFirstTable reports whether rows that start with a label go on with
// columns, not with attributes. Only a file's name vouches for more than one.
func (s sample) isLabelFirstTable(named bool) bool {
	var fields []string
	width := len(strings.Split(trim(s.rows[0]), "\t"))
	for _, row := range s.rows {
		cells := strings.Split(trim(row), "\t")
		if len(cells) != width {
			return false
		}
		fields = append(fields, cells[1:]...)
	}
	return (width == 2 || named && width > 2) && 2*count(fields, attribute().MatchString) < len(fields)
}

// isTabbed looks for tabs between cells that are too short to be prose.
func (s sample) isTabbed() bool {
	return mostly(s.rows, func(row string) bool {
		cells := splitTabs(nil, row, 0)
		last := cells[len(cells)-1]
		endsSentence := len(last) > 1 && hasLower(last) && strings.ContainsAny(last[len(last)-1:], ".!?")
		return len(cells) > 1 && strings.Count(cells[0], " ") < 3 && !strings.Contains(last, " ") && !endsSentence
	})
}

// isSpaced tells columns with spaces between them from lines of prose, which
// may have equally many words by chance, by what stands in the last column.
func (s sample) isSpaced() bool {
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
	case width == 0:
		return n > 1 && all(lasts, isSpanLabel)
	case s.annotated:
		return true
	case width == 1: // words alone, with punctuation split off
		return 5*widths[1] >= 4*n && n > 2 && (inSentences || isPunctuation(lasts[n-1]))
	case n == 1: // but not "Jackie O" or "Send E-mail"
		return len(lasts[0]) > 2 && isWordTag(lasts[0]) && !hasLower(lasts[0]) && width <= 4 && (hasLower(firsts[0]) || isSpanLabel(lasts[0]))
	case mostly(lasts, isTag) && 2*count(lasts, isWordTag) >= n:
		return true
	}
	// An unknown set of tags is smaller than the set of words, and has no full stops.
	repeats := 1 < distinct(lasts) && distinct(lasts) < distinct(firsts) && 4*distinct(lasts) <= 3*n
	plain := 2*count(lasts, func(cell string) bool { return isPunctuation(cell[len(cell)-1:]) && !strings.HasSuffix(cell, "-") }) < n
	capitals := !slices.ContainsFunc(lasts, hasLower) && mostly(firsts, func(word string) bool { return hasLower(word) || isPunctuation(word) })
	return 10*widths[width] >= 9*n && plain && (inSentences && (repeats || capitals) || n >= 8 && repeats && capitals)
}
