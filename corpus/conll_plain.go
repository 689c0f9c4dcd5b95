package corpus

import "bytes"

// parsePlain is the fast path for most sentences of a file of columns: it takes
// one whole from the buffer, and not line by line. It reports whether it could.
func (p *conllParser) parsePlain() bool {
	if p.names != nil || p.comments != nil || p.pendingMarkers != nil {
		return false
	}
	size := p.findCells(p.lines.Ahead())
	if size == 0 {
		return false
	}
	height, line := len(p.ends)/p.width, p.lines.Number()+1
	text, ok := p.lines.Take(size, height+1)
	if !ok {
		return false
	}
	s, start := newTable(height, p.width), 0
	for t := range height {
		for c, end := range p.ends[t*p.width:][:p.width] {
			s.Columns[c][t] = text[start:end]
			start = end + 1
		}
	}
	s.Layout, s.Line = p.layout, line
	p.emit(s)
	return true
}

// findCells sets the ends of the cells of a sentence, and returns its size with the
// empty line after it. It returns 0 unless each row is a word with one separator
// between its cells, and no other white space.
func (p *conllParser) findCells(text []byte) (size int) {
	p.ends = p.ends[:0]
	for i := 0; i < len(text) && text[i] != '#' && !bytes.HasPrefix(text[i:], []byte(documentMarker)); {
		for c := range p.width {
			start, after := i, p.separator
			for i < len(text) && text[i] > ' ' {
				i++
			}
			if c == p.width-1 {
				after = '\n'
			}
			if i == start || i == len(text) || text[i] != after {
				return 0
			}
			p.ends = append(p.ends, i)
			i++
		}
		if i < len(text) && text[i] == '\n' {
			return i + 1
		}
	}
	return 0
}
