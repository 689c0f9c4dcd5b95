package corpus

import (
	"iter"
	"strings"
)

// DetectScheme returns the scheme of some sentences' labels. It is None if any
// label belongs to no scheme, apart from the partial labels "?", "_" and "A|B".
// Between IOB1 and IOB2, and between IOE1 and IOE2, the majority of spans decides.
func DetectScheme(sentences iter.Seq[[]string]) Scheme {
	var e evidence
	for labels := range sentences {
		if !e.add(labels) {
			return None
		}
	}
	return e.scheme()
}

// evidence is what labels show of their scheme.
type evidence struct {
	seen       [256]bool // by letter; 0 stands for labels of no scheme
	typed      bool      // some label has a type
	unusual    bool      // some label is not in the standard spelling
	iob1, ioe1 int       // votes for these, less those for IOB2 and IOE2
}

// add reports whether all the labels belong to some scheme.
func (e *evidence) add(labels []string) bool {
	prev := spanLabel{letter: 'O'}
	prevKnown := true // the previous label was not partial
	for _, label := range labels {
		if IsPartial(label) {
			for member := range strings.SplitSeq(label, "|") {
				if member != label {
					e.note(parseLabel(member))
				}
			}
			prevKnown = false
			continue
		}
		next := parseLabel(label)
		e.note(next)
		if prevKnown {
			e.vote(prev, next)
		}
		prev, prevKnown = next, true
	}
	if prevKnown {
		e.vote(prev, spanLabel{letter: 'O'})
	}
	return !e.seen[0]
}

func (e *evidence) note(l spanLabel) {
	e.seen[l.letter] = true
	e.typed = e.typed || l.typ != ""
	e.unusual = e.unusual || l.spelling != Spelling{}
}

// vote looks at how a span opens or closes where no span of its type touches it.
func (e *evidence) vote(prev, next spanLabel) {
	if prev.typ == next.typ && prev.letter != 'O' && next.letter != 'O' {
		return
	}
	switch next.letter {
	case 'I':
		e.iob1++
	case 'B':
		e.iob1--
	}
	switch prev.letter {
	case 'I':
		e.ioe1++
	case 'E':
		e.ioe1--
	}
}

func (e *evidence) scheme() Scheme {
	seen := &e.seen
	bioes := seen['E'] || seen['S']
	bilou := seen['L'] || seen['U']
	closes := seen['E'] || seen['L']
	opens := seen['B'] || seen['I']
	switch {
	case *seen == [256]bool{}, bioes && bilou:
		return None
	case (e.unusual || seen['M']) && !opens && (!e.typed || !seen['O']): // tags such as N-M and N-S, or m and s
		return None
	case !e.typed && !closes && (bioes || bilou || seen['M']) && opens: // mere letters, such as B and S for buy and sell
		return None
	case seen['E'] && !seen['B'] && !seen['S'] && (e.typed || seen['I']):
		if e.ioe1 > 0 {
			return IOE1
		}
		return IOE2
	case closes && !seen['B']:
		return None
	case seen['M'] && !seen['I'] && !bilou:
		return BMES
	case bioes:
		return BIOES
	case bilou:
		return BILOU
	case seen['I'] && !seen['B']:
		return IO
	case e.iob1 > 0:
		return IOB1
	}
	return IOB2
}
