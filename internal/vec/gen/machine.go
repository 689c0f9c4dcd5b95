package main

import (
	"fmt"
	"slices"
	"strings"
)

// A scalar is an integer operand: a register, a constant or an argument.
type scalar string

func constant(n int) scalar { return scalar(fmt.Sprintf("$%d", n)) }

func (s scalar) isArgument() bool { return strings.HasSuffix(string(s), "(FP)") }

// A vector is a register of float32 lanes.
type vector struct{ number, lanes int }

// as returns the same register with as many lanes as w.
func (v vector) as(w vector) vector { return vector{v.number, w.lanes} }

// An operation combines two vectors lane by lane.
type operation int

const (
	add operation = iota
	sub
	mul
	div
	maximum
	minimum
	equal // all ones where equal, else zero
	and
	or
	xor
	addInt
	addShorts // as two int16 in each lane
	mulAdd    // adds the product to the destination, rounding once
)

// An instructions spells the abstract machine for one architecture.
// Destinations come first, and offsets count bytes.
type instructions interface {
	move(dst, src scalar)
	add(dst, src scalar)
	subtract(dst, src scalar)
	multiply(dst, src scalar)
	halve(r scalar)
	index(r, base scalar) // r = base + 4·r
	invert(r scalar)
	takeLowestBit(index, bits, spare scalar) // clears it, and gives its position
	loadUint32(dst, base scalar, offset int)
	load64(dst, base scalar, offset int)
	prefetch(base scalar, offset int)
	store64(base scalar, src scalar)
	jumpIfBelow(r scalar, limit int, label string)
	jumpIfAtLeast(r scalar, limit int, label string)
	jump(label string)
	jumpUnlessLess(a, b scalar, label string) // without sign
	jumpIfEven(r scalar, label string)
	jumpIfZero(r scalar, label string)
	jumpUnlessZero(r scalar, label string)
	ret()

	load(dst vector, base scalar, offset int)
	store(base scalar, offset int, src vector)
	broadcast(dst vector, base scalar, offset int)
	storeLane(base scalar, src vector)
	addLane(op operation, to, from scalar, a, b vector) // adds one lane in memory to another
	laneBits(dst scalar, src vector)
	pushSigns(bits, spare scalar, src vector) // shifts the lanes' sign bits in from the right
	apply(op operation, dst, a, b vector)
	horner(p, x, c vector)   // p = p·x + c
	toFloat(dst, src vector) // from int32
	shiftLeft(dst, src vector, bits int)
	reduce(op operation, v, spare vector) // leaves the result in every lane
}

// A level is an instruction set.
type level struct {
	name    string
	lanes   int
	vectors int
	scalars string
	spell   func(*listing) instructions
}

type listing struct{ strings.Builder }

func (l *listing) emit(format string, args ...any) { fmt.Fprintf(l, "\t"+format+"\n", args...) }

// A machine adds registers and loops to the instructions of a level.
type machine struct {
	instructions
	level
	kernel                   kernel
	out                      *listing
	usedScalars, usedVectors int
	labels                   int
}

func assemble(k kernel, l level) string {
	out := new(listing)
	m := &machine{instructions: l.spell(out), level: l, kernel: k, out: out}
	fmt.Fprintf(out, "\n// func %s%s%s\n", k.name, l.name, k.signature())
	fmt.Fprintf(out, "TEXT ·%s%s(SB), NOSPLIT, $0-%d\n", k.name, l.name, 8*len(k.arguments()))
	k.body(m)
	m.ret()
	return out.String()
}

func (m *machine) arg(name string) scalar {
	return scalar(fmt.Sprintf("%s+%d(FP)", name, 8*slices.Index(m.kernel.arguments(), name)))
}

// register takes a free register for the rest of the scope.
func (m *machine) register() scalar {
	m.usedScalars++
	return scalar(strings.Fields(m.scalars)[m.usedScalars-1])
}

// copyOf returns a new register that holds s.
func (m *machine) copyOf(s scalar) scalar {
	return m.set(m.register(), s)
}

// set returns r, once it holds s.
func (m *machine) set(r, s scalar) scalar {
	m.move(r, s)
	return r
}

// fetch returns a new register that holds the named argument.
func (m *machine) fetch(name string) scalar { return m.copyOf(m.arg(name)) }

// vector takes a free vector register for the rest of the scope.
func (m *machine) vector() vector {
	if m.usedVectors == m.vectors {
		panic(m.kernel.name + " has run out of vector registers")
	}
	m.usedVectors++
	return vector{m.usedVectors - 1, m.lanes}
}

