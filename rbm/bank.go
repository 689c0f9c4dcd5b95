package rbm

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/internal/vec"
)

// A bank is a set of spike-and-slab filters of one size. It copies the patch at
// each place into a row of a matrix, so that convolutions are matrix products.
type bank struct {
	w, phi       *tensor // patch × filters
	alpha, mu, b *tensor // 1 × filters
	wT, phiT     vec.Matrix
	floor        vec.Matrix // in training, the part of Φ that keeps Z finite

	corners    []int // where in v each place's patch starts
	line, skip int   // values in one line of a patch, and of the image
	hidden     int   // the first of its hidden units
	work       int   // the first of its matrices in a batch
}

// The matrices of a bank in a batch, with a row for each place.
const (
	patches   = iota
	squares   // of the patches
	responses // u
	spare     // as wide as responses
	spare2
	bankMatrices
)

func newBank(im Image, f FilterBank, hidden, work int) *bank {
	size := f.size(im)
	k := &bank{
		w: newTensor(weights, size, f.Count), phi: newTensor(addedPrecision, size, f.Count),
		alpha: newTensor(slabPrecision, 1, f.Count), mu: newTensor(slabMean, 1, f.Count), b: newTensor(hiddenBias, 1, f.Count),
		wT: vec.NewMatrix(f.Count, size), phiT: vec.NewMatrix(f.Count, size),
		line: f.Width * im.Channels, skip: im.Width * im.Channels, hidden: hidden, work: work,
	}
	for y := range im.Height - f.Height + 1 {
		for x := range im.Width - f.Width + 1 {
			k.corners = append(k.corners, y*k.skip+x*im.Channels)
		}
	}
	return k
}

func (k *bank) workspace() []shape {
	patch, filters := shape{len(k.corners), k.w.Rows}, shape{len(k.corners), k.w.cols}
	return []shape{patches: patch, squares: patch, responses: filters, spare: filters, spare2: filters}
}

func (k *bank) initialise() {
	k.alpha.fill(func() float32 { return 10 })
	k.mu.fill(func() float32 { return 1 })
	if len(k.corners) > 1 {
		k.b.fill(func() float32 { return -3 }) // a pixel lies under thousands of units
	}
	k.alpha.pace, k.mu.pace, k.b.pace = 3, 3, 10
	k.floor = vec.NewMatrix(k.w.Rows, k.w.cols)
	k.keepFinite()
}

func (k *bank) transpose() {
	vec.Transpose(k.wT, k.w.Matrix)
	vec.Transpose(k.phiT, k.phi.Matrix)
}

// unit returns the first hidden unit at a place.
func (k *bank) unit(place int) int { return k.hidden + place*k.w.cols }

// pixel returns where in v element i of a place's patch lies.
func (k *bank) pixel(place, i int) int { return k.corners[place] + i/k.line*k.skip + i%k.line }

// inChunks works on as many rows at a time as have their patches in the cache.
func (k *bank) inChunks(b batch, do func(batch)) {
	each := max(1, 256/len(k.corners))
	for i := 0; i < len(b.rows); i += each {
		do(b.slice(i, min(len(b.rows), i+each)))
	}
}

// eachPlace calls do with each row of b, each place, and their row in the bank's matrices.
func (k *bank) eachPlace(b batch, do func(row, place, at int)) {
	for row := range b.rows {
		for place := range k.corners {
			do(row, place, row*len(k.corners)+place)
		}
	}
}

func (k *bank) up(b batch) {
	work := b.work[k.work:]
	k.eachPlace(b, func(row, place, at int) {
		v, patch := b.v.Row(row)[k.corners[place]:], work[patches].Row(at)
		for i, from := 0, 0; i < k.w.Rows; i, from = i+k.line, from+k.skip {
			copy(patch[i:i+k.line], v[from:])
		}
	})
	vec.Mul(work[squares].Data, work[patches].Data, work[patches].Data)
	product(vec.MulAdd, work[responses], work[patches], k.w.Matrix)
	product(vec.MulAdd, work[spare], work[squares], k.phi.Matrix)
	alpha, mu, bias := k.alpha.row(0), k.mu.row(0), k.b.row(0)
	k.eachPlace(b, func(row, place, at int) {
		z, penalty := b.z.Row(row)[k.unit(place):], work[spare].Row(at)
		for f, u := range work[responses].Row(at)[:len(alpha)] {
			z[f] = u*(u/(2*alpha[f])+mu[f]) - penalty[f]/2 + bias[f]
		}
	})
}

// down draws s·h, adds Σ Wⱼsⱼhⱼ to b.v, and adds Σ hⱼΦⱼ to the precision.
func (k *bank) down(b batch, means bool) {
	work := b.work[k.work:]
	alpha, mu := k.alpha.row(0), k.mu.row(0)
	clear(work[spare].Data)
	k.eachPlace(b, func(row, place, at int) {
		h, u, slabs := b.h.Row(row)[k.unit(place):][:len(alpha)], work[responses].Row(at), work[spare].Row(at)
		copy(work[spare2].Row(at), h)
		for f, on := range h {
			if on == 0 {
				continue
			}
			slabs[f] = on * (u[f]/alpha[f] + mu[f])
			if !means {
				slabs[f] += sqrt(on/alpha[f]) * float32(b.rows[row].rng.NormFloat64())
			}
		}
	})
	product(vec.MulAddSparse, work[patches], work[spare], k.wT)
	product(vec.MulAddSparse, work[squares], work[spare2], k.phiT)
	k.eachPlace(b, func(row, place, at int) {
		v, precision := b.v.Row(row)[k.corners[place]:], b.work[0].Row(row)[k.corners[place]:]
		pull, added := work[patches].Row(at), work[squares].Row(at)
		for i, to := 0, 0; i < k.w.Rows; i, to = i+k.line, to+k.skip {
			vec.Axpy(v[to:to+k.line], 1, pull[i:i+k.line])
			vec.Axpy(precision[to:to+k.line], 1, added[i:i+k.line])
		}
	})
}

