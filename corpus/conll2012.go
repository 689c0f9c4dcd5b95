package corpus

import (
	"slices"
	"strings"
)

// The columns of CoNLL-2012 that are read. Those of predicates and coreference follow.
const (
	ontoNotesIndex  = 2
	ontoNotesWord   = 3
	ontoNotesPOS    = 4
	ontoNotesEntity = 10

	beginDocument = "#begin document"
)

var conll2012Layout = &Layout{Format: CoNLL2012, Names: []string{"word", "xpos", defaultSpanLayer}, Label: 2}

// parseCoNLL2012 reads the words, parts of speech and entities of OntoNotes.
func (b *block) parseCoNLL2012() {
	if !b.readBlock() {
		return
	}
	for b.takeComments(); len(b.rows) > 0; b.takeComments() {
		s := b.ontoNotesTable(b.takeUntil(isComment))
		s.NewDocument = slices.ContainsFunc(b.comments, func(row string) bool { return strings.HasPrefix(trim(row), beginDocument) })
		b.comments = nil
		b.emit(s)
	}
}

// ontoNotesTable turns rows into a sentence, or records their faults.
func (r *Reader) ontoNotesTable(rows []string, line int) *Sentence {
	s := newTable(len(rows), len(conll2012Layout.Names))
	s.Layout, s.Line = conll2012Layout, line
	brackets := make([]string, len(rows))
	for t, row := range rows {
		cells := appendFields(nil, row)
		if len(cells) <= ontoNotesEntity {
			r.faultf(line+t, "got %d columns, want at least %d, with the entities in the last of those; add what is missing", len(cells), ontoNotesEntity+1)
			return s
		}
		s.Columns[0][t] = cells[ontoNotesWord]
		s.Columns[1][t] = cells[ontoNotesPOS]
		brackets[t] = cells[ontoNotesEntity]
		if t > 0 && cells[ontoNotesIndex] == "0" {
			r.faultf(line+t, "words are numbered from 0 again; put an empty line before each sentence")
		}
	}
	if all(s.Columns[0], func(word string) bool { return word == "[WORD]" }) {
		r.stopf(line, "this skeleton has [WORD] in place of its words; fill them in with the shared task's skeleton2conll.sh")
	}
	s.Columns[2] = IOB2.Encode(r.bracketedSpans(brackets, line), len(rows))
	return s
}

// bracketedSpans reads cells such as "(ORG*", "*", "*)" and "(PERSON)". Of nested spans
// the outermost counts.
func (r *Reader) bracketedSpans(brackets []string, line int) (spans []Span) {
	depth := 0
	for t, cell := range brackets {
		opening := strings.TrimRight(cell, "*)")
		types := strings.Split(opening, "(")[1:]
		if opening != "" && (opening[0] != '(' || types[0] == "") {
			r.faultf(line+t, `entity column has %.40q; want *, or brackets as in "(ORG*" and "*)"`, cell)
			return nil
		}
		if depth == 0 && len(types) > 0 {
			spans = append(spans, Span{strings.TrimSuffix(types[0], "*"), t, t})
		}
		depth += len(types)
		if depth > 1 && len(types) > 0 {
			r.warnf(line+t, "span %.40q lies inside another, and is dropped; a word can have only one label", types[len(types)-1])
		}
		if depth > 0 {
			spans[len(spans)-1].End = t + 1
		}
		depth -= strings.Count(cell, ")")
		if depth < 0 {
			r.faultf(line+t, "%.40q closes an entity that is not open; mend the brackets", cell)
			return nil
		}
	}
	if depth > 0 {
		r.faultf(line+spans[len(spans)-1].Start, `entity is not closed in its sentence; end it with "*)"`)
	}
	return spans
}
