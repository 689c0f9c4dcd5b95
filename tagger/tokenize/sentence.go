package tokenize

import "unicode/utf8"

// maxEnclosingMarks is how many quotes and brackets are passed over on either
// side of a sentence boundary.
const maxEnclosingMarks = 4

// isSentenceBoundary reports whether a new sentence starts at segment i. The
// current one began at segment first.
func (p *paragraph) isSentenceBoundary(i, first int) bool {
	if p.isFootnoteMark(i) {
		return false
	}
	stop := p.skipClosingMarks(i - 1)
	if !p.kind(stop).isStop() && p.kind(stop) != emoji {
		return false
	}
	if p.attached(i) {
		return p.isBoundaryWithoutSpace(i, stop)
	}
	next := p.skipOpeningMarks(i)
	switch {
	case !p.kind(next).mayStart():
		return false
	case p.kind(stop) == emoji || p.kind(stop) == ellipsis:
		return p.isStarter(next) && stop > first
	case p.segments[stop].role == continues: // the period of an abbreviation
		return p.abbreviationClass(stop-1) == maybeFinal && p.isStarter(next)
	case stop == first+1 && p.isItemNumber(first):
		return false
	case p.kind(next) == lower: // only where the writer uses no capitals
		return p.kind(first) == lower && stop == i-1
	}
	return true
}

// isBoundaryWithoutSpace is isSentenceBoundary for a segment that touches the
// one before, as after "。" or in "end.The".
func (p *paragraph) isBoundaryWithoutSpace(i, stop int) bool {
	needsNoSpace := p.kind(stop) == strongStop && p.textOf(stop)[0] >= utf8.RuneSelf
	if needsNoSpace && (p.kind(i).isWordLike() || p.kind(i) == opener || p.textOf(i) == "“") {
		return true
	}
	return stop == i-1 && p.kind(stop) != emoji && p.isStarter(i)
}

// skipClosingMarks goes back from segment i over footnote marks, and then over
// closing quotes and brackets.
func (p *paragraph) skipClosingMarks(i int) int {
	for p.isFootnoteMark(i - 2) {
		i -= 3
	}
	for n := 0; n < maxEnclosingMarks && p.kind(i).mayClose() && p.attached(i); n++ {
		i--
	}
	return i
}

// skipOpeningMarks goes on from segment i over opening quotes and brackets.
func (p *paragraph) skipOpeningMarks(i int) int {
	for n := 0; n < maxEnclosingMarks && p.kind(i).mayOpen(); n++ {
		i++
	}
	return i
}

// endsInStop reports whether segment i is a stop, or closes a quotation after one.
func (p *paragraph) endsInStop(i int) bool {
	for n := 0; n < maxEnclosingMarks && p.kind(i).mayClose(); n++ {
		i--
	}
	return p.kind(i).isStop()
}

// isStarter reports whether segment i is a word that mostly starts a sentence,
// such as "The". The initial in "J. A. Smith" is not.
func (p *paragraph) isStarter(i int) bool {
	if !p.kind(i).isCapitalised() || classOf(p.textOf(i))&starter == 0 {
		return false
	}
	return !p.isInitial(i) || p.kind(i+1) != period
}

// isFootnoteMark reports whether segment i opens a mark such as "[12]".
func (p *paragraph) isFootnoteMark(i int) bool {
	return p.kind(i+1) == number && p.textOf(i) == "[" && p.textOf(i+2) == "]"
}

// isItemNumber reports whether segment i is short enough to number a list item.
func (p *paragraph) isItemNumber(i int) bool { return p.kind(i) == number && len(p.textOf(i)) <= 2 }