// addUnits adds the bank's part of Q and m (see spikeSlab.gaussian) and returns bᵀh.
func (k *bank) addUnits(q *mat.SymDense, m *mat.VecDense, h []float32) (bias float64) {
	for place := range k.corners {
		for f, state := range h[k.unit(place):][:k.w.cols] {
			if state == 0 {
				continue
			}
			on, w := float64(state), k.wT.Row(f)[:k.w.Rows]
			bias += on * float64(k.b.Data[f])
			for i, wi := range w {
				p := k.pixel(place, i)
				m.SetVec(p, m.AtVec(p)+on*float64(k.mu.Data[f])*float64(wi))
				q.SetSym(p, p, q.At(p, p)+on*float64(k.phiT.Row(f)[i]))
				for j, wj := range w[:i+1] {
					o := k.pixel(place, j)
					q.SetSym(o, p, q.At(o, p)-on*float64(wi)*float64(wj)/float64(k.alpha.Data[f]))
				}
			}
		}
	}
	return bias
}

// check makes sure that Z is finite. If Σᵢ Wᵢⱼ²/(αⱼΦⱼᵢ) ≤ 1, then Φⱼ − WⱼWⱼᵀ/αⱼ
// is positive semidefinite, so no set of units can take precision away from Λ.
func (k *bank) check() error {
	for f, alpha := range k.alpha.row(0) {
		var load float64
		for i := range k.w.Rows {
			if w, phi := float64(k.w.Row(i)[f]), float64(k.phi.Row(i)[f]); phi < 0 {
				load = math.Inf(1)
			} else if w != 0 {
				load += w * w / (float64(alpha) * phi)
			}
		}
		if load > 1.001 { // room for rounding
			return fmt.Errorf("filter %d has Σ W²/(αΦ) = %.4g, so Z may be infinite; raise AddedPrecision until that is at most 1", f, load)
		}
	}
	return nil
}

// norms returns ‖Wⱼ‖₁/αⱼ.
func (k *bank) norms() []float32 {
	norms := make([]float32, k.w.cols)
	for i := range k.w.Rows {
		for f, w := range k.w.row(i) {
			norms[f] += abs(w)
		}
	}
	for f := range norms {
		norms[f] /= k.alpha.Data[f]
	}
	return norms
}

// keepFinite sets Φⱼᵢ = |Wᵢⱼ|·‖Wⱼ‖₁/αⱼ + slack. The first term, the floor, meets
// check's condition exactly; the optimiser's step on Φ moves only the slack.
func (k *bank) keepFinite() {
	norms := k.norms()
	for i := range k.w.Rows {
		w, phi, floor := k.w.Row(i), k.phi.Row(i), k.floor.Row(i)
		for f, norm := range norms {
			slack := phi[f] - floor[f]
			floor[f] = abs(w[f]) * norm
			phi[f] = floor[f] + (slack+abs(slack))/2
		}
	}
}

func (k *bank) gradient(u *update) {
	work := u.work[k.work:]
	alpha, mu := k.alpha.row(0), k.mu.row(0)
	dAlpha, dMu, dBias := k.alpha.gradient.Row(0), k.mu.gradient.Row(0), k.b.gradient.Row(0)
	clear(dMu)
	clear(dBias)
	for f, a := range alpha {
		dAlpha[f] = -float32(sum(u.weight)) * float32(len(k.corners)) / (2 * a)
	}
	k.eachPlace(u.batch, func(row, place, at int) {
		response, byW, byPhi := work[responses].Row(at), work[spare].Row(at), work[spare2].Row(at)
		for f, q := range u.q.Row(row)[k.unit(place):][:len(alpha)] {
			shift := response[f] / alpha[f]
			byW[f], byPhi[f] = q*(shift+mu[f]), -q/2
			dAlpha[f] -= q * shift * shift / 2
			dMu[f] += q * response[f]
			dBias[f] += q
		}
	})
	outerProducts(vec.MulAddT, k.w.gradient, work[patches], work[spare], u.threads)
	outerProducts(vec.MulAddT, k.phi.gradient, work[squares], work[spare2], u.threads)
	k.gradientThroughFloor()
}

// gradientThroughFloor adds what W and α do by way of Φ's floor.
func (k *bank) gradientThroughFloor() {
	norms, byNorm := k.norms(), make([]float32, k.w.cols)
	for i := range k.w.Rows {
		dPhi := k.phi.gradient.Row(i)
		for f, w := range k.w.row(i) {
			byNorm[f] += dPhi[f] * abs(w)
		}
	}
	for f, alpha := range k.alpha.row(0) {
		byNorm[f] /= alpha
		k.alpha.gradient.Data[f] -= byNorm[f] * norms[f]
	}
	for i := range k.w.Rows {
		dW, dPhi := k.w.gradient.Row(i), k.phi.gradient.Row(i)
		for f, w := range k.w.row(i) {
			byAbs := dPhi[f]*norms[f] + byNorm[f]
			dW[f] += math.Float32frombits(math.Float32bits(byAbs) ^ math.Float32bits(w)&(1<<31)) // × sign w
		}
	}
}
