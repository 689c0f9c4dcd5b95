package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// A fixture makes misaligned random inputs between guard values.
type fixture struct {
	*rand.Rand
	blocks [][]float32
}

const guard = 12345

func (f *fixture) floats(n int) []float32 {
	block := slices.Repeat([]float32{guard}, n+35)
	f.blocks = append(f.blocks, block)
	x := block[17 : 17+n : 17+n]
	for i := range x {
		x[i] = float32(f.NormFloat64())
	}
	return x
}

func (f *fixture) matrix(rows, stride int) Matrix {
	return Matrix{f.floats(rows * stride), rows, stride}
}

func (f *fixture) links(n, to, from int) []Link {
	links := make([]Link, n)
	for i := range links {
		links[i] = Link{uint32(f.IntN(to)), uint32(f.IntN(from))}
	}
	return links
}

// at runs body with the kernels of one level.
func at(l level, body func()) {
	defer func(old level) { active = old }(active)
	active = l
	body()
}

// A case runs kernels on a fixture. All its inputs and outputs are compared.
var cases = map[string]struct {
	tolerance float64
	run       func(f *fixture, rows, stride int)
}{
	"MulAdd": {1e-4, func(f *fixture, rows, stride int) {
		depth := f.IntN(200)
		MulAdd(f.matrix(rows, stride), f.matrix(rows, Pad(depth)), f.matrix(depth, stride))
		MulAddT(f.matrix(rows, stride), f.matrix(depth, Pad(rows)), f.matrix(depth, stride))
	}},
	"AddRows": {0, func(f *fixture, rows, stride int) {
		AddRows(f.matrix(rows, stride), f.matrix(5, stride), f.links(f.IntN(20), rows, 5), nil)
		AddRowsBack(f.matrix(5, stride), f.matrix(rows, stride), f.links(f.IntN(20), rows, 5), nil)
	}},
	"Runs": {0, func(f *fixture, rows, stride int) {
		var runs Runs
		for _, a := range []Arithmetic{Floats, Shorts} {
			runs.Reset(a, Cells(f.floats(rows*stride)))
			for range f.IntN(20) {
				runs.Add((f.IntN(rows+4)-2)*stride, Cells(f.floats(lanes*f.IntN(30))))
			}
			runs.Flush()
		}
	}},
	"Postings": {0, func(f *fixture, rows, stride int) {
		for _, a := range []Arithmetic{Floats, Shorts} {
			postings, list, at := Postings{0}, []uint32{0}, make([]uint32, 13)
			for k := range 10 {
				var weights []Weight
				for cell, gap := f.IntN(20), 1+f.IntN(12); len(weights) == 0 || cell < 3*stride; cell += 1 + f.IntN(gap) {
					weights = append(weights, Weight{cell, math.Float32bits(float32(f.NormFloat64()))})
				}
				list, at[k] = append(list, uint32(len(postings))), uint32(f.IntN(12))
				postings = postings.Append(a, weights)
			}
			cells := Cells(f.floats(rows * stride))
			postings.Add(a, cells, list, at, -2*stride, stride)
			// Damage must not take it out of bounds.
			for _, posting := range list[1:] {
				postings[int(posting)+f.IntN(2)] = []uint32{1, 3, 8, 1 << 31, 1<<31 + 1, uint32(len(postings))}[f.IntN(6)]
			}
			postings.Add(a, cells, append(list, uint32(len(postings)), math.MaxUint32), at, -stride, stride)
		}
	}},
	"Widen": {0, func(f *fixture, rows, stride int) {
		Widen(f.matrix(rows+2, stride), Cells(f.floats((rows+2)*ShortStride(stride))), []uint32{0, uint32(rows)}, 1.0/128)
	}},
	"Chain": {1e-3, func(f *fixture, rows, stride int) {
		alpha, psi, m, inverse := f.matrix(rows, stride), f.matrix(rows, stride), f.matrix(stride-f.IntN(lanes), stride), f.floats(rows)
		for _, x := range [][]float32{alpha.Data, psi.Data, m.Data} {
			for i := range x {
				x[i] = 0.1 + x[i]*x[i]
			}
		}
		Forward(alpha, psi, m, inverse)
		inverse = slices.Repeat([]float32{1 / float32(2*stride)}, rows)
		Backward(f.matrix(min(rows, 4), stride), psi, m, inverse)
	}},
	"ScaledAddRows": {1e-5, func(f *fixture, rows, stride int) {
		AddRows(f.matrix(rows, stride), f.matrix(5, stride), f.links(9, rows, 5), f.floats(9))
	}},
	"Rows": {1e-4, func(f *fixture, rows, stride int) {
		DotRows(f.floats(rows), f.matrix(rows, stride), f.matrix(rows, stride))
		AddVecMul(f.floats(stride), f.floats(rows+1), f.matrix(rows+1, stride))
		AddOuter(f.matrix(rows+1, stride), f.floats(rows+1), f.floats(stride))
		MulVec(f.floats(rows), f.matrix(rows, stride), f.floats(stride))
		MulRows(f.matrix(rows, stride), f.matrix(rows, stride), f.matrix(rows, stride), f.floats(rows))
		ExpRows(f.matrix(rows, stride), f.matrix(rows, stride), f.floats(rows))
	}},
	"Slices": {1e-4, func(f *fixture, rows, stride int) {
		n := max(0, stride-rows)
		f.floats(1)[0] = Dot(f.floats(n), f.floats(n))
		Axpy(f.floats(n), 0.3, f.floats(n))
		Mul(f.floats(n), f.floats(n), f.floats(n))
		Scale(f.floats(n), -2)
		Sigmoid(f.floats(n))
	}},
	"Viterbi": {0, func(f *fixture, rows, stride int) {
		scores, into, pairs := f.matrix(rows, stride), f.matrix(stride, stride), f.matrix(stride-f.IntN(lanes), stride)
		for i := range scores.Data {
			scores.Data[i] *= float32(rows) // the wider they spread, the fewer the rivals
		}
		path, slack := make([]int, rows), make([]float32, stride)
		Slack(slack, pairs)
		MaxPlus(path, scores, pairs, slack, make([]int, stride))
		if rows%2 == 0 { // many ties
			for _, x := range [][]float32{scores.Data, into.Data} {
				for i := range x {
					x[i] = float32(int(x[i]))
				}
			}
		}
		out := f.floats(rows)
		path[rows-1] = f.IntN(stride)
		Backtrack(path, scores, into)
		for t, label := range path {
			out[t] = float32(label)
		}
	}},
}

