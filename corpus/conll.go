package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/textio"
)

const documentMarker = "-DOCSTART-"

// A conllParser reads columns, those of CoNLL-U Plus among them.
type conllParser struct {
	block
	layout      *Layout
	separator   byte
	width       int
	widthLine   int      // the line that set the width
	names       []string // from a header, or from "# global.columns"
	isPlus      bool     // the file has "# global.columns", so it is CoNLL-U Plus
	endsInSpans bool     // the first row ends in a label of a span scheme
	numbered    bool     // rows start with a number, so none starts with "#"

	pendingMarkers []string // -DOCSTART- lines waiting for their sentence
}

func (p *conllParser) parse() {
	if p.layout == nil {
		p.detectLayout()
	} else if !p.parsePlain() {
		p.parseBlock()
	}
}

// parseBlock reads up to an empty line. Document markers end sentences too.
func (p *conllParser) parseBlock() {
	if !p.readBlock() {
		return
	}
	if p.width == 0 {
		p.detectColumns()
	}
	for p.readPreamble(); len(p.rows) > 0; p.readPreamble() {
		rows, line := p.takeUntil(isMarker)
		s := p.table(rows, line)
		if id := indexFold(p.names, "id"); p.isPlus && id >= 0 && !p.faulty {
			p.separateNonWords(s, id, rows)
		}
		s.Layout, s.Comments, s.markers, s.NewDocument = p.layout, p.comments, p.pendingMarkers, p.pendingMarkers != nil
		p.comments, p.pendingMarkers = nil, nil
		p.emit(s)
	}
}

func isMarker(row string) bool {
	rest, ok := strings.CutPrefix(row, documentMarker)
	return ok && (rest == "" || isSpace(rest[0]))
}

// readPreamble takes the comments, document markers and headers that come before a sentence.
func (p *conllParser) readPreamble() {
	for len(p.rows) > 0 {
		switch row := p.rows[0]; {
		case isMarker(row):
			p.markers++
			p.pendingMarkers = append(p.pendingMarkers, row)
			if len(p.rows) == 1 {
				p.pendingMarkers = append(p.pendingMarkers, "")
			}
		case row[0] == '#' && p.isComment(row):
			p.comments = append(p.comments, row)
		case p.names != nil && slices.Equal(p.split(row), p.names): // a header, which joined files repeat
		default:
			return
		}
		p.take(1)
	}
}

// isComment tells a comment from a row whose word starts with "#".
func (p *conllParser) isComment(row string) bool {
	if p.width == 0 || isMetadata(row) {
		return true
	}
	if p.separator == '\t' && !strings.Contains(trim(row), "\t") {
		return true
	}
	cells := p.split(row)
	last := cells[len(cells)-1]
	unlabelled := p.endsInSpans && (!mayBeSpanLabel(last) || len(last) == 1 && !strings.Contains("Oo?_", last))
	if p.separator != '\t' {
		return len(cells) != p.width || unlabelled
	}
	// With tabs, a row that has a label anywhere is a word, if perhaps a faulty one.
	if slices.ContainsFunc(cells[1:], isKnownLabel) || last == "0" && len(cells) == p.width && !p.numbered {
		return false
	}
	return p.numbered || (cells[0] == "#" || strings.Contains(cells[0], " ")) && (len(cells) != p.width || unlabelled)
}

func (p *conllParser) split(row string) []string {
	if p.separator == '\t' {
		p.cells = splitTabs(p.cells[:0], row, p.width)
	} else {
		p.cells = appendFields(p.cells[:0], row)
	}
	return p.cells
}

// table turns rows into a sentence, or records their faults.
func (p *conllParser) table(rows []string, line int) *Sentence {
	// With more cells than bytes some row is too short, and a table would only waste memory.
	fits, height := len(rows)*p.width <= len(p.buf), 0
	if fits {
		height = len(rows)
	}
	s := newTable(height, p.width)
	s.Line = line
	for t, row := range rows {
		cells := p.split(row)
		switch {
		case row[0] == '#' && isMetadata(row):
			p.faultf(line+t, "comment inside a sentence; put an empty line before it")
		case len(cells) != p.width:
			p.faultf(line+t, "got %s, want %d as on line %d; %s", textio.Plural(len(cells), "column"), p.width, p.widthLine, p.widthAdvice(len(cells)))
		case fits:
			s.setRow(t, cells)
			if p.separator == '\t' && (row[0] == ' ' || strings.HasPrefix(row[len(cells[0]):], " ")) {
				word, _, _ := strings.Cut(row, "\t")
				s.padded = append(s.padded, verbatim{t, word})
			}
		}
	}
	return s
}

// widthAdvice says how to mend a row that has got cells.
func (p *conllParser) widthAdvice(got int) string {
	switch {
	case p.opts.Format == Auto && FormatOf(p.name) == Auto && !p.endsInSpans && (p.width > 4 || got > 4):
		return "this looks like raw text, but a corpus has one word on each line"
	case got < p.width:
		return "add what is missing"
	}
	return "remove what is extra, or separate columns with tabs if a token holds spaces"
}
