package vec

import (
	"math"
	"math/bits"
	"sync"
)

// MulAddSparse is [MulAdd] for an a that is at least half zeros, which it skips.
func MulAddSparse(c, a, b Matrix) { mulAddSparse(c, a.Data, a.Stride, 1, b) }

// MulAddSparseT is [MulAddT] for an a that is at least half zeros.
func MulAddSparseT(c, a, b Matrix) { mulAddSparse(c, a.Data, 1, a.Stride, b) }

// A block of b is copied together, so that it stays in the first-level cache
// while every row of c takes what it needs. Its depth is the bits in a word.
const blockDepth, blockWidth = 64, 64

// An entry is a number of a that is not zero.
type entry struct {
	offset uint32 // of its row in the block, in bytes
	value  float32
}

type sparseScratch struct {
	block   []float32
	entries []entry
	counts  []uint32 // of the entries in each row
}

var sparseScratches = sync.Pool{New: func() any { return &sparseScratch{block: make([]float32, blockDepth*blockWidth)} }}

func mulAddSparse(c Matrix, a []float32, rowStep, columnStep int, b Matrix) {
	if c.Rows == 0 {
		return
	}
	s := sparseScratches.Get().(*sparseScratch)
	defer sparseScratches.Put(s)
	for k := 0; k < b.Rows; k += blockDepth {
		depth := min(blockDepth, b.Rows-k)
		s.gather(a[k*columnStep:], c.Rows, depth, rowStep, columnStep)
		if active == portable {
			s.mulAddGo(c, b.Slice(k, k+depth))
			continue
		}
		for j := 0; j < c.Stride; j += blockWidth {
			width := min(blockWidth, c.Stride-j)
			for i := range depth {
				copy(s.block[i*blockWidth:], b.Row(k + i)[j:j+width])
			}
			mulAddSparseAsm(address(c.Data[j:], (c.Rows-1)*c.Stride+width), address(s.block, 0),
				address(s.entries, 0), address(s.counts, c.Rows), c.Rows, width*floatSize, c.width())
		}
	}
}

func (s *sparseScratch) gather(a []float32, rows, depth, rowStep, columnStep int) {
	s.entries, s.counts = Resize(s.entries, rows*depth), Resize(s.counts, rows)
	free := s.entries
	for i := range s.counts {
		n := gatherRow(free, a[i*rowStep:][:(depth-1)*columnStep+1], columnStep)
		s.counts[i], free = uint32(n), free[n:]
	}
}

// gatherRow first marks the numbers that are not zero, as a branch on each
// would often be mispredicted.
func gatherRow(dst []entry, row []float32, step int) int {
	var marks uint64
	for at := uint(len(row) - 1); at < uint(len(row)); at -= uint(step) {
		magnitude := math.Float32bits(row[at]) << 1
		marks = 2*marks + (uint64(magnitude)+math.MaxUint32)>>32
	}
	dst = dst[:bits.OnesCount64(marks)]
	for i := range dst {
		k := bits.TrailingZeros64(marks)
		dst[i], marks = entry{uint32(k) * blockWidth * floatSize, row[k*step]}, marks&(marks-1)
	}
	return len(dst)
}

func (s *sparseScratch) mulAddGo(c, b Matrix) {
	entries := s.entries
	for i, count := range s.counts {
		for _, e := range entries[:count] {
			axpyGo(c.Row(i), e.value, b.Row(int(e.offset/(blockWidth*floatSize))))
		}
		entries = entries[count:]
	}
}
