// Package kmeans groups vectors by direction (spherical k-means).
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/chaintag/chaintag/internal/parallel"
	"github.com/chaintag/chaintag/internal/vec"
)

const (
	// fitted is how many leading points shape the classes. Word tables list
	// common words first, and those have the best-known vectors.
	fitted     = 60_000
	iterations = 12
	blockRows  = 64
)

// Options adjust [Cluster].
type Options struct {
	Threads int
	Seed    uint64
}

// Cluster divides the vectors, which lie end to end, into classes once for
// each of the ascending sizes. Classes are numbered in order of first member
// and none is empty, so a level may have fewer than asked for; a level that is
// no finer than the one before is left out.
func Cluster(vectors []float32, dimensions int, sizes []int, opts Options) [][]int {
	points := vec.NewMatrix(len(vectors)/dimensions, dimensions)
	for i := range points.Rows {
		copy(points.Row(i), vectors[i*dimensions:][:dimensions])
		Normalise(points.Row(i))
	}
	var levels [][]int
	finest := 0
	for _, k := range sizes {
		if finest == points.Rows {
			break
		}
		if classes, used := Number(cluster(points, min(k, points.Rows), opts)); used > finest {
			levels, finest = append(levels, classes), used
		}
	}
	return levels
}

// Normalise scales x to unit length, unless it is zero.
func Normalise(x []float32) {
	var sum float64 // squares of float32 may overflow float32
	for _, v := range x {
		sum += float64(v) * float64(v)
	}
	if sum == 0 {
		return
	}
	scale := 1 / math.Sqrt(sum)
	for i, v := range x {
		x[i] = float32(float64(v) * scale)
	}
}

func cluster(points vec.Matrix, k int, opts Options) []int {
	sample := points.Slice(0, min(points.Rows, max(fitted, k)))
	centres := seedCentres(points.Slice(0, min(sample.Rows, max(fitted/4, 4*k))), k, opts.Seed)
	var previous []int
	for range iterations {
		classes := assign(sample, centres, opts.Threads)
		if slices.Equal(classes, previous) {
			break
		}
		previous = classes
		clear(centres.Data)
		for i, class := range classes {
			vec.Axpy(centres.Row(class), 1, sample.Row(i))
		}
		for class := range k {
			Normalise(centres.Row(class))
		}
	}
	return assign(points, centres, opts.Threads)
}

// seedCentres is k-means++: it draws each centre in proportion to its squared
// distance from those before, which on the unit sphere is 2(1 − cosine).
func seedCentres(points vec.Matrix, k int, seed uint64) vec.Matrix {
	rng := rand.New(rand.NewPCG(seed, uint64(k)))
	centres := vec.NewMatrix(k, points.Stride)
	distance := slices.Repeat([]float32{2}, points.Rows)
	total := 2 * float64(points.Rows)
	for class := range k {
		pick := 0
		for left := rng.Float64()*total - float64(distance[0]); left >= 0 && pick < points.Rows-1; {
			pick++
			left -= float64(distance[pick])
		}
		centre := centres.Row(class)
		copy(centre, points.Row(pick))
		total = 0
		for i, d := range distance {
			distance[i] = min(d, max(0, 1-vec.Dot(centre, points.Row(i))))
			total += float64(distance[i])
		}
	}
	return centres
}

// assign returns the nearest centre to each point.
func assign(points, centres vec.Matrix, threads int) []int {
	columns := vec.NewMatrix(points.Stride, centres.Rows)
	vec.Transpose(columns, centres)
	scratch := make([]vec.Matrix, parallel.Threads(threads))
	classes := make([]int, points.Rows)
	parallel.For(threads, (points.Rows+blockRows-1)/blockRows, func(worker, block int) {
		if scratch[worker].Data == nil {
			scratch[worker] = vec.NewMatrix(blockRows, centres.Rows)
		}
		from, to := block*blockRows, min(points.Rows, (block+1)*blockRows)
		cosines := scratch[worker].Slice(0, to-from)
		clear(scratch[worker].Data)
		vec.MulAdd(cosines, points.Slice(from, to), columns)
		for i := range cosines.Rows {
			classes[from+i] = argmax(cosines.Row(i)[:centres.Rows])
		}
	})
	return classes
}

func argmax(x []float32) int {
	best, highest := 0, x[0]
	for i, v := range x {
		if v > highest {
			best, highest = i, v
		}
	}
	return best
}

// Number gives equal labels one class, numbered in order of first member, and counts the classes.
func Number[T comparable](labels []T) (classes []int, count int) {
	numbers := map[T]int{}
	classes = make([]int, len(labels))
	for i, label := range labels {
		if _, seen := numbers[label]; !seen {
			numbers[label] = len(numbers)
		}
		classes[i] = numbers[label]
	}
	return classes, len(numbers)
}
