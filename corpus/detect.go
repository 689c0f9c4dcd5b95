package corpus

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/lazy"
	"github.com/chaintag/chaintag/internal/textio"
)

// A Model tells a [Reader] about the tagger that its input is for.
type Model struct {
	// NeedsColumns says that it reads more than words, and so cannot tag raw text.
	NeedsColumns bool
	// HasLabel reports whether it gives a label. Nil stands for none.
	HasLabel func(label string) bool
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

// detect chooses the format by the file's name, or else by its first rows.
func (r *Reader) detect() Format {
	named, model := FormatOf(r.name), r.opts.Model
	switch e := extension(r.name); {
	case e == ".ann":
		return Brat
	case strings.HasSuffix(e, "gold_conll"), strings.HasSuffix(e, "auto_conll"):
		return CoNLL2012
	case e == ".json" && r.startsWithRecord(): // JSON lines are often named so
		return JSONL
	case e == ".json":
		return JSON
	case named != Auto && named != CoNLL: // people call any columns CoNLL
		return named
	}
	mayBeText := model != nil && named == Auto && r.opts.WordColumn == "" && r.opts.SentenceColumn == ""
	format := r.formatOfFirstRow()
	switch {
	case format != Auto:
	case mayBeText && (!model.NeedsColumns || r.isProse()) && (model.HasLabel == nil || !r.holdsLabels(model.HasLabel)):
		return Text
	default:
		format = r.formatOfColumns(named == CoNLL)
	}
	if model != nil && named == Auto {
		r.warnf(0, "read as %v, by its content; set %v to choose the format", format, advice.Format)
	}
	return format
}

// peekRows shows the first rows while more returns true, without comments and markers.
// An empty row stands for the end of a sentence.
func (r *Reader) peekRows(more func(row string) bool) {
	inSentence := false
	r.source = textio.Peek(r.source, func(line string) bool {
		key, _ := splitComment(line)
		isComment := strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "#") && key != "" && key == strings.ToLower(key)
		if isMarker(line) || !inSentence && (isComment || isBlank(line)) {
			return true
		}
		inSentence = !isBlank(line)
		if !inSentence {
			line = ""
		}
		return more(line)
	})
}

// firstRows returns up to maxSample rows. It stops at the end of a sentence if its last row is enough.
func (r *Reader) firstRows(enough func(last string) bool) (rows []string) {
	r.peekRows(func(row string) bool {
		if row == "" {
			return !enough(rows[len(rows)-1])
		}
		rows = append(rows, row)
		return len(rows) < maxSample
	})
	return rows
}

func (r *Reader) firstRow() (first string) {
	r.peekRows(func(row string) bool {
		first = row
		return false
	})
	return first
}

func (r *Reader) startsWithRecord() bool {
	var value any
	_ = json.Unmarshal([]byte(r.firstRow()), &value) // which stays nil unless the line is whole
	fields, isRecord := recordFields(value)
	return isRecord && !isWrapper(fields)
}

var jsonStart = lazy.Regexp(`^\s*(\{\s*"[^"]*"\s*:|\[\s*\{\s*"|\[".*", *\{")`)

// formatOfFirstRow recognises JSON lines and CoNLL-U, or returns Auto.
func (r *Reader) formatOfFirstRow() Format {
	row := r.firstRow()
	switch cells := splitTabs(nil, row, 0); {
	case strings.Contains(row, "{") && jsonStart().MatchString(row):
		return JSONL
	case len(cells) == fieldCount && isNumeral(cells[idField]) && (isDigits(cells[headField]) || slices.Contains(cells, "_")):
		return CoNLLU
	}
	return Auto
}

// isProse reports whether the first paragraph has lines of words that make no columns.
func (r *Reader) isProse() bool {
	rows, widths := r.firstRows(func(string) bool { return true }), map[int]bool{}
	for _, row := range rows {
		cells, spaced := splitRow(row, headerSeparator(row))
		if !spaced {
			return false
		}
		widths[len(cells)] = true
	}
	return len(widths) > 1 || len(rows) == 1 && !widths[2] && !isKnownTag(lastField(rows[0]))
}

// holdsLabels reports whether the first rows are columns with a model's own
// labels. It stops at the first row without any label, as prose has at once.
func (r *Reader) holdsLabels(hasLabel func(string) bool) bool {
	const maxRows, sure = 200, 3
	isOwn := func(cell string) bool { return !isPunctuation(cell) && hasLabel(cell) }
	var separator byte // of CSV, which needs a header
	rows, width, evidence := 0, 0, 0
	var previous []string // the own labels of the last row
	r.peekRows(func(row string) bool {
		if row == "" {
			return true
		}
		rows++
		if rows == 1 {
			separator = headerSeparator(row)
			if cells := appendFields(nil, row); separator != 0 || len(cells) == 2 && isHeader(cells) {
				return true
			}
		}
		cells, spaced := splitRow(row, separator)
		labels := cells
		if spaced { // a label must end the row, or it is any line of prose
			labels = cells[len(cells)-1:]
		}
		isLabel := func(cell string) bool {
			return isOwn(cell) || isKnownLabel(cell) || isPunctuation(cell) && (rows > 1 || isPunctuation(cells[0]))
		}
		if len(cells) < 2 || !slices.ContainsFunc(labels, isLabel) || spaced && width > 0 && len(cells) != width {
			evidence = 0
			return false
		}
		width = len(cells)
		own := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isOwn(cell) })
		isRefrain := spaced && width > 2 && slices.Equal(own, previous) && !slices.Contains(own, "O") // as in a list of "Ann Lee, MD"
		previous = own
		if len(own) > 0 && !isRefrain {
			evidence++
			if !spaced || len(labels[0]) > 2 && width <= 4 { // unlike "Jackie O" or "I bought a CD"
				evidence++
			}
		}
		return evidence < sure && rows < maxRows
	})
	return evidence > 1
}

