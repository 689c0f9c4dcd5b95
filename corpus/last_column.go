package corpus

// WithoutLastColumn returns a copy of s less its last column, such as one that a
// tagger has added. If that was the default label, another is chosen as in reading
// a file without headings: those of gold labels beside predictions vary too much.
func (s *Sentence) WithoutLastColumn() *Sentence {
	rest, l, width := *s, s.fullLayout(), max(0, len(s.Columns)-1)
	l.Names, l.layers, l.kinds = l.Names[:min(len(l.Names), width)], l.layers[:min(len(l.layers), width)], l.kinds[:width]
	unlabelled := make([]bool, width)
	for c, layer := range l.layers {
		unlabelled[c] = layer == ""
	}
	if l.Label == width {
		l.Label = (&Layout{Word: l.Word, kinds: l.kinds}).defaultLabel(unlabelled)
	}
	rest.Columns, rest.Layout = s.Columns[:width:width], &l
	return &rest
}
