package main

// R25 and V31 are kept back for spelling one instruction as several.
var neon = level{
	name: "NEON", lanes: 4, vectors: 31,
	scalars: "R0 R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13 R14 R15",
	spell:   func(l *listing) instructions { return arm{l} },
}

type arm struct{ *listing }

// An encoding is an instruction on four lanes, before its registers are
// filled in. Go's assembler lacks most of these.
type encoding struct {
	name string
	bits int
}

var armOperations = map[operation]encoding{
	add: {"FADD", 0x4e20d400}, sub: {"FSUB", 0x4ea0d400}, mul: {"FMUL", 0x6e20dc00}, div: {"FDIV", 0x6e20fc00},
	maximum: {"FMAX", 0x4e20f400}, minimum: {"FMIN", 0x4ea0f400}, equal: {"FCMEQ", 0x4e20e400},
	and: {"AND", 0x4e201c00}, or: {"ORR", 0x4ea01c00}, xor: {"EOR", 0x6e201c00}, addInt: {"ADD", 0x4ea08400}, addShorts: {"ADD.H8", 0x4e608400},
	mulAdd: {"FMLA", 0x4e20cc00},
}

var armPairwise = map[operation]encoding{add: {"FADDP", 0x6e20d400}, maximum: {"FMAXP", 0x6e20f400}}

func (a arm) word(e encoding, dst, x, y vector) {
	a.emit("WORD $%#x // %s V%d, V%d, V%d", e.bits|y.number<<16|x.number<<5|dst.number,
		e.name, dst.number, x.number, y.number)
}

// operand brings an argument into a register.
func (a arm) operand(s scalar) scalar {
	if !s.isArgument() {
		return s
	}
	a.move("R25", s)
	return "R25"
}

func (a arm) move(dst, src scalar)     { a.emit("MOVD %s, %s", src, dst) }
func (a arm) add(dst, src scalar)      { a.emit("ADD %s, %s", a.operand(src), dst) }
func (a arm) multiply(dst, src scalar) { a.emit("MUL %s, %s", a.operand(src), dst) }
func (a arm) store64(base, src scalar) { a.emit("MOVD %s, (%s)", src, base) }
func (a arm) ret()                     { a.emit("RET") }

func (a arm) subtract(dst, src scalar) { a.emit("SUB %s, %s", a.operand(src), dst) }
func (a arm) halve(r scalar)           { a.emit("LSR $1, %s", r) }
func (a arm) index(r, base scalar)     { a.emit("ADD %s<<2, %s, %[1]s", r, a.operand(base)) }
func (a arm) jump(label string)        { a.emit("B %s", label) }

func (a arm) jumpIfEven(r scalar, label string) { a.emit("TBZ $0, %s, %s", r, label) }

func (a arm) jumpUnlessLess(x, y scalar, label string) { a.emit("CMP %s, %s\n\tBHS %s", y, x, label) }

func (a arm) addLane(op operation, to, from scalar, v, w vector) {
	a.emit("FMOVS (%s), F%d\n\tFMOVS (%s), F%d", to, v.number, from, w.number)
	a.apply(op, v, v, w)
	a.emit("FMOVS F%d, (%s)", v.number, to)
}

func (a arm) toFloat(dst, src vector) { a.word(encoding{"SCVTF", 0x4e21d800}, dst, src, vector{}) }

func (a arm) load64(dst, base scalar, offset int) { a.emit("MOVD %d(%s), %s", offset, base, dst) }

func (a arm) prefetch(base scalar, offset int) { a.emit("PRFM %d(%s), PLDL1KEEP", offset, base) }
func (a arm) invert(r scalar)                  { a.emit("MVN %s, %[1]s", r) }

func (a arm) takeLowestBit(index, bits, spare scalar) {
	a.emit("RBIT %[2]s, %[1]s\n\tCLZ %[1]s, %[1]s\n\tSUB $1, %[2]s, %[3]s\n\tAND %[3]s, %[2]s", index, bits, spare)
}

func (a arm) jumpIfZero(r scalar, label string)     { a.emit("CBZ %s, %s", r, label) }
func (a arm) jumpUnlessZero(r scalar, label string) { a.emit("CBNZ %s, %s", r, label) }

func (a arm) pushSigns(bits, spare scalar, src vector) {
	a.emit("VUSHR $31, V%d.S4, V31.S4\n\tVMOV V31.D[0], R25\n\tVMOV V31.D[1], %s", src.number, spare)
	a.emit("ORR %s<<2, R25, R25\n\tORR R25>>31, R25, R25\n\tAND $15, R25", spare)
	a.emit("ORR %s<<4, R25, %[1]s", bits)
}

func (a arm) loadUint32(dst, base scalar, offset int) {
	a.emit("MOVWU %d(%s), %s", offset, base, dst)
}

func (a arm) jumpIfBelow(r scalar, limit int, label string) {
	a.emit("CMP $%d, %s\n\tBLT %s", limit, r, label)
}

func (a arm) jumpIfAtLeast(r scalar, limit int, label string) {
	a.emit("CMP $%d, %s\n\tBGE %s", limit, r, label)
}

func (a arm) load(dst vector, base scalar, offset int) {
	a.emit("FMOVQ %d(%s), F%d", offset, base, dst.number)
}

func (a arm) store(base scalar, offset int, src vector) {
	a.emit("FMOVQ F%d, %d(%s)", src.number, offset, base)
}

func (a arm) broadcast(dst vector, base scalar, offset int) {
	if offset != 0 {
		a.emit("ADD $%d, %s, R25", offset, base)
		base = "R25"
	}
	a.emit("VLD1R (%s), [V%d.S4]", base, dst.number)
}

func (a arm) storeLane(base scalar, src vector)    { a.emit("FMOVS F%d, (%s)", src.number, base) }
func (a arm) laneBits(dst scalar, src vector)      { a.emit("VMOV V%d.S[0], %s", src.number, dst) }
func (a arm) apply(op operation, dst, x, y vector) { a.word(armOperations[op], dst, x, y) }

func (a arm) horner(p, x, c vector) {
	a.emit("VMOV V%d.B16, V31.B16", c.number)
	a.apply(mulAdd, vector{number: 31}, p, x)
	a.emit("VMOV V31.B16, V%d.B16", p.number)
}

func (a arm) shiftLeft(dst, src vector, bits int) {
	a.emit("VSHL $%d, V%d.S4, V%d.S4", bits, src.number, dst.number)
}

func (a arm) reduce(op operation, v, _ vector) {
	a.word(armPairwise[op], v, v, v)
	a.word(armPairwise[op], v, v, v)
}
