package corpus

import "slices"

// appendCoNLL writes a sentence in columns.
func appendCoNLL(dst []byte, s *Sentence, added []Layer) []byte {
	l, columns := s.layout(), s.Columns
	// Cells that were read as columns cannot break a row, and need no check.
	separator, trusted := l.separator, l.Format == CoNLL && l.separator != 0
	if l.Format != CoNLL {
		columns = [][]string{s.Words()}
		for _, layer := range s.layers() {
			columns = append(columns, layer.Labels)
		}
	}
	if !trusted {
		separator = '\t'
	}
	for _, marker := range s.markers {
		if dst = append(dst, trim(marker)...); marker != "" {
			for range added {
				dst = append(dst, separator, 'O')
			}
		}
		dst = append(dst, '\n')
	}
	dst = appendComments(dst, s)
	if trusted && s.padded != nil {
		columns = slices.Clone(columns)
		columns[0] = slices.Clone(columns[0])
		for _, a := range s.padded {
			if a.word < s.Len() && trim(a.text) == columns[0][a.word] {
				columns[0][a.word] = a.text
			}
		}
	}
	for t := range s.Len() {
		if trusted {
			for _, column := range columns {
				dst = append(append(dst, column[t]...), separator)
			}
		} else {
			for _, column := range columns {
				dst = append(appendCell(dst, column[t], separator), separator)
			}
		}
		for i := range added {
			dst = append(appendCell(dst, added[i].Labels[t], separator), separator)
		}
		dst[len(dst)-1] = '\n'
	}
	return append(dst, '\n')
}
