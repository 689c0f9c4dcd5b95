package corpus

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chaintag/chaintag/internal/csvrows"
)

// appendCSV writes a sentence as rows, below a header if it is a file's first.
func appendCSV(dst []byte, s *Sentence, added []Layer) []byte {
	l := s.layout()
	names, columns, separator := slices.Clip(l.Names), slices.Clip(s.Columns), l.separator
	if l.Format != CSV || separator == 0 {
		numbers := slices.Repeat([]string{strconv.Itoa(s.number)}, s.Len())
		names = []string{"sentence", "word"}
		columns = [][]string{numbers, s.Words()}
		separator = ','
		for _, layer := range s.layers() {
			names = append(names, layer.Name)
			columns = append(columns, layer.Labels)
		}
	}
	hasHeader := names != nil
	for _, layer := range added {
		names = append(names, strings.TrimSuffix("predicted_"+layer.Name, "_"))
		columns = append(columns, layer.Labels)
	}
	var rows [][]string
	if hasHeader && s.number == 1 {
		rows = append(rows, slices.Clone(names))
	}
	table := Sentence{Columns: columns}
	for t := range s.Len() {
		rows = append(rows, table.row(t))
	}
	for _, row := range rows {
		for c, cell := range row {
			row[c] = csvrows.GuardFormula(cell)
		}
	}
	dst = csvrows.AppendRows(dst, rows, separator)
	if !hasHeader || findRole(names, sentenceRole) < 0 || s.number == 0 { // no number shows where it ends
		dst = append(dst, '\n')
	}
	return dst
}
