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
		dst = append(dst, trim(marker)...)
		if marker != "" {
			for range added {
				dst = append(dst, separator, 'O')
			}
		}
		dst = append(dst, '\n')
	}
	dst = appendComments(dst, s)
	if trusted && s.padded != nil {
		columns = s.paddedColumns()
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

// paddedColumns returns the columns with the spaces that the file had around
// the words, unless a word has been changed since.
func (s *Sentence) paddedColumns() [][]string {
	columns := slices.Clone(s.Columns)
	columns[0] = slices.Clone(columns[0])
	for _, padded := range s.padded {
		if padded.word < s.Len() && trim(padded.text) == columns[0][padded.word] {
			columns[0][padded.word] = padded.text
		}
	}
	return columns
}