// splat returns a new vector that holds one number from memory in each lane.
func (m *machine) splat(base scalar, offset int) vector {
	v := m.vector()
	m.broadcast(v, base, offset)
	return v
}

// scope runs body and frees the registers that it took.
func (m *machine) scope(body func()) {
	scalars, vectors := m.usedScalars, m.usedVectors
	body()
	m.usedScalars, m.usedVectors = scalars, vectors
}

func (m *machine) newLabels() (loop, done string) {
	m.labels++
	return fmt.Sprint("loop", m.labels), fmt.Sprint("done", m.labels)
}

// ifAtLeast runs body if r is at least the limit.
func (m *machine) ifAtLeast(r scalar, limit int, body func()) {
	_, done := m.newLabels()
	m.jumpIfBelow(r, limit, done)
	m.scope(body)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// ifNegative runs body if r is below 0.
func (m *machine) ifNegative(r scalar, body func()) {
	_, done := m.newLabels()
	m.jumpIfAtLeast(r, 0, done)
	m.scope(body)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// ifLess runs body if 0 ≤ a < b.
func (m *machine) ifLess(a, b scalar, body func()) {
	_, done := m.newLabels()
	m.jumpUnlessLess(a, b, done)
	m.scope(body)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// ifOdd runs one body or the other.
func (m *machine) ifOdd(r scalar, odd, even func()) {
	otherwise, done := m.newLabels()
	m.jumpIfEven(r, otherwise)
	m.scope(odd)
	m.jump(done)
	fmt.Fprintf(m.out, "%s:\n", otherwise)
	m.scope(even)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// eachBit runs body with the position of each bit that is set, and clears them.
func (m *machine) eachBit(bits scalar, body func(index scalar)) {
	loop, done := m.newLabels()
	m.jumpIfZero(bits, done)
	fmt.Fprintf(m.out, "%s:\n", loop)
	m.scope(func() {
		index := m.register()
		m.takeLowestBit(index, bits, m.register())
		body(index)
	})
	m.jumpUnlessZero(bits, loop)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// consume repeats body while left is at least step, taking step off each time.
func (m *machine) consume(left scalar, step int, body func()) {
	loop, done := m.newLabels()
	m.jumpIfBelow(left, step, done)
	fmt.Fprintf(m.out, "%s:\n", loop)
	m.scope(body)
	m.add(left, constant(-step))
	m.jumpIfAtLeast(left, step, loop)
	fmt.Fprintf(m.out, "%s:\n", done)
}

// times repeats body as often as the named argument says.
func (m *machine) times(count string, body func()) {
	m.scope(func() { m.consume(m.fetch(count), 1, body) })
}

// A part is the stretch of a tile that one vector covers.
type part struct{ offset, lanes int }

// in returns v with the lanes of the part.
func (p part) in(v vector) vector { return vector{v.number, p.lanes} }

// tiles covers the "width" bytes of a row with tiles of the given numbers of
// floats, widest first, and moves the pointers along from tile to tile.
func (m *machine) tiles(sizes []int, pointers []scalar, body func(tile []part)) {
	m.scope(func() { m.tilesOf(m.fetch("width"), sizes, pointers, body) })
}

// tilesOf is tiles for the bytes that a register counts, which it uses up.
func (m *machine) tilesOf(left scalar, sizes []int, pointers []scalar, body func(tile []part)) {
	for _, size := range sizes {
		var tile []part
		for at := 0; at < size; at += m.lanes {
			tile = append(tile, part{4 * at, min(m.lanes, size-at)})
		}
		m.consume(left, 4*size, func() {
			body(tile)
			for _, p := range pointers {
				m.add(p, constant(4*size))
			}
		})
	}
}

// parts is like tiles, but takes one vector at a time.
func (m *machine) parts(pointers []scalar, body func(p part)) {
	m.tiles([]int{32, 8}, pointers, func(tile []part) {
		for _, p := range tile {
			m.scope(func() { body(p) })
		}
	})
}

// read returns a new vector that holds the part at base.
func (m *machine) read(base scalar, p part) vector {
	v := p.in(m.vector())
	m.load(v, base, p.offset)
	return v
}

// readTile returns new vectors that hold the tile at base.
func (m *machine) readTile(base scalar, tile []part) []vector {
	var vs []vector
	for _, p := range tile {
		vs = append(vs, m.read(base, p))
	}
	return vs
}

// update sets v to op(v, w).
func (m *machine) update(op operation, v, w vector) { m.apply(op, v, v, w.as(v)) }

// across sets each lane of v to op over all its lanes.
func (m *machine) across(op operation, v vector) {
	m.scope(func() { m.reduce(op, v, m.vector()) })
}
