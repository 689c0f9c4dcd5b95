package corpus

import (
	"slices"
	"strings"
)

// A Sample stands for a corpus of any size, where what matters is how its
// labels are written. It keeps some 40,000 words from all over, the first
// sentence of each file, and the first with each label.
type Sample struct {
	columns []string
	labels  map[string]bool // joined, if there are several columns
	kept    []sampled
	file    string
	count   int // of all sentences
	step    int // between those that are kept for no reason of their own
	words   int // in those
}

type sampled struct {
	*Sentence
	number int // in the corpus, or 0 if it must stay
}

const sampleWords = 40_000

// NewSample returns an empty sample, whose labels are in these columns or else in the default one.
func NewSample(columns ...string) *Sample {
	if len(columns) == 0 {
		columns = []string{""}
	}
	return &Sample{columns: columns, labels: map[string]bool{}, step: 1}
}

// Add offers the next sentence.
func (m *Sample) Add(s *Sentence) {
	switch isNew := m.noteLabels(s); {
	case isNew || m.count == 0 || s.File != m.file:
		m.kept = append(m.kept, sampled{s, 0})
	case m.count%m.step == 0:
		m.kept = append(m.kept, sampled{s, m.count})
		m.words += s.Len()
	}
	m.count++
	m.file = s.File
	if m.words > sampleWords {
		m.thin()
	}
}

// noteLabels reports whether a sentence has any that are new. To lack them is new once.
func (m *Sample) noteLabels(s *Sentence) bool {
	known := len(m.labels)
	columns := make([][]string, len(m.columns))
	for c, name := range m.columns {
		id, err := s.FindColumn(name)
		columns[c] = s.Cells(id)
		if err != nil {
			columns[c], _ = s.ColumnOrLast(name)
			m.labels["\n"] = true
		}
		if len(columns[c]) != s.Len() {
			m.labels["\n\n"] = true
			return len(m.labels) > known
		}
	}
	for t, key := range columns[0] {
		for _, column := range columns[1:] {
			key += "\t" + column[t]
		}
		if !m.labels[key] {
			m.labels[strings.Clone(key)] = true
		}
	}
	return len(m.labels) > known
}

func (m *Sample) thin() {
	m.step *= 2
	m.kept = slices.DeleteFunc(m.kept, func(s sampled) bool { return s.number%m.step != 0 })
	m.words = 0
	for _, s := range m.kept {
		if s.number > 0 {
			m.words += s.Len()
		}
	}
}

// Sentences returns the sample, in the order of the corpus.
func (m *Sample) Sentences() []*Sentence {
	sentences := make([]*Sentence, len(m.kept))
	for i, s := range m.kept {
		sentences[i] = s.Sentence
	}
	return sentences
}