func TestKernelsMatchTheirTwins(t *testing.T) {
	for _, l := range available()[1:] {
		for name, c := range cases {
			t.Run(fmt.Sprint(l, "/", name), func(t *testing.T) {
				for seed := range 54 {
					rows, stride := 1+seed%11, lanes*(1+seed%27)
					var results [2][]float32
					for i, l := range []level{portable, l} {
						f := &fixture{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
						at(l, func() { c.run(f, rows, stride) })
						results[i] = slices.Concat(f.blocks...)
					}
					for i, want := range results[0] {
						if got := results[1][i]; math.Float32bits(got) != math.Float32bits(want) && !(math.Abs(float64(got-want)) <= c.tolerance) {
							t.Fatalf("%d×%d: element %d is %v, want %v", rows, stride, i, got, want)
						}
					}
				}
			})
		}
	}
}

func TestSkippingLabelsChangesNoScore(t *testing.T) {
	decided := 0
	for seed := range 200 {
		f := &fixture{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		rows, stride := 2+seed%9, lanes*(1+seed%13)
		got, pairs := f.matrix(rows, stride), f.matrix(stride, stride)
		Scale(got.Data, float32(math.Pow(10, float64(seed%7))))
		want := Matrix{slices.Clone(got.Data), rows, stride}
		for step := 1; step < rows; step++ {
			for j := range stride {
				best := float32(math.Inf(-1))
				for i, score := range want.Row(step - 1) {
					best = max(best, score+pairs.Row(i)[j])
				}
				want.Row(step)[j] += best - slices.Max(want.Row(step-1))
			}
		}
		path, slack := make([]int, rows), make([]float32, stride)
		Slack(slack, pairs)
		MaxPlus(path, got, pairs, slack, make([]int, stride))
		require.Equal(t, want, got)
		if path[0] != undecided {
			decided++
		}
	}
	require.Greater(t, decided, 50)
}

func TestPaddingIsNeverARival(t *testing.T) {
	for _, l := range available() {
		scores, pairs := NewMatrix(2, lanes), NewMatrix(3, lanes)
		for j := range scores.Data {
			scores.Data[j] = float32(math.NaN())
		}
		slack, rivals := make([]float32, lanes), make([]int, lanes)
		Slack(slack, pairs)
		at(l, func() { MaxPlus(make([]int, 2), scores, pairs, slack, rivals) })
		for _, label := range rivals {
			require.True(t, label < pairs.Rows || label == undecided, "%v tried row %d", l, label)
		}
	}
}

func TestExpAndSigmoidAreAccurate(t *testing.T) {
	for _, l := range available() {
		x := NewMatrix(1, 4000)
		for i := range x.Data {
			x.Data[i] = -0.02 * float32(i)
		}
		x.Data[1] = float32(math.Inf(-1))
		exp, up, down := NewMatrix(1, 4000), slices.Clone(x.Data), slices.Clone(x.Data)
		at(l, func() {
			ExpRows(exp, x, make([]float32, 1))
			Scale(up, -1)
			Sigmoid(up)
			Sigmoid(down)
		})
		for i, v := range x.Data {
			want := math.Exp(max(float64(v), ExpFloor))
			require.InEpsilon(t, want, exp.Data[i], 3e-7, "%v: exp %v", l, v)
			require.InEpsilon(t, 1/(1+want), up[i], 4e-7, "%v: sigmoid %v", l, -v)
			require.InEpsilon(t, want/(1+want), down[i], 4e-7, "%v: sigmoid %v", l, v)
		}
	}
}

func TestProductsAgainstPlainLoops(t *testing.T) {
	f := &fixture{Rand: rand.New(rand.NewPCG(1, 0))}
	a, b, transposed := f.matrix(19, 8), f.matrix(5, 16), NewMatrix(5, 19)
	c, d := NewMatrix(19, 16), NewMatrix(19, 16)
	MulAdd(c, a, b)
	Transpose(transposed, a)
	MulAddT(d, transposed, b)
	for i := range c.Rows {
		for j := range c.Stride {
			var want float32
			for k := range b.Rows {
				want += a.Row(i)[k] * b.Row(k)[j]
			}
			require.InDelta(t, want, c.Row(i)[j], 1e-5)
			require.InDelta(t, want, d.Row(i)[j], 1e-5)
		}
	}
}

func TestBacktrackStaysInsideTheRowOnNaN(t *testing.T) {
	for _, l := range available() {
		scores := Matrix{slices.Repeat([]float32{float32(math.NaN())}, 3*8), 3, 8}
		path := make([]int, 3)
		at(l, func() { Backtrack(path, scores, NewMatrix(8, 8)) })
		require.Less(t, slices.Max(path), 8)
		require.GreaterOrEqual(t, slices.Min(path), 0)
	}
}

// TestRequestedLevelIsInUse keeps a run for one level from testing another.
func TestRequestedLevelIsInUse(t *testing.T) {
	want := os.Getenv("CHAINTAG_KERNELS")
	if want == "" {
		want = available()[len(available())-1].String()
	}
	require.Equal(t, want, Level())
}

func TestShortsAddAsTwoInt16(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 1000 {
		x, y := random.Uint32(), random.Uint32()
		require.Equal(t, uint32(uint16(x)+uint16(y))|uint32(uint16(x>>16)+uint16(y>>16))<<16, Shorts.add(x, y))
	}
}
