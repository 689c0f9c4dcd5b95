package rbm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/internal/vec"
)

// Train learns a model of data. Equal data, spec and options give an equal
// model. If training blows up, the error wraps [ErrDiverged]. If the context ends
// first, it may return the model so far along with the context's error.
func Train(ctx context.Context, spec Spec, data Data, opts Options) (*Model, error) {
	t, err := newTrainer(ctx, spec, data, opts)
	if err != nil {
		return nil, err
	}
	var interrupted error
	for epoch := range t.opts.Epochs {
		progress, err := t.epoch(ctx, epoch)
		if err != nil && (!errors.Is(err, ctx.Err()) || t.updates == 0) {
			return nil, err
		} else if err != nil {
			interrupted = err
			break
		}
		if opts.Progress != nil {
			opts.Progress(progress)
		}
	}
	// Building it anew drops all that only training needs.
	m, err := New(t.model.spec, t.model.Parameters())
	if err != nil {
		return nil, err
	}
	m.baseBias, m.names = t.model.baseBias, slices.Clone(namesOf(data))
	return m, interrupted
}

// An update is what a family learns from: a batch whose first half is data and
// whose second half is chains. As ∂log p(v) = −∂F(v) + E[∂F], the two halves
// differ only in the sign of their weight.
type update struct {
	batch
	weight  []float32
	threads int

	centred     bool
	visibleMean []float32 // for each unit of a row's length
	hiddenMean  []float32 // a running mean over the data
}

type trainer struct {
	update
	model     *Model
	start     *Model // what chains restart from
	data      Data
	opts      Options
	optimiser *optimiser
	rng       *rand.Rand
	order     []int     // of the data in this epoch
	half      int       // rows of data in an update
	activity  []float32 // the mean of q over the batch's data
	updates   int       // so far
}

func newTrainer(ctx context.Context, spec Spec, data Data, opts Options) (*trainer, error) {
	if data.Len() == 0 {
		return nil, errNoData
	}
	if spec.Visible == 0 {
		spec.Visible = data.Width()
	}
	spec, err := spec.complete()
	if err != nil {
		return nil, err
	}
	opts, err = opts.complete(spec)
	if err != nil {
		return nil, err
	}
	summary, err := summarise(ctx, spec, data)
	if err != nil {
		return nil, err
	}
	t := &trainer{data: data, opts: opts, half: min(opts.BatchSize, data.Len()), rng: rand.New(rand.NewPCG(opts.Seed, math.MaxUint64))}
	t.model, err = initialModel(spec, summary, t.rng)
	if err != nil {
		return nil, err
	}
	if opts.Restart > 0 {
		t.start, err = t.model.independent()
		if err != nil {
			return nil, err
		}
	}
	if 2*t.half*t.model.floatsPerRow() > maxFloats {
		return nil, fmt.Errorf("a batch of %d rows would take over 2 GB; use a smaller batch or model", t.half)
	}
	t.optimiser, t.order = newOptimiser(t.model.family.tensors(), opts), t.rng.Perm(data.Len())
	t.update = update{batch: t.model.newBatch(2 * t.half), weight: make([]float32, 2*t.half), threads: opts.Threads, centred: !opts.Uncentred}
	t.seed(opts.Seed, 0)
	for i := range t.half {
		t.weight[i], t.weight[t.half+i] = 1/float32(t.half), -1/float32(t.half)
	}
	for _, mean := range summary.mean {
		t.visibleMean = append(t.visibleMean, float32(mean/summary.length))
	}
	t.hiddenMean, t.activity = make([]float32, t.q.Stride), make([]float32, t.q.Stride)
	return t, nil
}

const initialSpread = 0.01

// initialModel has small random weights, and otherwise fits each unit alone.
func initialModel(spec Spec, data *summary, rng *rand.Rand) (*Model, error) {
	m := &Model{spec: spec, family: newFamily(spec), mean: data.shift, scale: data.scale}
	for _, t := range m.family.tensors() {
		if t.role.isWeight() {
			t.fill(func() float32 { return initialSpread * float32(rng.NormFloat64()) })
		}
	}
	m.family.initialise(data)
	m.baseBias = m.Parameters().VisibleBias
	return m, m.family.prepare()
}

func (t *trainer) epoch(ctx context.Context, epoch int) (Progress, error) {
	t.rng.Shuffle(len(t.order), func(i, j int) { t.order[i], t.order[j] = t.order[j], t.order[i] })
	batches := (len(t.order) + t.half - 1) / t.half
	var watch monitor
	for i := range batches {
		if err := ctx.Err(); err != nil {
			return Progress{}, err
		}
		inShares(t.threads, t.half, func(from, to int) { t.sample(i*t.half, from, to) })
		if z := t.z.Data; !(vec.Dot(z, z) <= math.MaxFloat32) {
			return Progress{}, t.diverged(epoch)
		}
		if t.opts.Progress != nil && i%monitorEvery == 0 {
			watch.add(t)
		}
		left := 1 - float64(t.updates)/(float64(batches)*float64(t.opts.Epochs))
		t.learn(t.opts.LearningRate * min(1, 2*left))
	}
	if !t.sane() {
		return Progress{}, t.diverged(epoch)
	}
	return watch.report(epoch+1, t.opts.Epochs), nil
}

