package vec

import "unsafe"

// MulAdd adds a·b to c, over the first b.Rows columns of a.
func MulAdd(c, a, b Matrix) { mulAdd(c, a.Data, a.Stride, 1, b) }

// MulAddT adds aᵀ·b to c, over the first c.Rows columns of a.
func MulAddT(c, a, b Matrix) { mulAdd(c, a.Data, 1, a.Stride, b) }

// AddVecMul adds x·b to dst, over the first b.Rows elements of x.
func AddVecMul(dst, x []float32, b Matrix) {
	if active == portable {
		mulAddGo(Matrix{dst, 1, b.Stride}, x, 0, 1, b)
		return
	}
	mulAddAsm(address(dst, b.Stride), address(x, b.Rows), b.base(b.Rows, b.Stride), 1, b.width(), b.Rows, b.width(), 0, floatSize, b.width())
}

// AddOuter adds x[i]·y[j] to each c[i][j].
func AddOuter(c Matrix, x, y []float32) {
	if active == portable {
		mulAddGo(c, x, 1, 0, Matrix{y, 1, c.Stride})
		return
	}
	mulAddAsm(c.base(c.Rows, c.Stride), address(x, c.Rows), address(y, c.Stride), c.Rows, c.width(), 1, c.width(), floatSize, 0, c.width())
}

// mulAdd is c[i][j] += Σ_k a[i·rowStep + k·columnStep] · b[k][j].
func mulAdd(c Matrix, a []float32, rowStep, columnStep int, b Matrix) {
	if c.Rows == 0 {
		return
	}
	if active == portable {
		mulAddGo(c, a, rowStep, columnStep, b)
		return
	}
	const maxDepth = 160 // so that a tile of b stays in the first-level cache
	for k := 0; k < b.Rows; k += maxDepth {
		depth := min(maxDepth, b.Rows-k)
		mulAddAsm(c.base(c.Rows, c.Stride),
			address(a[k*columnStep:], (c.Rows-1)*rowStep+(depth-1)*columnStep+1),
			b.Slice(k, k+depth).base(depth, c.Stride),
			c.Rows, c.width(), depth, c.width(), rowStep*floatSize, columnStep*floatSize, b.width())
	}
}

func mulAddGo(c Matrix, a []float32, rowStep, columnStep int, b Matrix) {
	for i := range c.Rows {
		out, k := c.Row(i), 0
		for ; k+4 <= b.Rows; k += 4 { // four rows of b at a time, to load and store c less
			x := a[i*rowStep+k*columnStep:]
			add4(out, x[0], x[columnStep], x[2*columnStep], x[3*columnStep], b.Data[k*b.Stride:])
		}
		for ; k < b.Rows; k++ {
			axpyGo(out, a[i*rowStep+k*columnStep], b.Row(k))
		}
	}
}

// add4 adds to out a combination of four rows as long as it.
func add4(out []float32, x0, x1, x2, x3 float32, rows []float32) {
	n := len(out)
	r0, r1, r2, r3 := rows[:n], rows[n:][:n], rows[2*n:][:n], rows[3*n:][:n]
	for j := range out {
		out[j] = out[j] + x0*r0[j] + x1*r1[j] + x2*r2[j] + x3*r3[j]
	}
}

// DotRows sets dst[i] = Σ_j a[i][j]·b[i][j].
func DotRows(dst []float32, a, b Matrix) {
	if active != portable {
		dotRowsAsm(address(dst, a.Rows), a.base(a.Rows, a.Stride), b.base(a.Rows, a.Stride), a.Rows, a.width(), 0)
		return
	}
	for i := range a.Rows {
		dst[i] = dotGo(a.Row(i), b.Row(i))
	}
}

// MulVec sets dst[i] = Σ_j a[i][j]·x[j].
func MulVec(dst []float32, a Matrix, x []float32) {
	if active != portable {
		dotRowsAsm(address(dst, a.Rows), a.base(a.Rows, a.Stride), address(x, a.Stride), a.Rows, a.width(), -a.width())
		return
	}
	for i := range a.Rows {
		dst[i] = dotGo(a.Row(i), x)
	}
}

// Dot returns Σ a[i]·b[i].
func Dot(a, b []float32) (sum float32) {
	n := vectorPart(len(a))
	if n > 0 {
		dotRowsAsm(unsafe.Pointer(&sum), address(a, n), address(b, n), 1, n*floatSize, 0)
	}
	return sum + dotGo(a[n:], b[n:])
}

func dotGo(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return s0 + s1 + s2 + s3
}

// MulRows sets dst[i][j] = a[i][j]·scale[i]·b[i][j]. Any of them may be the same matrix.
func MulRows(dst, a, b Matrix, scale []float32) {
	rows, stride := dst.Rows, dst.Stride
	if active != portable {
		mulRowsAsm(dst.base(rows, stride), a.base(rows, stride), b.base(rows, stride), address(scale, rows), rows, dst.width())
		return
	}
	for i := range rows {
		mulGo(dst.Row(i), a.Row(i), b.Row(i), scale[i])
	}
}

// Mul sets dst[i] = a[i]·b[i].
func Mul(dst, a, b []float32) {
	n, one := vectorPart(len(dst)), float32(1)
	if n > 0 {
		mulRowsAsm(address(dst, n), address(a, n), address(b, n), unsafe.Pointer(&one), 1, n*floatSize)
	}
	mulGo(dst[n:], a[n:], b[n:], 1)
}

func mulGo(dst, a, b []float32, scale float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] * scale * b[i]
	}
}

// Scale sets x[i] *= factor.
func Scale(x []float32, factor float32) {
	n := vectorPart(len(x))
	if n > 0 {
		scaleAsm(address(x, n), unsafe.Pointer(&factor), n*floatSize)
	}
	for i := n; i < len(x); i++ {
		x[i] *= factor
	}
}
