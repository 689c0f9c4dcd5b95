package main

import (
	"github.com/chaintag/chaintag/corpus"
	"github.com/chaintag/chaintag/internal/textio"
)

// noteLayout tells the user how a file was understood.
func noteLayout(r *corpus.Reading) {
	notef("%s: %v", textio.Printable(r.File), r)
	noteDoubts(r)
}

func noteDoubts(r *corpus.Reading) {
	for _, doubt := range r.Warnings() {
		notef("warning: %s: %v", textio.Printable(r.File), doubt)
	}
}

// noteLayouts tells how the files to train on are understood. A file gets no
// line if it is like the one before. Faults are left for the trainer to report.
func noteLayouts(sentences []*corpus.Sentence, columns []string) {
	if len(columns) == 0 {
		columns = []string{""}
	}
	last := ""
	for file := range corpus.ByFile(sentences) {
		var first *corpus.Reading
		line := ""
		for _, column := range columns {
			r, _ := corpus.Survey(file, column)
			switch {
			case r == nil:
				return
			case first == nil:
				first, line = r, r.String()
			default:
				line += " and " + r.Label.String()
			}
		}
		if line != last {
			notef("%s: %s", textio.Printable(first.File), line)
		}
		noteDoubts(first)
		last = line
	}
}
