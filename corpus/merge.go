package corpus

import (
	"slices"
	"strconv"

	"github.com/chaintag/chaintag/internal/advice"
)

// A merger gives the sentences of several files the columns of the first.
type merger struct {
	first      *Sentence
	lastNumber string // in the column that numbers sentences
}

// conform returns s as it is to be written in a format with columns.
func (m *merger) conform(s *Sentence, format Format) (*Sentence, error) {
	if m.first == nil {
		m.first = s
	}
	if s.Layout == m.first.Layout || s.Layout == nil || m.first.Layout == nil {
		if c := findRole(s.layout().Names, sentenceRole); c >= 0 && s.Len() > 0 {
			m.lastNumber = s.Columns[c][0]
		}
		return s, nil
	}
	layers, err := matchLayers(s, m.first)
	if err != nil {
		return nil, err
	}
	if m.first.Layout.Format != format || m.first.Layout.separator == 0 {
		return s.WithLayers(layers...), nil
	}
	return m.rearrange(s, layers), nil
}

// matchLayers returns the layers of s in the order of first's, and under their
// names. Layers whose names differ are matched in order.
func matchLayers(s, first *Sentence) ([]Layer, error) {
	have, want := s.layers(), first.layers()
	if len(have) != len(want) {
		return nil, s.errorf("there are the labels %q here and %q in %s; to merge the files, name the label column with %v", layerNames(have), layerNames(want), first.File, advice.EvalLabel)
	}
	had, wanted := positions(layerNames(have)), positions(layerNames(want))
	others := slices.DeleteFunc(slices.Clone(have), func(l Layer) bool { return wanted(l.Name) >= 0 })
	for i, layer := range want {
		if same := had(layer.Name); same >= 0 {
			want[i].Labels = have[same].Labels
		} else if len(others) > 0 {
			want[i].Labels = others[0].Labels
			others = others[1:]
		}
	}
	return want, nil
}

func layerNames(layers []Layer) (names []string) {
	for _, layer := range layers {
		names = append(names, layer.Name)
	}
	return names
}

// positions returns a function like [slices.Index] for names, which takes constant time.
func positions(names []string) func(name string) int {
	ordinals := map[string]int{}
	for i, name := range slices.Backward(names) {
		ordinals[name] = i + 1
	}
	return func(name string) int { return ordinals[name] - 1 }
}

// rearrange puts words and layers in the first file's columns, and fills in those that hold numbering.
func (m *merger) rearrange(s *Sentence, layers []Layer) *Sentence {
	l := m.first.Layout
	merged := *s
	merged.Layout, merged.tokens = l, s.Tokens()
	merged.Columns = make([][]string, len(m.first.Columns))
	merged.padded, merged.nonWords = nil, nil
	columnNamed, layerNamed := positions(s.layout().Names), positions(layerNames(layers))
	for c := range merged.Columns {
		sameName := columnNamed(l.name(c))
		switch layer := layerNamed(l.layers[c]); {
		case c == l.Word:
			merged.Columns[c] = s.Words()
		case layer >= 0:
			merged.Columns[c] = layers[layer].Labels
		case roleOf(l.name(c)) == sentenceRole:
			merged.Columns[c] = slices.Repeat([]string{m.nextNumber(s.number)}, s.Len())
		case sameName >= 0 && l.name(c) != "":
			merged.Columns[c] = s.Columns[sameName]
		case len(s.Columns) == len(merged.Columns) && s.layout().Word == l.Word:
			merged.Columns[c] = s.Columns[c]
		case countsUp(m.first.Columns[c]) && l.kinds[c] == numberKind:
			from, _ := strconv.Atoi(m.first.Columns[c][0])
			for t := range s.Len() {
				merged.Columns[c] = append(merged.Columns[c], strconv.Itoa(from+t))
			}
		default:
			merged.Columns[c] = slices.Repeat([]string{"_"}, s.Len())
		}
	}
	return &merged
}

// nextNumber numbers a sentence by its position, but never like the one before.
func (m *merger) nextNumber(number int) string {
	if last, err := strconv.Atoi(m.lastNumber); err == nil {
		number = max(number, last+1)
	} else if sameNumber(m.lastNumber, strconv.Itoa(number)) {
		number++
	}
	m.lastNumber = strconv.Itoa(number)
	return m.lastNumber
}
