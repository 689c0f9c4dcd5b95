package vec

// Forward is the forward pass on one sequence, given its first row. For t = 1, 2, …
//
//	alpha[t] = (alpha[t−1]·m)∘psi[t]·inverse[t]
//
// where it sets inverse[t] so that the row sums to 1.
func Forward(alpha, psi, m Matrix, inverse []float32) {
	rows, stride := alpha.Rows, alpha.Stride
	if active != portable {
		one := []float32{1}
		forwardAsm(alpha.base(rows, stride), psi.base(rows, stride), m.base(m.Rows, stride), address(inverse, rows), address(one, 1),
			rows-1, min(m.Rows, stride), alpha.width())
		return
	}
	for t := 1; t < rows; t++ {
		row := alpha.Slice(t, t+1)
		clear(row.Data)
		MulAdd(row, alpha.Slice(t-1, t), m)
		inverse[t] = 1 / Dot(row.Data, psi.Row(t))
		MulRows(row, row, psi.Slice(t, t+1), inverse[t:])
	}
}

// Backward is the backward pass on one sequence, given its last rows. From the
// row before those down to the first,
//
//	beta[t] = u[t+1]·m
//	u[t]    = u[t]∘beta[t]·inverse[t]
func Backward(beta, u, m Matrix, inverse []float32) {
	last, stride := beta.Rows-1, beta.Stride
	if active != portable && last > 0 {
		backwardAsm(beta.Slice(last, last+1).base(1, stride), u.Slice(last, last+1).base(1, stride), m.base(m.Rows, stride), address(inverse[last:], 1),
			last, min(m.Rows, stride), beta.width())
		return
	}
	for t := last - 1; t >= 0; t-- {
		row := beta.Slice(t, t+1)
		clear(row.Data)
		MulAdd(row, u.Slice(t+1, t+2), m)
		MulRows(u.Slice(t, t+1), u.Slice(t, t+1), row, inverse[t:])
	}
}
