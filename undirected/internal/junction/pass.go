package junction

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/internal/vec"
	"github.com/chaintag/chaintag/undirected/internal/factor"
)

// An arithmetic says what tables hold and how a variable is taken out of them.
type arithmetic int

const (
	scaled arithmetic = iota // sums of potentials, each table divided by its largest: fast
	logSum                   // sums of logs: slower, but nothing underflows
	logMax                   // maxima of logs
)

// maxSpan is the widest ratio, as a log, that a product of scaled potentials
// may span. A float64 loses digits below e⁻⁷⁰⁸.
const maxSpan = 700

var errUnderflow = errors.New("potentials span too wide a range")

// A pass holds the tables of one query.
type pass struct {
	*Tree
	arithmetic arithmetic
	memory     []float64
	span       []float64 // of each scaled table: log(largest / smallest positive)
	logZ       float64   // or, under logMax, the best score
	block      block
}

func (p *pass) data(id int) []float64 {
	t := p.tables[id]
	return p.memory[t.offset : t.offset+t.size]
}

// collect sends every message towards the roots.
func (t *Tree) collect(ctx context.Context, a arithmetic) (*pass, error) {
	p := &pass{Tree: t, arithmetic: a, memory: make([]float64, t.cells), span: make([]float64, len(t.tables))}
	err := p.upward(ctx)
	if errors.Is(err, errUnderflow) {
		p.arithmetic = logSum
		err = p.upward(ctx)
	}
	if err == nil && p.logZ == factor.Impossible {
		err = factor.ErrImpossible
	}
	return p, err
}

func (p *pass) upward(ctx context.Context) error {
	p.logZ = 0
	for id, table := range p.graph.Tables {
		p.load(id, table.Log)
	}
	for _, s := range p.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.send(s); err != nil {
			return err
		}
	}
	if p.arithmetic != scaled { // scaled roots are all 1
		for _, id := range p.roots {
			p.logZ += p.data(id)[0]
		}
	}
	return nil
}

func (p *pass) load(id int, logs []float64) {
	data := p.data(id)
	if p.arithmetic != scaled {
		copy(data, logs)
		return
	}
	top := slices.Max(logs)
	p.logZ += top
	for i, x := range logs {
		if x != factor.Impossible {
			data[i] = math.Exp(x - top)
			p.span[id] = max(p.span[id], top-x)
		}
	}
}

// send computes the output of a step.
func (p *pass) send(s step) error {
	b, output := &p.block, p.data(s.output)
	if p.arithmetic == scaled {
		return p.sendScaled(s)
	}
	for first := range p.blocks(s) {
		part := output[first : first+b.width]
		if p.arithmetic == logMax {
			b.maximise(part)
			continue
		}
		b.exponentiate()
		b.sum(part)
		for c, sum := range part {
			part[c] = b.shift[c] + math.Log(sum)
		}
	}
	return nil
}

func (p *pass) sendScaled(s step) error {
	span := 0.0
	for _, id := range s.inputs {
		span += p.span[id]
	}
	if span > maxSpan {
		return errUnderflow
	}
	b, output := &p.block, p.data(s.output)
	// Find the largest and the least positive output without a branch. The bits
	// of non-negative floats are ordered as the floats are, and subtracting one
	// wraps a zero round to the largest uint64, which min ignores.
	top, belowLeast := uint64(0), uint64(math.MaxUint64)
	for first := range p.blocks(s) {
		part := output[first : first+b.width]
		b.sum(part)
		for _, x := range part {
			bits := math.Float64bits(x)
			top, belowLeast = max(top, bits), min(belowLeast, bits-1)
		}
	}
	if top == 0 {
		return factor.ErrImpossible
	}
	largest, least := math.Float64frombits(top), math.Float64frombits(belowLeast+1)
	floats.Scale(1/largest, output)
	p.logZ += math.Log(largest)
	p.span[s.output] = math.Log(largest) - math.Log(least)
	return nil
}

// downward replaces every table, from the roots down, by the posterior
// distribution of its scope, and returns that of each variable. Probabilities
// need no care against underflow: what is lost is too small to matter.
func (p *pass) downward(ctx context.Context) ([][]float64, error) {
	for _, id := range p.roots {
		p.data(id)[0] = 1
	}
	marginals, scratch := p.graph.PerState(), make([]float64, p.scratch)
	for _, s := range slices.Backward(p.steps) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.distribute(s, marginals, scratch)
	}
	return marginals, nil
}

// distribute gives a step's inputs their posteriors, given that of its output:
//
//	p(clique) = p(output) · product of inputs / its sum over the variable
func (p *pass) distribute(s step, marginals [][]float64, scratch []float64) {
	// An input that a later block reads again cannot be overwritten yet.
	deferred := make([][]float64, len(s.inputs))
	for i, id := range s.inputs {
		if size := p.tables[id].size; !p.partitioned(s, id) {
			deferred[i] = scratch[:size]
			scratch = scratch[size:]
			clear(deferred[i])
		}
	}
	b, posterior := &p.block, p.data(s.output)
	for first := range p.blocks(s) {
		if p.arithmetic == logSum {
			b.exponentiate()
		}
		b.rescale(posterior[first:])
		for r := range s.states {
			if s.eliminated != none {
				marginals[s.eliminated][r] += floats.Sum(b.row(r))
			}
			for i, dst := range deferred {
				v := &b.views[i]
				if dst == nil {
					dst = v.data
					scatterZero(v.row(dst, r), v.columns)
				}
				scatterAdd(v.row(dst, r), b.row(r), v.columns)
			}
		}
	}
	for i, id := range s.inputs {
		copy(p.data(id), deferred[i])
	}
}

// traceback picks a state for each variable from the roots down. choose is given
// the score of each state, those picked so far being fixed.
func (p *pass) traceback(choose func(scores []float64) int) []int {
	states := make([]int, len(p.graph.Card))
	var scores []float64
	for _, s := range slices.Backward(p.steps) {
		if s.eliminated == none {
			continue
		}
		scores = vec.Resize(scores, s.states)
		clear(scores)
		for _, id := range s.inputs {
			cell := 0
			for _, v := range p.tables[id].scope {
				cell = cell*p.graph.Card[v] + states[v] // s.eliminated is still in state 0
			}
			data, stride := p.data(id)[cell:], p.stride(id, s.eliminated)
			for i := range scores {
				x := data[i*stride]
				if p.arithmetic == scaled {
					x = math.Log(x)
				}
				scores[i] += x
			}
		}
		states[s.eliminated] = choose(scores)
	}
	return states
}
