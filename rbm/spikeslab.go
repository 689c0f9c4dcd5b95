package rbm

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/chaintag/chaintag/internal/vec"
)

// spikeSlab is the family of Courville, Bergstra and Bengio (2011). With the
// slabs integrated out and u = Wᵀv,
//
//	base(v) = ½vᵀΛv − ½ Σⱼ log(2π/αⱼ)
//	zⱼ(v)   = uⱼ²/(2αⱼ) + μⱼuⱼ − ½vᵀΦⱼv + bⱼ
//
// The plain kind is the convolutional one with a single bank of global filters.
type spikeSlab struct {
	lambda *tensor
	banks  []*bank
}

// Bounds on Λ and α, lest pixels that never vary drive them to infinity.
const minPrecision, maxPrecision = 1e-2, 1e3

func newSpikeSlab(im Image, filters []FilterBank) *spikeSlab {
	s := &spikeSlab{lambda: newTensor(visiblePrecision, 1, im.size())}
	hidden := 0
	for i, f := range filters {
		s.banks = append(s.banks, newBank(im, f, hidden, 1+i*bankMatrices))
		hidden += f.Count * f.places(im)
	}
	return s
}

func (s *spikeSlab) tensors() []*tensor {
	all := []*tensor{s.lambda}
	for _, k := range s.banks {
		all = append(all, k.w, k.phi, k.alpha, k.mu, k.b)
	}
	return all
}

func (s *spikeSlab) workspace() []shape {
	shapes := []shape{{1, s.lambda.cols}} // the precision of v
	for _, k := range s.banks {
		shapes = append(shapes, k.workspace()...)
	}
	return shapes
}

func (s *spikeSlab) initialise(*summary) {
	s.lambda.fill(func() float32 { return 1 })
	s.lambda.pace = 3
	for _, k := range s.banks {
		k.initialise()
	}
}

func (s *spikeSlab) prepare() error {
	for _, k := range s.banks {
		if err := k.check(); err != nil {
			return err
		}
		k.transpose()
	}
	return nil
}

// slabMass is what integrating out all slabs adds to the logarithm of a sum.
func (s *spikeSlab) slabMass() float64 {
	var total float64
	for _, k := range s.banks {
		for _, alpha := range k.alpha.row(0) {
			total += float64(len(k.corners)) * math.Log(2*math.Pi/float64(alpha)) / 2
		}
	}
	return total
}

func (s *spikeSlab) base(v []float32) float64 {
	var total float64
	for i, lambda := range s.lambda.row(0) {
		total += float64(lambda) * float64(v[i]) * float64(v[i]) / 2
	}
	return total - s.slabMass()
}

// slabEnergy returns E(v,h,s) − E(v,h), which is −log p(s|v,h), for the one row of b.
func (s *spikeSlab) slabEnergy(b batch, h, slabs []float32) float64 {
	total := s.slabMass()
	for _, k := range s.banks {
		u := b.work[k.work+responses]
		for place := range k.corners {
			for f, alpha := range k.alpha.row(0) {
				j := k.unit(place) + f
				gap := float64(slabs[j] - h[j]*(u.Row(place)[f]/alpha+k.mu.Data[f]))
				total += float64(alpha) * gap * gap / 2
			}
		}
	}
	return total
}

func (s *spikeSlab) up(b batch) {
	for _, k := range s.banks {
		k.inChunks(b, k.up)
	}
}

// down draws the slabs, and then v ~ N(P⁻¹ Σⱼ Wⱼsⱼhⱼ, P⁻¹) with the diagonal
// P = Λ + Σⱼ hⱼΦⱼ. With means set, slabs and v are each at their mean.
func (s *spikeSlab) down(b batch, means bool) {
	precision := b.work[0]
	clear(b.v.Data)
	for i := range b.rows {
		copy(precision.Row(i), s.lambda.Row(0))
	}
	for _, k := range s.banks {
		k.inChunks(b, func(b batch) { k.down(b, means) })
	}
	for i := range b.rows {
		v := b.v.Row(i)
		for p, prec := range precision.Row(i)[:s.lambda.cols] {
			if !means {
				v[p] += sqrt(prec) * float32(b.rows[i].rng.NormFloat64())
			}
			v[p] /= prec
		}
	}
}

// gaussian returns the distribution of v given h, with the slabs integrated
// out: its mean Q⁻¹m, and bᵀh + ½mᵀQ⁻¹m − ½ log det Q, where
//
//	Q = Λ + Σⱼ hⱼ(Φⱼ − WⱼWⱼᵀ/αⱼ)        m = Σⱼ hⱼμⱼWⱼ
func (s *spikeSlab) gaussian(h []float32) (mean *mat.VecDense, logMass float64) {
	n := s.lambda.cols
	mean, m := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	if sum(h) == 0 { // Q is diagonal, and may be too large to write out
		for _, lambda := range s.lambda.row(0) {
			logMass -= math.Log(float64(lambda)) / 2
		}
		return mean, logMass
	}
	q := mat.NewSymDense(n, nil)
	for i, lambda := range s.lambda.row(0) {
		q.SetSym(i, i, float64(lambda))
	}
	for _, k := range s.banks {
		logMass += k.addUnits(q, m, h)
	}
	var factor mat.Cholesky
	if !factor.Factorize(q) {
		return mean, math.Inf(1)
	}
	_ = factor.SolveVecTo(mean, m) // its only error is a warning about conditioning
	return mean, logMass + (mat.Dot(m, mean)-factor.LogDet())/2
}

func (s *spikeSlab) logMass(h, _ []float32) float64 {
	_, logMass := s.gaussian(h)
	return logMass + s.slabMass() + float64(s.lambda.cols)*math.Log(2*math.Pi)/2
}

func (s *spikeSlab) means(h, _ []float32) []float32 {
	mean, _ := s.gaussian(h)
	v := make([]float32, mean.Len())
	for i := range v {
		v[i] = float32(mean.AtVec(i))
	}
	return v
}

func (s *spikeSlab) gradient(u *update) {
	dLambda := s.lambda.gradient.Row(0)
	clear(dLambda)
	for i, weight := range u.weight {
		square := u.work[0].Row(i)
		vec.Mul(square, u.v.Row(i), u.v.Row(i))
		vec.Axpy(dLambda, -weight/2, square)
	}
	for _, k := range s.banks {
		k.gradient(u)
	}
}

func (s *spikeSlab) settle(*update) {
	clampPrecision(s.lambda)
	for _, k := range s.banks {
		clampPrecision(k.alpha)
		k.keepFinite()
		k.transpose()
	}
}

func clampPrecision(t *tensor) {
	for i, x := range t.row(0) {
		t.Data[i] = min(max(x, minPrecision), maxPrecision)
	}
}
