package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// A Method says where the chains that stand for the model start in each update.
type Method int

// The zero Method is the one that suits the kind: [Contrastive] for
// ReplicatedSoftmax and WordWindow, and [Persistent] for the others.
const (
	// Contrastive divergence (CD-k) starts the chains at the batch's data.
	Contrastive Method = iota + 1
	// Persistent CD, or stochastic maximum likelihood, lets them run on.
	Persistent
)

// An Optimiser turns gradients into steps.
type Optimiser int

// The zero Optimiser is the one that suits the kind: [SGD] for Binary and
// Binomial, [AdaGrad] for ReplicatedSoftmax and WordWindow, and [RMSProp] for
// real numbers.
const (
	// SGD steps along the gradient.
	SGD Optimiser = iota + 1
	// AdaGrad divides each parameter's gradient by the root of its summed squares.
	AdaGrad
	// RMSProp divides it by the root of its recent mean square.
	RMSProp
)

// Options adjust [Train]. The zero value gives the defaults.
type Options struct {
	Method    Method
	Optimiser Optimiser
	Steps     int // Gibbs steps in an update, the k of CD-k; default 1
	Epochs    int // default 10
	BatchSize int // rows in an update, and the number of chains; default 64

	// LearningRate holds for the first half of training, then falls in a line to
	// zero. The default is 0.05 for SGD (less for Binomial and real numbers)
	// and AdaGrad (0.2 for WordWindow), and 0.002 for RMSProp.
	LearningRate float64
	// Momentum, from 0 to below 1, is the part of each step that is taken again.
	Momentum float64
	// WeightDecay is c in the penalty ½c·ΣW² on the mean log-likelihood.
	WeightDecay float64
	// Sparsity, if not zero, is the share of the time that each hidden unit
	// should be on. SparsityCost is how hard it is pushed there; default 1.
	Sparsity, SparsityCost float64

	// Restart sends each persistent chain back to noise once in so many updates.
	// At the price of some bias, the model learns to lead noise to data, and so
	// gives more varied samples. Negative means never, which is the default
	// except for images of real numbers, where it is 100.
	Restart int
	// Noise is the standard deviation of noise that is added to real numbers,
	// once standardised. It keeps values that repeat exactly, such as a black
	// background, from making modes so sharp that chains never leave them.
	// Negative means none, which is the default except for images, where it is 0.5.
	Noise float64

	// Uncentred turns off centring, by which Binary, Gaussian, Binomial and
	// ReplicatedSoftmax weights learn from each layer's departure from its mean.
	Uncentred bool
	// HiddenStates updates from sampled hidden states, not their probabilities.
	HiddenStates bool
	// VisibleMeans moves chains to the visible layer's mean, not to a sample.
	// This is less noisy but biased, and has no effect on a WordWindow.
	VisibleMeans bool

	Threads  int // 0 means all cores; the model does not depend on it
	Seed     uint64
	Progress func(Progress) // called after each epoch
}

// Progress reports on training or scoring.
type Progress struct {
	Done, Total int // epochs, or temperatures of annealing
	// FreeEnergy is the mean over the epoch's rows, and Gap is that less the
	// mean over the chains. Activity is the mean of p(h=1|v). All are zero in scoring.
	FreeEnergy, Gap, Activity float64
}

// ErrDiverged is wrapped by the error from a training run that blew up.
var ErrDiverged = errors.New("training diverged")

// Check reports whether [Train] would accept o, without needing any data.
func (o Options) Check() error {
	_, err := o.complete(Spec{})
	return err
}

// complete fills in the defaults and checks the result.
func (o Options) complete(s Spec) (Options, error) {
	method, optimiser, sgdRate, adaGradRate := Persistent, SGD, 0.05/float64(max(1, s.Trials)), 0.05
	if s.Kind == ReplicatedSoftmax || s.Kind == WordWindow {
		method, optimiser = Contrastive, AdaGrad
	}
	if s.Kind.continuous() {
		optimiser, sgdRate = RMSProp, 0.002
	}
	if s.Kind.continuous() && s.Image != (Image{}) {
		o.Restart, o.Noise = cmp.Or(o.Restart, 100), cmp.Or(o.Noise, 0.5)
	}
	o.Restart, o.Noise = max(0, o.Restart), max(0, o.Noise)
	if !s.Kind.continuous() {
		o.Noise = 0
	}
	if s.Kind == WordWindow {
		adaGradRate = 0.2
	}
	o.Method, o.Optimiser = cmp.Or(o.Method, method), cmp.Or(o.Optimiser, optimiser)
	o.LearningRate = cmp.Or(o.LearningRate, map[Optimiser]float64{SGD: sgdRate, AdaGrad: adaGradRate, RMSProp: 0.002}[o.Optimiser])
	o.Steps, o.Epochs, o.BatchSize = cmp.Or(o.Steps, 1), cmp.Or(o.Epochs, 10), cmp.Or(o.BatchSize, 64)
	o.SparsityCost = cmp.Or(o.SparsityCost, 1)
	return o, cmp.Or(
		within("the method", int(o.Method), int(Persistent)),
		within("the optimiser", int(o.Optimiser), int(RMSProp)),
		within("the number of Gibbs steps", o.Steps, math.MaxInt32),
		within("the number of epochs", o.Epochs, math.MaxInt32),
		below("the updates between restarts", float64(o.Restart), math.MaxInt32),
		within("the batch size", o.BatchSize, math.MaxInt32),
		below("the learning rate", o.LearningRate, math.Inf(1)),
		below("the momentum", o.Momentum, 1),
		below("the weight decay", o.WeightDecay, math.Inf(1)),
		below("the noise", o.Noise, 100),
		below("the sparsity", o.Sparsity, 1),
		below("the sparsity cost", o.SparsityCost, math.Inf(1)),
	)
}

func below(what string, x, limit float64) error {
	if !(0 <= x && x < limit) {
		return fmt.Errorf("%s is %v; it must be at least 0 and below %v", what, x, limit)
	}
	return nil
}
