package score

import (
	"slices"

	"github.com/chaintag/chaintag/corpus"
)

// appendStrictSpans appends the spans that seqeval's strict mode finds. These
// are the well-formed ones, except in IOB1 and IOE1, where it tests the two
// edges of a span each by itself.
func appendStrictSpans(dst []corpus.Span, labels []string, scheme corpus.Scheme) []corpus.Span {
	switch {
	// Gold labels in IOB1 or IOE1 look like IO as long as no two spans touch.
	case scheme == corpus.IO && slices.ContainsFunc(labels, isEnd):
		return appendByEdges(dst, labels, ioe1Edge)
	case scheme == corpus.IOB1, scheme == corpus.IO:
		return appendByEdges(dst, labels, iob1Edge)
	}
	return scheme.AppendStrictSpans(dst, labels)
}

func isEnd(label string) bool { return prefixOf(label) == 'E' }

// An edge says what can happen between two words.
type edge struct{ starts, continues, ends bool }

// An edgeRule gives the edge between labels with two prefixes, such as "IB".
type edgeRule func(prefixes string, sameType bool) edge

func iob1Edge(prefixes string, sameType bool) edge {
	switch prefixes {
	case "OI":
		return edge{starts: true}
	case "IO", "BO":
		return edge{ends: true}
	case "II", "BI":
		return edge{starts: true, continues: sameType, ends: !sameType}
	case "IB":
		return edge{starts: sameType, ends: true}
	case "BB":
		return edge{starts: sameType, ends: sameType}
	}
	return edge{}
}

func ioe1Edge(prefixes string, sameType bool) edge {
	switch prefixes {
	case "OI":
		return edge{starts: true}
	case "IO":
		return edge{ends: true}
	case "II":
		return edge{starts: true, continues: sameType, ends: !sameType}
	case "IE":
		return edge{continues: sameType, ends: !sameType}
	case "EI":
		return edge{starts: true, ends: sameType}
	case "EE":
		return edge{starts: sameType, ends: sameType}
	}
	return edge{}
}

func appendByEdges(dst []corpus.Span, labels []string, between edgeRule) []corpus.Span {
	prev, prevType := byte('O'), ""
	start := -1 // of the open span
	for t := range len(labels) + 1 {
		next, nextType := byte('O'), ""
		if t < len(labels) {
			next, nextType = corpus.SplitLabel(labels[t])
		}
		if next == 0 {
			next = 'O'
		}
		e := between(string([]byte{prev, next}), prevType == nextType)
		if start >= 0 && e.ends {
			dst = append(dst, corpus.Span{Type: prevType, Start: start, End: t})
		}
		if !e.continues {
			start = -1
		}
		if start < 0 && e.starts {
			start = t
		}
		prev, prevType = next, nextType
	}
	return dst
}
