package main

import "fmt"

const x86Scalars = "AX BX CX DX SI DI R8 R9 R10 R11 R12 R13 R15"

func spellX86(l *listing) instructions { return x86{l} }

var (
	avx2   = level{name: "AVX2", lanes: 8, vectors: 16, scalars: x86Scalars, spell: spellX86}
	avx512 = level{name: "AVX512", lanes: 16, vectors: 16, scalars: x86Scalars, spell: spellX86}
)

type x86 struct{ *listing }

var x86Operations = map[operation]string{
	add: "VADDPS", sub: "VSUBPS", mul: "VMULPS", div: "VDIVPS", maximum: "VMAXPS", minimum: "VMINPS",
	equal: "VCMPPS $0,", and: "VANDPS", or: "VORPS", xor: "VXORPS", addInt: "VPADDD", addShorts: "VPADDW", mulAdd: "VFMADD231PS",
}

func (x86) name(v vector) string {
	return fmt.Sprint(map[int]string{8: "Y", 16: "Z"}[v.lanes], v.number)
}

func (x x86) move(dst, src scalar)     { x.emit("MOVQ %s, %s", src, dst) }
func (x x86) add(dst, src scalar)      { x.emit("ADDQ %s, %s", src, dst) }
func (x x86) multiply(dst, src scalar) { x.emit("IMULQ %s, %s", src, dst) }
func (x x86) store64(base, src scalar) { x.emit("MOVQ %s, (%s)", src, base) }
func (x x86) ret()                     { x.emit("VZEROUPPER\n\tRET") }

func (x x86) subtract(dst, src scalar) { x.emit("SUBQ %s, %s", src, dst) }
func (x x86) halve(r scalar)           { x.emit("SHRQ $1, %s", r) }
func (x x86) index(r, base scalar)     { x.emit("SHLQ $2, %s\n\tADDQ %s, %[1]s", r, base) }
func (x x86) jump(label string)        { x.emit("JMP %s", label) }

func (x x86) jumpIfEven(r scalar, label string) { x.emit("TESTQ $1, %s\n\tJEQ %s", r, label) }

func (x x86) jumpUnlessLess(a, b scalar, label string) { x.emit("CMPQ %s, %s\n\tJCC %s", a, b, label) }

func (x x86) addLane(op operation, to, from scalar, v, w vector) {
	x.emit("VMOVSS (%[1]s), X%[3]d\n\tVMOVSS (%[2]s), X%[4]d\n\t%[5]s X%[4]d, X%[3]d, X%[3]d\n\tVMOVSS X%[3]d, (%[1]s)", to, from, v.number, w.number, x86Operations[op])
}

func (x x86) toFloat(dst, src vector) { x.emit("VCVTDQ2PS %s, %s", x.name(src), x.name(dst)) }

func (x x86) load64(dst, base scalar, offset int) { x.emit("MOVQ %d(%s), %s", offset, base, dst) }

func (x x86) prefetch(base scalar, offset int) { x.emit("PREFETCHT0 %d(%s)", offset, base) }
func (x x86) invert(r scalar)                  { x.emit("NOTQ %s", r) }

func (x x86) takeLowestBit(index, bits, spare scalar) {
	x.emit("TZCNTQ %[2]s, %[1]s\n\tLEAQ -1(%[2]s), %[3]s\n\tANDQ %[3]s, %[2]s", index, bits, spare)
}

func (x x86) jumpIfZero(r scalar, label string)     { x.emit("TESTQ %s, %[1]s\n\tJEQ %s", r, label) }
func (x x86) jumpUnlessZero(r scalar, label string) { x.emit("TESTQ %s, %[1]s\n\tJNE %s", r, label) }

func (x x86) pushSigns(bits, spare scalar, src vector) {
	x.emit("VMOVMSKPS %[1]s, %[2]s\n\tSHLQ $8, %[3]s\n\tORQ %[2]s, %[3]s", x.name(src), spare, bits)
}

func (x x86) loadUint32(dst, base scalar, offset int) {
	x.emit("MOVL %d(%s), %s", offset, base, dst)
}

func (x x86) jumpIfBelow(r scalar, limit int, label string) {
	x.emit("CMPQ %s, $%d\n\tJLT %s", r, limit, label)
}

func (x x86) jumpIfAtLeast(r scalar, limit int, label string) {
	x.emit("CMPQ %s, $%d\n\tJGE %s", r, limit, label)
}

func (x x86) load(dst vector, base scalar, offset int) {
	x.emit("VMOVUPS %d(%s), %s", offset, base, x.name(dst))
}

func (x x86) store(base scalar, offset int, src vector) {
	x.emit("VMOVUPS %s, %d(%s)", x.name(src), offset, base)
}

func (x x86) broadcast(dst vector, base scalar, offset int) {
	x.emit("VBROADCASTSS %d(%s), %s", offset, base, x.name(dst))
}

func (x x86) storeLane(base scalar, src vector) { x.emit("VMOVSS X%d, (%s)", src.number, base) }
func (x x86) laneBits(dst scalar, src vector)   { x.emit("VMOVD X%d, %s", src.number, dst) }

func (x x86) apply(op operation, dst, a, b vector) {
	x.emit("%s %s, %s, %s", x86Operations[op], x.name(b), x.name(a), x.name(dst))
}

func (x x86) horner(p, r, c vector) {
	x.emit("VFMADD213PS %s, %s, %s", x.name(c), x.name(r), x.name(p))
}

func (x x86) shiftLeft(dst, src vector, bits int) {
	x.emit("VPSLLD $%d, %s, %s", bits, x.name(src), x.name(dst))
}

func (x x86) reduce(op operation, v, spare vector) {
	for _, swap := range []string{"VPERM2F128 $1, %[1]s, %[1]s, %s", "VPERMILPS $0x4e, %s, %s", "VPERMILPS $0xb1, %s, %s"} {
		x.emit(swap, x.name(v), x.name(spare))
		x.apply(op, v, v, spare)
	}
}
