package corpus

import "strings"

var linesLayout = &Layout{Format: Lines, Names: []string{"word"}, Label: -1}

// nextWords returns what spaces separate on the next line, or nil.
func (r *Reader) nextWords() []string {
	if !r.next() {
		return nil
	}
	line := r.lines.Text()
	spaces := min(strings.Count(line, " "), maxWords)
	words := appendFields(make([]string, 0, spaces+1), line)
	if len(words) == 0 || !r.checkSize(len(words), 0) {
		return nil
	}
	return words
}

// parseLine reads a sentence in the Lines format.
func (r *Reader) parseLine() {
	if words := r.nextWords(); words != nil {
		r.emit(&Sentence{Columns: [][]string{words}, Layout: linesLayout, Line: r.lines.Number()})
	}
}

func appendLine(dst []byte, s *Sentence, added []Layer) []byte {
	for t, word := range s.Words() {
		if t > 0 {
			dst = append(dst, ' ')
		}
		dst = appendCell(dst, word, ' ')
		for _, layer := range added {
			dst = appendCell(append(dst, '/'), layer.Labels[t], ' ')
		}
	}
	return append(dst, '\n')
}
