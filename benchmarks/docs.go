package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/internal/atomicfile"
)

// save puts the results so far in the docs, and keeps the rows that were not run.
func (r *report) save(folder string) {
	performance := filepath.Join(folder, "performance.md")
	rewrite(performance, "setting", func(string) string { return r.setting + "\n" })
	for _, t := range r.tables {
		if len(t.rows) == 0 {
			continue
		}
		var whole table
		rewrite(filepath.Join(folder, t.page), t.name, func(old string) string {
			whole = t.merged(old)
			return whole.String()
		})
		if t == r.speeds {
			check(atomicfile.WriteFile(filepath.Join(folder, "images", "speed.svg"), chart(whole)))
			rewrite(performance, "chart", func(string) string { return "![How many times faster chaintag is than each peer](images/speed.svg)\n" })
		}
	}
}

// merged returns the rows of an older table, each replaced by t's row with the
// same first cell, and then t's other rows.
func (t table) merged(old string) table {
	rows := strings.Split(strings.TrimSpace(old), "\n")
	rows = rows[min(2, len(rows)):]
	for _, row := range t.rows {
		if i := slices.IndexFunc(rows, func(other string) bool { return cells(other)[0] == cells(row)[0] }); i >= 0 {
			rows[i] = row
		} else {
			rows = append(rows, row)
		}
	}
	t.rows = rows
	return t
}

// rewrite changes what stands between the lines <!-- NAME --> and <!-- /NAME -->.
func rewrite(path, name string, change func(old string) string) {
	opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(string(must(os.ReadFile(path))), opening)
	old, after, found := strings.Cut(rest, closing)
	if !found {
		fail("%s has no place for the table; add the lines %q and %q", path, strings.TrimSpace(opening), closing)
	}
	check(atomicfile.WriteFile(path, []byte(before+opening+change(old)+closing+after)))
}