// splitRow splits at the separator of CSV, if there is one, or else at tabs, or else at spaces.
func splitRow(row string, separator byte) (cells []string, spaced bool) {
	switch {
	case separator != 0:
		return splitCSV(row, separator), false
	case strings.Contains(trim(row), "\t"):
		return splitTabs(nil, row, 0), false
	}
	return appendFields(nil, row), true
}

// formatOfColumns tells CoNLL from CSV and from CRFsuite's format.
func (r *Reader) formatOfColumns(namedCoNLL bool) Format {
	rows := r.firstRows(func(last string) bool { return r.opts.Model != nil || isKnownTag(lastField(last)) })
	switch {
	case slices.ContainsFunc(rows[:min(len(rows), csvrows.MaxTitleLines)], func(row string) bool { return headerSeparator(row) != 0 }),
		len(rows) > 1 && mostly(rows, isCSVRow):
		return CSV
	case r.opts.WordColumn == "" && hasAttributes(rows, namedCoNLL):
		return CRFsuite
	}
	return CoNLL
}

var (
	quotedRow       = lazy.Regexp(`^".*"[\t,;]"[^" ]+"$`)
	valuedAttribute = lazy.Regexp(`.=|.:-?[\d.]+(e[-+]?\d+)?$`)
)

// isCSVRow reports whether a row has quoted cells, or is like "Paris,B-LOC".
func isCSVRow(row string) bool {
	last := strings.LastIndexAny(row, ",;")
	return last >= 0 && !strings.ContainsAny(row, " \t") && isKnownLabel(row[last+1:]) || row[0] == '"' && quotedRow().MatchString(row)
}

// hasAttributes reports whether each row is a label and its attributes.
func hasAttributes(rows []string, namedCoNLL bool) bool {
	var labels, fields []string
	width, isTable := 0, true
	for _, row := range rows {
		cells := strings.Split(trim(row), "\t")
		labels, fields = append(labels, cells[0]), append(fields, cells[1:]...)
		isTable = isTable && (width == 0 || width == len(cells))
		width = len(cells)
	}
	switch {
	case len(rows) > 0 && strings.HasPrefix(rows[0], weightDeclaration):
		return true
	case len(fields) < len(labels) || mostly(rows, func(row string) bool { return isSpanLabel(lastField(row)) }):
		return false
	case 2*count(fields, valuedAttribute().MatchString) > len(fields):
		return true
	}
	// Without values, only labels of spans at the start show the format, unless they stand before words.
	beforeWords := isTable && (width == 2 || namedCoNLL)
	return mostly(labels, isSpanLabel) && !beforeWords
}

// checkColumns refuses a file in another format that would be misread as columns.
func (r *Reader) checkColumns() error {
	first := r.firstRow()
	_, isBrat := parseBratEntity(first)
	tokens := appendFields(nil, first)
	switch {
	case strings.HasPrefix(first, "#FORMAT=WebAnno"):
		return errors.New("this is WebAnno TSV, which chaintag does not read; export CoNLL 2002 or CoNLL-U from WebAnno or INCEpTION")
	case len(tokens) > 0 && strings.Contains(tokens[0], "|t|"):
		return errors.New("this is PubTator, which chaintag does not read; convert it to brat, or export JSON records with a text and its spans")
	case extension(r.name) == ".spacy":
		return errors.New("this is spaCy's DocBin, which chaintag does not read; write Doc.to_json() of each document on a line")
	case strings.HasPrefix(first, "<?xml"):
		return errors.New("this is XML, which chaintag does not read as a corpus; export CoNLL, JSON or brat")
	case r.opts.WordColumn != "":
	case strings.HasPrefix(first, beginDocument):
		return advice.Errorf("this looks like CoNLL-2012; set %v to conll2012", advice.Format)
	case len(tokens) > 1 && all(tokens, wordTagShapeOf(tokens).fits):
		return advice.Errorf("this looks like sentences of word/TAG or word_TAG; set %v to wordtag", advice.Format)
	case isBrat, r.hasAnnotationsBeside():
		return errors.New("this belongs to a brat document; name the .ann file or its folder, with the .txt file beside it")
	case first == "{", first == "[", strings.HasPrefix(first, `[["`):
		return advice.Errorf("this looks like JSON; set %v to json", advice.Format)
	}
	return nil
}

func (r *Reader) hasAnnotationsBeside() bool {
	stem, isText := strings.CutSuffix(r.name, ".txt")
	if !isText || r.opts.Open == nil {
		return false
	}
	f, err := r.opts.Open(stem + ".ann")
	return err == nil && f.Close() == nil
}
