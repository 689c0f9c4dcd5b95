package csvrows

import "strings"

// GuardFormula puts an apostrophe before what a spreadsheet would evaluate. It
// does so too before a cell that looks guarded already, so that reading undoes it exactly.
func GuardFormula(cell string) string {
	if isFormula(strings.TrimLeft(cell, "'")) {
		return "'" + cell
	}
	return cell
}

// UnguardFormula undoes [GuardFormula].
func UnguardFormula(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(strings.TrimLeft(cell, "'")) {
		return cell[1:]
	}
	return cell
}

// isFormula looks past white space, which some spreadsheets drop.
func isFormula(cell string) bool {
	cell = strings.TrimLeft(cell, " \t\r\n")
	return len(cell) > 1 && strings.IndexByte("=+-@", cell[0]) >= 0
}
