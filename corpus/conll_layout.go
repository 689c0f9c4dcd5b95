package corpus

import (
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
	"github.com/chaintag/chaintag/internal/csvrows"
	"github.com/chaintag/chaintag/internal/textio"
)

// detectLayout queues the first sentences, and sets the layout from them.
func (p *conllParser) detectLayout() {
	sample := p.readSample()
	if len(sample) == 0 {
		return
	}
	layout, err := p.opts.newLayout(sample, CoNLL, p.names, p.separator)
	if err != nil {
		p.queue, p.err = nil, &ParseError{p.name, sample[0].Line, err}
		return
	}
	if p.isPlus {
		layout.adaptToPlus(p.opts.WordColumn == "")
	}
	if p.width == 1 {
		layout.separator = '\t' // for the columns that get added
	}
	p.layout, p.numbered = layout, p.numbered || layout.Word > 0 && layout.kinds[0] == numberKind
	for _, s := range sample {
		s.Layout = layout
	}

	// A header that was not recognised has been read as a word.
	labels := sample[0].Columns[p.width-1]
	if areClearlySpans(labels[1:]) && !mayBeSpanLabel(labels[0]) && len(labels[0]) > 1 {
		err := advice.Errorf("%.40q is unlike the labels below it; mend it, or if this is a header remove it or set %v to csv", labels[0], advice.Format)
		p.queue[slices.Index(p.queue, finding{sentence: sample[0]})].fault = &ParseError{p.name, sample[0].Line, err}
	}
	if p.opts.Model != nil && csvrows.IsTSV(p.name) {
		p.refuseProse(sample[0], layout)
	}
}

// readSample reads one sentence, and more only while the column of words is
// unclear, since the writer of a slow pipe may be waiting for our output. It
// returns nil if the first sentence is faulty.
func (p *conllParser) readSample() (sample []*Sentence) {
	for seen := 0; p.err == nil && seen < maxSample; seen = len(p.queue) {
		p.parseBlock()
		for _, found := range p.queue[seen:] {
			if found.sentence != nil {
				sample = append(sample, found.sentence)
			}
		}
		if len(p.queue) > 0 && (sample == nil || p.names != nil || p.opts.WordColumn != "" || wordColumnIsClear(sample)) {
			break
		}
	}
	return sample
}

// detectColumns finds the separator and the number of columns, if the block has words.
func (p *conllParser) detectColumns() {
	for _, row := range p.rows {
		if names := declaredColumns(row); names != nil && !p.isPlus {
			p.names, p.isPlus = names, true
		}
	}
	first := p.firstWordRow()
	if first < 0 {
		return
	}
	rows := p.rows[first:]
	p.separator, p.width = separatorAndWidth(rows)
	p.widthLine = p.line + first
	p.endsInSpans = isSpanLabel(lastField(rows[0]))
	if p.width > maxColumns {
		p.stopf(p.widthLine, "more than %d columns; put one word on each line", maxColumns)
		p.rows = nil
		return
	}
	p.readHeadings(rows)
}

// firstWordRow returns the first row of the block that holds a word, or -1.
func (p *conllParser) firstWordRow() int {
	first := slices.IndexFunc(p.rows, func(row string) bool { return row[0] != '#' && !isMarker(row) })
	if first >= 0 || p.isPlus {
		return first
	}
	// The rows start with "#", but so do hashtags.
	return slices.IndexFunc(p.rows, func(row string) bool {
		cells := appendFields(nil, row)
		hashtag := cells[0] != "#" && strings.Contains(trim(row), "\t")
		return !isMarker(row) && !isMetadata(row) && (hashtag || isKnownLabel(cells[len(cells)-1]))
	})
}

// separatorAndWidth returns a tab if only tabs separate the cells of rows, and a
// space if both do. The width is that of the first row.
func separatorAndWidth(rows []string) (separator byte, width int) {
	separator, width = ' ', len(appendFields(nil, rows[0]))
	if !strings.Contains(strings.TrimRight(rows[0], " \t"), "\t") {
		return separator, width
	}
	// Spaces are part of tokens, unless every row has as many, as when a
	// tagger has added a tab and a label to columns with spaces between.
	tabbed := len(splitTabs(nil, rows[0], 0))
	differs := func(row string) bool { return len(appendFields(nil, row)) != width }
	if tabbed == width || len(rows) == 1 || slices.ContainsFunc(rows, differs) {
		separator, width = '\t', tabbed
	}
	// An empty cell counts if the next row has a full one there.
	if len(rows) > 1 {
		next := len(splitTabs(nil, rows[1], 0))
		if next > width && len(splitTabs(nil, rows[0], next)) == next {
			separator, width = '\t', next
		}
	}
	return separator, width
}

// readHeadings looks for the names of the columns, given the first rows.
func (p *conllParser) readHeadings(rows []string) {
	if p.isPlus {
		if p.width < len(p.names) {
			p.stopf(p.widthLine, "got %s, but global.columns names %d; make them agree", textio.Plural(p.width, "column"), len(p.names))
			p.rows = nil
			return
		}
		p.numbered = strings.EqualFold(p.names[0], "id")
		p.names = append(p.names, make([]string, p.width-len(p.names))...) // a tagger may have added columns
		return
	}
	var top [][]string
	for _, row := range rows[:min(len(rows), maxSample)] {
		top = append(top, slices.Clone(p.split(row)))
	}
	if len(top[0]) == p.width && (isHeader(top[0]) || isHeaderOf(top[0], top[1:])) {
		p.names = top[0]
		p.endsInSpans = slices.ContainsFunc(top[1:], func(row []string) bool { return len(row) == p.width && isSpanLabel(row[p.width-1]) })
	}
	p.numbered = len(top) > 1 && len(top[0]) > 2 && len(top[1]) > 2 && top[0][0] == "1" && top[1][0] == "2"
}
