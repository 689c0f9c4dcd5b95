package corpus

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
)

var pubTatorTitle = lazyRegexp(`^\w+\|t\|`)

// misdetection returns an error for a file that would be misread in the detected
// format. It never chooses a format; it only names the one to ask for.
func (r *Reader) misdetection() error {
	sample := newFileSample(r.head)
	start := strings.TrimSpace(sample.head)
	first := ""
	if len(sample.rows) > 0 {
		first = sample.rows[0]
	}
	inColumns := (r.format == Text || r.format == CoNLL || r.format == CSV || r.format == CRFsuite) && r.opts.WordColumn == ""
	var err error
	switch {
	case strings.HasPrefix(start, "#FORMAT=WebAnno"):
		err = errors.New("this is WebAnno TSV, which chaintag does not read; export CoNLL 2002 or CoNLL-U from WebAnno or INCEpTION")
	case pubTatorTitle().MatchString(first):
		err = errors.New("this is PubTator, which chaintag does not read; convert it to brat, or export JSON records with a text and its spans")
	case filepath.Ext(r.name) == ".spacy":
		err = errors.New("this is spaCy's DocBin, which chaintag does not read; write Doc.to_json() of each document on a line")
	case strings.HasPrefix(start, "<?xml"):
		err = errors.New("this is XML, which chaintag does not read as a corpus; export CoNLL, JSON or brat")
	case !inColumns: // the cases below are mistaken only for text or columns
	case strings.HasPrefix(start, beginDocument):
		err = advice.Errorf("this looks like CoNLL-2012; set %v to conll2012", advice.Format)
	case isWordTagText(sample.rows):
		err = advice.Errorf("this looks like sentences of word/TAG or word_TAG; set %v to wordtag", advice.Format)
	case isBratLine(first):
		err = errors.New("this looks like brat's annotations; name the .ann file or its folder, with the .txt file beside it")
	case r.format == Text && startsLikeJSON(start):
		err = advice.Errorf("this looks like JSON; set %v to json", advice.Format)
	case r.format == Text && r.hasAnnotationsBeside():
		err = advice.Errorf("this is the text of a brat document; name its .ann file, or set %v to brat", advice.Format)
	}
	if err == nil {
		return nil
	}
	return &ParseError{File: r.name, Err: err}
}

// isWordTagText reports whether rows are sentences of word/TAG. In columns of
// features many cells may look so too, but the labels do not.
func isWordTagText(rows []string) bool {
	_, share := wordTagShapeOf(rows)
	hasSeveralTokens := func(row string) bool { return len(appendFields(nil, row)) > 1 }
	return share > 0.95 && slices.ContainsFunc(rows, hasSeveralTokens)
}

func startsLikeJSON(text string) bool {
	return slices.ContainsFunc([]string{"{\n", "[\n", "[\r", `[["`}, func(prefix string) bool {
		return strings.HasPrefix(text, prefix)
	})
}

func isBratLine(line string) bool {
	_, ok := parseBratEntity(line)
	return ok
}

func (r *Reader) hasAnnotationsBeside() bool {
	stem, isText := strings.CutSuffix(r.name, ".txt")
	if !isText || r.opts.Open == nil {
		return false
	}
	f, err := r.opts.Open(stem + ".ann")
	return err == nil && f.Close() == nil
}
