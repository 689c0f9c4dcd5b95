package corpus

import (
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/advice"
)

// NameLabels replaces each integer in a column of s by the name in that position,
// counted from 0. Other labels stay.
func (s *Sentence) NameLabels(column ColumnID, names []string) error {
	if len(names) == 0 {
		return nil
	}
	labels := s.Cells(column)
	for t, label := range labels {
		n, ok := integerLabel(label)
		if !ok {
			continue
		}
		if n < 0 || n >= len(names) {
			err := advice.Errorf("label %d in %v has no name; %v has %d, for 0 to %d", n, column, advice.LabelNames, len(names), len(names)-1)
			return &ParseError{s.File, s.LineOf(t), err}
		}
		labels[t] = trim(names[n])
	}
	return nil
}

// nameLabels applies [Options.LabelNames] to a sentence.
func (r *Reader) nameLabels(s *Sentence) {
	if len(r.opts.LabelNames) == 0 {
		return
	}
	id, ok := s.findColumn(r.opts.NamedColumn)
	if !ok { // the error comes when the column is asked for
		return
	}
	if err := s.NameLabels(id, r.opts.LabelNames); err != nil {
		r.faults = append(r.faults, err)
	}
}

// integerLabel parses a label such as "3", or "3.0" as data frames write it.
func integerLabel(label string) (n int, ok bool) {
	n, err := strconv.Atoi(strings.TrimSuffix(label, ".0"))
	return n, err == nil
}
