package features

import (
	"fmt"
	"strconv"

	"github.com/chaintag/chaintag/corpus"
)

// A ValueError reports a token that a template cannot read.
type ValueError struct {
	Token int // counted from 0
	Err   error
}

func (e *ValueError) Error() string { return fmt.Sprintf("token %d: %v", e.Token+1, e.Err) }
func (e *ValueError) Unwrap() error { return e.Err }

// values holds the value of each node of a source at one token.
type values struct {
	strings []string
	numbers [][]float32
}

func (s *source) newValues() values {
	return values{make([]string, len(s.nodes)), make([][]float32, len(s.nodes))}
}

func (s *source) evaluate(v values, token string) (err error) {
	v.strings[0] = token
	for i := 1; i < len(s.nodes) && err == nil; i++ {
		if n := &s.nodes[i]; n.numbers != nil {
			v.numbers[i], err = n.numbers(v.strings[n.argument])
		} else {
			v.strings[i] = n.strings(v.strings[n.argument])
		}
	}
	return err
}

// evaluateOutside gives the values at a distance from the sentence. Only
// Wapiti applies its functions to the name of that place.
func (s *source) evaluateOutside(v values, d Dialect, distance int) {
	name := d.outside(distance)
	if d == Wapiti {
		_ = s.evaluate(v, name) // it has no function that can fail
		return
	}
	clear(v.numbers)
	for i := range v.strings {
		v.strings[i] = name
	}
}

// tokens returns the strings of a source, using marks as memory if need be.
func (s *source) tokens(columns [][]string, marks *[]string) []string {
	tokens := columns[s.column]
	if s.mark == nil {
		return tokens
	}
	*marks = append((*marks)[:0], tokens...)
	s.mark(*marks, tokens)
	return *marks
}

// position returns which token a term reads when at token t of n.
func (x term) position(t, n int) int {
	switch {
	case !x.absolute:
		return t + x.offset
	case x.offset < 0:
		return n + x.offset
	}
	return x.offset - 1
}

// skipsEmpty reports whether the rule makes nothing when its only value is empty.
func (p *Plan) skipsEmpty(r *rule) bool { return len(r.terms) == 1 && p.templates.dialect == Chaintag }

func (r *rule) isReal() bool { return len(r.terms) == 1 && r.terms[0].isReal() }

// appendName appends the name of a rule's attribute, given the value of each term.
func (r *rule) appendName(dst []byte, value func(term int) string) []byte {
	for i := range r.terms {
		dst = append(append(dst, r.literals[i]...), value(i)...)
	}
	return append(dst, r.literals[len(r.terms)]...)
}

// Attributes spells out what the plan makes at each of n tokens: the attributes
// that speak of one label, and those that speak of a pair. The columns are as
// for [Extractor.Extract], which finds the same attributes much faster.
func (p *Plan) Attributes(columns [][]string, n int) (singles, pairs [][]corpus.Attribute, err error) {
	table := make([][]values, len(p.sources)) // [source][reach + token]
	for i, s := range p.sources {
		tokens := s.tokens(columns, new([]string))
		for t := -p.reach; t < n+p.reach; t++ {
			v := s.newValues()
			if table[i] = append(table[i], v); t < 0 {
				s.evaluateOutside(v, p.templates.dialect, t)
			} else if t >= n {
				s.evaluateOutside(v, p.templates.dialect, t-n+1)
			} else if err := s.evaluate(v, p.normalise(tokens[t])); err != nil {
				return nil, nil, &ValueError{t, err}
			}
		}
	}
	singles, pairs = make([][]corpus.Attribute, n), make([][]corpus.Attribute, n)
	for t := range n {
		for _, r := range p.rules {
			at := func(i int) values { return table[r.reads[i].source][p.reach+r.terms[i].position(t, n)] }
			value := func(i int) string { return at(i).strings[r.reads[i].node] }
			switch a := (corpus.Attribute{Name: string(r.appendName(nil, value)), Value: 1}); {
			case r.isReal():
				for d, x := range at(0).numbers[r.reads[0].node] {
					singles[t] = append(singles[t], corpus.Attribute{Name: r.literals[0] + strconv.Itoa(d), Value: float64(x)})
				}
			case p.skipsEmpty(r) && value(0) == "":
			case !r.pair:
				singles[t] = append(singles[t], a)
			case t > 0:
				pairs[t] = append(pairs[t], a)
			}
		}
	}
	return singles, pairs, nil
}

func (p *Plan) normalise(token string) string {
	if p.verbatim {
		return token
	}
	return compose(token)
}
