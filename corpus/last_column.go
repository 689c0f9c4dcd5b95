package corpus

// WithoutLastColumn returns a copy of s less its last column, such as one that a
// tagger has added. Its default label is chosen among the others, as in reading.
func (s *Sentence) WithoutLastColumn() *Sentence {
	rest, l, width := *s, s.fullLayout(), max(0, len(s.Columns)-1)
	l.Names, l.layers, l.kinds = l.Names[:min(len(l.Names), width)], l.layers[:min(len(l.layers), width)], l.kinds[:width]
	unlabelled := make([]bool, width)
	for c, layer := range l.layers {
		unlabelled[c] = layer == ""
	}
	l.Label = l.defaultLabel(unlabelled)
	rest.Columns, rest.Layout = s.Columns[:width:width], &l
	return &rest
}