// sample fills some rows of the update from the data that begins at first in
// the epoch's order, and moves the chains of those rows.
func (t *trainer) sample(first, from, to int) {
	m, data, chains := t.model, t.slice(from, to), t.slice(t.half+from, t.half+to)
	for i := range data.rows {
		// The last batch is filled up from the start of the epoch.
		v := data.v.Row(i)[:m.spec.Visible]
		t.data.Row(t.order[(first+from+i)%len(t.order)], v)
		m.standardise(v)
		if t.opts.Noise > 0 {
			for k := range v {
				v[k] += float32(t.opts.Noise * data.rows[i].rng.NormFloat64())
			}
		}
	}
	m.infer(data)
	restart, slabs := t.opts.Method == Contrastive || t.updates == 0, m.spec.Kind.hasSlabs()
	if restart {
		copy(chains.v.Data, data.v.Data)
		copy(chains.q.Data, data.q.Data)
	}
	if t.opts.Restart > 0 && !restart {
		t.restartChains(chains, from)
	}
	if slabs {
		m.infer(chains) // slabs are drawn from the filters' present responses
	}
	if restart || slabs { // other chains go on from their hidden states
		m.drawHidden(chains)
	}
	for range t.opts.Steps {
		m.family.down(chains, t.opts.VisibleMeans)
		m.infer(chains)
		m.drawHidden(chains)
	}
	if t.opts.HiddenStates {
		m.drawHidden(data)
		copy(data.q.Data, data.h.Data)
		copy(chains.q.Data, chains.h.Data)
	}
}

// restartChains sends back to noise those whose turn it is. Turns are spread evenly.
func (t *trainer) restartChains(chains batch, first int) {
	for i := range chains.rows {
		if (t.updates+(first+i)*t.opts.Restart/t.half)%t.opts.Restart == 0 {
			chain := chains.slice(i, i+1)
			t.start.drawUnconnected(chain, chain.v.Data)
			t.model.infer(chain)
			t.model.drawHidden(chain)
		}
	}
}

// learn takes one step along the gradient.
func (t *trainer) learn(rate float64) {
	hidden := t.model.spec.Hidden
	clear(t.activity)
	for i := range t.half {
		vec.Axpy(t.activity[:hidden], t.weight[i], t.q.Row(i)[:hidden])
	}
	t.updates++
	fresh := max(0.05, 1/float32(t.updates))
	vec.Scale(t.hiddenMean, 1-fresh)
	vec.Axpy(t.hiddenMean, fresh, t.activity)

	// The sparsity penalty's gradient by z is cost·(target − mean activity).
	push := t.activity[:hidden]
	for j := range push {
		push[j] = float32(t.opts.SparsityCost) * (float32(t.opts.Sparsity) - t.hiddenMean[j])
	}
	for i, weight := range t.weight {
		q := t.q.Row(i)
		clear(q[hidden:])
		if t.opts.Sparsity != 0 && i < t.half {
			vec.Axpy(q[:hidden], 1, push)
		}
		vec.Scale(q, weight)
	}
	t.model.family.gradient(&t.update)
	t.optimiser.step(float32(rate))
	t.model.family.settle(&t.update)
}

// sane reports whether the parameters are of a size that learning can give.
// One weight of 100 already means odds of e¹⁰⁰.
func (t *trainer) sane() bool {
	for _, tensor := range t.model.family.tensors() {
		limit := float32(1e4)
		if tensor.role.isWeight() {
			limit = 100
		}
		for _, x := range tensor.Data {
			if !(abs(x) <= limit) {
				return false
			}
		}
	}
	return true
}

func (t *trainer) diverged(epoch int) error {
	rate := t.opts.LearningRate
	return fmt.Errorf("%w in epoch %d with the learning rate %g; try %.3g", ErrDiverged, epoch+1, rate, min(rate/10, 0.01))
}

// A monitor averages what Progress reports over some of an epoch's batches.
type monitor struct{ data, chains, activity, rows float64 }

const monitorEvery = 16

func (w *monitor) add(t *trainer) {
	for i := range t.half {
		w.activity += sum(t.q.Row(i)[:t.model.spec.Hidden]) / float64(t.model.spec.Hidden)
		w.data += t.model.freeEnergy(t.batch, i)
		w.chains += t.model.freeEnergy(t.batch, t.half+i)
		w.rows++
	}
}

func (w *monitor) report(done, total int) Progress {
	return Progress{done, total, w.data / w.rows, (w.data - w.chains) / w.rows, w.activity / w.rows}
}
