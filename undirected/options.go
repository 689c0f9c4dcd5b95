package undirected

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chaintag/chaintag/undirected/internal/approx"
)

// A Method is a way to answer a query.
type Method int

const (
	// Exact uses MinCut where that applies, and JunctionTree elsewhere.
	Exact Method = iota
	// Auto is Exact within the memory limit, and BeliefPropagation past it
	// (for samples, Gibbs).
	Auto
	// JunctionTree answers every query exactly, in time and memory that grow
	// exponentially with the width of the graph.
	JunctionTree
	// Enumeration visits every joint state, of which there may be 2²⁶.
	// It draws no samples.
	Enumeration
	// MinCut finds the most probable state exactly, at any width, if variables
	// are binary and factors are over one of them, or over two that they draw
	// together: ψ(0,0)·ψ(1,1) ≥ ψ(0,1)·ψ(1,0).
	MinCut
	// BeliefPropagation is loopy sum-product, with the Bethe log Z, or
	// max-product. It is exact if the factor graph has no cycle. It draws no samples.
	BeliefPropagation
	// MeanField gives marginals and a lower bound on log Z.
	MeanField
	// Gibbs gives marginals and samples from four chains, and a probable state
	// by annealing one. Zero potentials can keep a chain from reaching all states.
	Gibbs
	// ICM (iterated conditional modes) finds a state that no change of one
	// variable improves.
	ICM
)

var methodNames = []string{"exact", "auto", "junction-tree", "enumeration", "min-cut", "bp", "mean-field", "gibbs", "icm"}

// String returns the name that ParseMethod reads.
func (m Method) String() string {
	if m < 0 || int(m) >= len(methodNames) {
		return fmt.Sprintf("Method(%d)", int(m))
	}
	return methodNames[m]
}

// ParseMethod returns the method with the given name, such as "mean-field".
func ParseMethod(name string) (Method, error) {
	if i := slices.Index(methodNames, name); i >= 0 {
		return Method(i), nil
	}
	return 0, fmt.Errorf("there is no method %q; use one of %s", name, strings.Join(methodNames, ", "))
}

// DefaultMemoryLimit is the memory that a junction tree may take unless an
// option says otherwise.
const DefaultMemoryLimit = 3 << 30

// Options steer a query. The zero value asks for an exact answer.
type Options struct {
	Method Method
	// MemoryLimit is the most bytes that a junction tree's tables may take.
	// 0 means DefaultMemoryLimit.
	MemoryLimit int64
	// MaxIterations is the most sweeps that an approximate method makes.
	// 0 means 200, or 2,000 for each Gibbs chain.
	MaxIterations int
	// Tolerance ends belief propagation and mean field once no message or
	// marginal moves by more. 0 means 1e-8.
	Tolerance float64
	// Damping, below 1, is the share of its old value that a message of belief
	// propagation keeps. 0 means 0.5; a negative number means none.
	Damping float64
	// Seed fixes the random numbers of sampling.
	Seed uint64
	// Progress, if set, is called after each sweep of an approximate method.
	Progress func(Progress)
}

// Progress reports on an iterative method.
type Progress struct {
	Iteration, MaxIterations int // done, and the most that will be
	// Residual falls to 0 with convergence: the largest change in a sweep, or in
	// fitting the largest gradient for each example. Gibbs sampling leaves it 0.
	Residual float64
}

func (o Options) check() error {
	switch {
	case o.MemoryLimit < 0 || o.MaxIterations < 0 || o.Tolerance < 0 || math.IsNaN(o.Tolerance):
		return fmt.Errorf("the memory limit, iterations and tolerance are %d, %d and %v; none may be negative",
			o.MemoryLimit, o.MaxIterations, o.Tolerance)
	case o.Damping >= 1 || math.IsNaN(o.Damping):
		return fmt.Errorf("the damping is %v; it must be below 1", o.Damping)
	}
	return nil
}

func (o Options) settings() approx.Settings {
	iterations := cmp.Or(o.MaxIterations, 200)
	if o.Method == Gibbs {
		iterations = cmp.Or(o.MaxIterations, 2000)
	}
	return approx.Settings{
		Iterations: iterations,
		Tolerance:  cmp.Or(o.Tolerance, 1e-8),
		Damping:    max(cmp.Or(o.Damping, 0.5), 0),
		Seed:       o.Seed,
		Report: func(iteration int, change float64) {
			if o.Progress != nil {
				o.Progress(Progress{Iteration: iteration, MaxIterations: iterations, Residual: change})
			}
		},
	}
}
