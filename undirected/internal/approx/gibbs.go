package approx

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/chaintag/chaintag/undirected/internal/factor"
)

const (
	// gibbsChains start far apart, so that their agreement is a sign of mixing.
	gibbsChains = 4
	// maxDisagreement is how far a chain's marginals may lie from the mean of all.
	maxDisagreement = 0.05
	// thinning is the number of sweeps between the samples taken from a chain.
	thinning = 10
)

// A Chain is a Gibbs sampler. It sees changes to its graph's potentials.
type Chain struct {
	States []int
	graph  *factor.Graph
	rng    *rand.Rand
	local  []float64
}

// NewChain returns a chain at a random possible state.
func NewChain(ctx context.Context, g *factor.Graph, rng *rand.Rand) (*Chain, error) {
	states, err := randomState(ctx, g, rng)
	return &Chain{States: states, graph: g, rng: rng}, err
}

// Sweep draws each variable in turn given the others.
func (c *Chain) Sweep() { c.sweep(1, nil) }

// sweep samples from the distribution raised to a power. It adds each
// conditional to sums unless that is nil. This Rao-Blackwellised estimate of the
// marginals varies less than a count of states.
func (c *Chain) sweep(power float64, sums [][]float64) {
	for v := range c.States {
		c.local = c.graph.Local(c.local, v, c.States)
		floats.Scale(power, c.local)
		factor.Softmax(c.local)
		c.States[v] = factor.Draw(c.local, c.rng)
		if sums != nil {
			floats.Add(sums[v], c.local)
		}
	}
}

// Gibbs estimates the marginals from several chains, after a burn-in of a fifth
// as many sweeps, and then draws the given number of samples from them.
func Gibbs(ctx context.Context, g *factor.Graph, s Settings, samples int) (Estimate, error) {
	e := Estimate{LogZ: math.NaN(), Marginals: g.PerState(), Iterations: s.Iterations, Converged: true}
	var chains [gibbsChains]*Chain
	var sums [gibbsChains][][]float64
	for i := range chains {
		chain, err := NewChain(ctx, g, rand.New(rand.NewPCG(s.Seed, uint64(i))))
		if err != nil {
			return e, err
		}
		for j := 0; j < s.Iterations/5 && ctx.Err() == nil; j++ {
			chain.Sweep()
		}
		chains[i] = chain
		sums[i] = g.PerState()
	}
	for sweep := 1; sweep <= s.Iterations && ctx.Err() == nil; sweep++ {
		for i, chain := range chains {
			chain.sweep(1, sums[i])
		}
		s.Report(sweep, 0)
	}
	for v, mean := range e.Marginals {
		for _, sum := range sums {
			floats.Scale(1/float64(s.Iterations), sum[v])
			floats.AddScaled(mean, 1.0/gibbsChains, sum[v])
		}
		for _, marginals := range sums {
			agrees := floats.Distance(marginals[v], mean, math.Inf(1)) <= maxDisagreement
			e.Converged = e.Converged && agrees
		}
	}
	for i := 0; i < samples && ctx.Err() == nil; i++ {
		chain := chains[i%gibbsChains]
		for range thinning {
			chain.Sweep()
		}
		e.Samples = append(e.Samples, slices.Clone(chain.States))
	}
	return e, ctx.Err()
}

// Anneal runs a chain while its temperature falls, and returns the best state
// that it saw. It has no test of convergence.
func Anneal(ctx context.Context, g *factor.Graph, s Settings) (Estimate, error) {
	const hot, cold = 10, 0.1
	chain, err := NewChain(ctx, g, rand.New(rand.NewPCG(s.Seed, 0)))
	if err != nil {
		return Estimate{}, err
	}
	best, top := slices.Clone(chain.States), g.Score(chain.States)
	for sweep := 1; sweep <= s.Iterations && ctx.Err() == nil; sweep++ {
		temperature := hot * math.Pow(cold/hot, float64(sweep)/float64(s.Iterations))
		chain.sweep(1/temperature, nil)
		if score := g.Score(chain.States); score > top {
			top = score
			copy(best, chain.States)
		}
		s.Report(sweep, 0)
	}
	return Estimate{Best: best, Iterations: s.Iterations}, localSearch(ctx, g, best)
}
