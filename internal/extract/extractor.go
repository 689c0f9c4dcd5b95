package extract

import (
	"strconv"

	"github.com/chaintag/chaintag/internal/polyhash"
	"github.com/chaintag/chaintag/internal/vec"
)

// An Extractor builds the names of the attributes that a program makes. It computes
// each value lazily, once for a word. It is not safe for concurrent use.
type Extractor struct {
	program *Program
	sources []cachedSource
	name    []byte
}

// A cachedSource is a source in one window, with the values computed so far.
type cachedSource struct {
	*Source
	column *Column
	values []string // [word·len(Nodes) + node]
	known  []bool   // likewise
}

// NewExtractor returns an extractor that has no window yet.
func (p *Program) NewExtractor() *Extractor {
	e := &Extractor{program: p, sources: make([]cachedSource, len(p.Sources))}
	for i, source := range p.Sources {
		e.sources[i].Source = source
		if source.Marker != nil {
			e.sources[i].column = source.Marker.NewColumn()
		}
	}
	return e
}

// Begin starts on a window.
func (e *Extractor) Begin(w Window) {
	for i := range e.sources {
		source := &e.sources[i]
		if source.Marker == nil {
			source.column = w.Columns[source.Column]
		} else {
			e.mark(source, w)
		}
		size := len(source.column.Words) * len(source.Nodes)
		source.values, source.known = vec.Resize(source.values, size), vec.Resize(source.known, size)
		clear(source.known)
	}
}

// mark runs the marker of a source, to fill its column.
func (e *Extractor) mark(source *cachedSource, w Window) {
	marker := source.Marker
	read := &e.sources[marker.Source]
	words := len(read.column.Words)
	in := MarkerInput{Notes: make([]uint32, words), Digests: make([]polyhash.Digest, words), Ends: w.Ends}
	for word := range words {
		value := e.valueOfWord(read, word, marker.Node)
		in.Digests[word] = polyhash.Of(value)
		in.Notes[word] = marker.Note(value, in.Digests[word].Hash)
	}
	marker.Run(source.column, read.column, &in)
}

func (e *Extractor) valueOfWord(source *cachedSource, word, node int) string {
	at := word*len(source.Nodes) + node
	if source.known[at] {
		return source.values[at]
	}
	if node == 0 {
		source.values[at] = e.program.Normalise(source.column.Words[word])
	} else {
		n := &source.Nodes[node]
		source.values[at] = n.String(e.valueOfWord(source, word, n.Argument))
	}
	source.known[at] = true
	return source.values[at]
}

// OutsideValue returns a node's value at a distance before (negative) or after a sentence.
func (p *Program) OutsideValue(source *Source, node, distance int) string {
	if !p.EvaluatesOutside {
		return p.Outside(distance)
	}
	return source.evaluate(node, p.Outside(distance))
}

// evaluate returns a node's value where the source has the given string.
func (s *Source) evaluate(node int, text string) string {
	if node == 0 {
		return text
	}
	return s.Nodes[node].String(s.evaluate(s.Nodes[node].Argument, text))
}

// A Place is token T of the sentence from Start to End, which count in the window.
type Place struct{ Start, End, T int }

// Value returns what a term reads at a place, and whether that is inside the sentence.
func (e *Extractor) Value(x Term, at Place) (value string, inside bool) {
	source, n := &e.sources[x.Source], at.End-at.Start
	switch t := x.Position(at.T, n); {
	case t < 0:
		return e.program.OutsideValue(source.Source, x.Node, t), false
	case t >= n:
		return e.program.OutsideValue(source.Source, x.Node, t-n+1), false
	default:
		return e.valueOfWord(source, int(source.column.IDs[at.Start+t]), x.Node), true
	}
}

// Extract calls emit for each attribute that a rule makes at a place. The name
// holds only during the call. An error is a *[ValueError].
func (e *Extractor) Extract(r *Rule, at Place, emit func(name []byte, value float32)) error {
	if r.Real {
		return e.emitReals(r, at, emit)
	}
	e.name = append(e.name[:0], r.Literals[0]...)
	for i, x := range r.Terms {
		value, _ := e.Value(x, at)
		e.name = append(append(e.name, value...), r.Literals[i+1]...)
	}
	isEmpty := r.SkipsEmpty && len(e.name) == len(r.Literals[0])
	isFirstPair := r.Pair && at.T == 0
	if !isEmpty && !isFirstPair {
		emit(e.name, 1)
	}
	return nil
}

func (e *Extractor) emitReals(r *Rule, at Place, emit func(name []byte, value float32)) error {
	x := r.Terms[0]
	node := &e.sources[x.Source].Nodes[x.Node]
	argument, inside := e.Value(Term{Source: x.Source, Node: node.Argument, Offset: x.Offset}, at)
	if !inside {
		return nil
	}
	numbers, err := node.Reals(argument)
	if err != nil {
		return &ValueError{at.Start + at.T + x.Offset, err}
	}
	for place, number := range numbers {
		e.name = strconv.AppendInt(append(e.name[:0], r.Literals[0]...), int64(place), 10)
		emit(e.name, number)
	}
	return nil
}
