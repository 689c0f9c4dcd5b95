package textio

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Table lines up printable cells for a terminal: the first textColumns to the
// left, and the rest, which are numbers, to the right.
func Table(rows [][]string, textColumns int) string {
	var widths []int
	for _, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], uniseg.StringWidth(Printable(cell)))
		}
	}
	var b strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			cell = Printable(cell)
			padding := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell))
			if c < textColumns {
				cells[c] = cell + padding
			} else {
				cells[c] = padding + cell
			}
		}
		b.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return b.String()
}
