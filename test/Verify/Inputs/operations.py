"""Prints cases for cases.py, in which the interpreter and the compiled code must agree.

These are the operations that test/Coverage and test/Conformance, which also run with --verify,
do not have. Each case stores some values for each thread, and none may be left out.
"""

import re

WORDS = "memref<?xi32>"
ROWS = "memref<8x8xi32>"
I4, I8 = "vector<4xi32>", "vector<2x4xi32>"

# Each has %x, a hash of the thread's id; %v, four such; %f, a small float; %t; and %in.
ANY_CHIP = [
    f"%r = vector.step : vector<4xindex>\n%s = arith.index_cast %r : vector<4xindex> to {I4}",
    f"%a, %b = vector.deinterleave %v : {I4} -> vector<2xi32>\n"
    "%r = arith.subi %a, %b : vector<2xi32>",
    f"%e:4 = vector.to_elements %v : {I4}\n%r = arith.subi %e#3, %e#1 : i32",
    f"%z = vector.broadcast %x : i32 to {I8}\n"
    f"%p = vector.extract_strided_slice %v {{offsets = [1], sizes = [2], strides = [1]}} : {I4} "
    "to vector<2xi32>\n"
    "%q = vector.insert_strided_slice %p, %z {offsets = [1, 2], strides = [1]} : vector<2xi32> "
    f"into {I8}\n%r = vector.shape_cast %q : {I8} to vector<8xi32>",
    f"%i = arith.remui %t, %c4 : index\n%r = vector.insert %x, %v[%i] : i32 into {I4}",
    f"%m = vector.constant_mask [3] : vector<4xi1>\n%z = arith.xori %v, %v : {I4}\n"
    f"%r = arith.select %m, %v, %z : vector<4xi1>, {I4}",
    f"%m = arith.trunci %v : {I4} to vector<4xi1>\n"
    f"%r = vector.expandload %in[%c4], %m, %v : {WORDS}, vector<4xi1>, {I4} into {I4}",
    f"%a = vector.broadcast %x : i32 to vector<4x4xi32>\n"
    f"%p = vector.outerproduct %v, %v, %a {{kind = #vector.kind<maxsi>}} : {I4}, {I4}\n"
    "%r = vector.shape_cast %p : vector<4x4xi32> to vector<16xi32>",
    f"%z = vector.broadcast %x : i32 to vector<i32>\n"
    f"%s, %last = vector.scan <xor>, %v, %z {{inclusive = false, reduction_dim = 0}} : {I4}, "
    f"vector<i32>\n%r = arith.addi %s, %v : {I4}",
    f"%m = memref.reinterpret_cast %in to offset: [0], sizes: [8, 8], strides: [8, 1] : {WORDS} "
    f"to {ROWS}\n%i = arith.divui %t, %c4 : index\n"
    "%q = vector.transfer_read %m[%i, %c4], %x {permutation_map = affine_map<(a, b) -> (b, 0, a)>,"
    f" in_bounds = [false, true, false]}} : {ROWS}, vector<6x2x3xi32>\n"
    "%r = vector.shape_cast %q : vector<6x2x3xi32> to vector<36xi32>",
    "%i = arith.index_cast %x : i32 to index\n"
    "%a = affine.apply affine_map<(i) -> (i ceildiv 7 + (i mod 5) * 3 - i floordiv 9)>(%i)\n"
    "%b = affine.max affine_map<(a, t) -> (a, t * 1000, -5)>(%a, %t)\n"
    "%r = arith.index_cast %b : index to i32",
    "%p = affine.parallel (%i) = (0) to (5) reduce (\"addi\") -> i32 {\n"
    f"%w = affine.load %in[%i * 3 + 1] : {WORDS}\n%y = arith.xori %w, %x : i32\n"
    "affine.yield %y : i32\n}\n%r = arith.addi %p, %x : i32",
    "%one = arith.constant 1 : i32\n"
    "%a, %b = scf.for %i = %c0 to %t step %c4 iter_args(%p = %x, %q = %one) -> (i32, i32) {\n"
    "scf.yield %q, %p : i32, i32\n}\n%r = arith.subi %a, %b : i32",
    "%low, %high = arith.mulsi_extended %x, %x : i32\n%sum, %carry = arith.addui_extended %low, "
    "%x : i32, i1\n%r = arith.select %carry, %high, %sum : i32",
    "%r, %valid = gpu.rotate %x, 3, 32 : i32\n%s = arith.addi %r, %x : i32",
    "%lane = arith.constant 5 : i32\n%r = gpu.subgroup_broadcast %x, specific_lane %lane : i32",
    "%r = gpu.subgroup_reduce maxui %x cluster(size = 4, stride = 2) : (i32) -> i32",
    "%r = amdgpu.swizzle_bitmode %x 27 4 9 : i32",
    *(
        f"%old = arith.constant 7 : i32\n%r = amdgpu.dpp %old %x {how} : i32"
        for how in (
            "quad_perm([2 : i32, 0 : i32, 0 : i32, 1 : i32]) {bank_mask = 11 : i32}",
            "row_shl(3 : i32) {row_mask = 13 : i32}",
            "row_shr(2 : i32) {bound_ctrl = true}",
            "row_ror(5 : i32)",
            "row_mirror",
            "row_half_mirror",
        )
    ),
    f"%i = arith.index_cast %t : index to i32\n%j = arith.addi %i, %i : i32\n"
    f"%r = amdgpu.raw_buffer_load {{indexOffset = 2 : i32}} %in[%j] : {WORDS}, i32 "
    "-> vector<2xi32>",
    "%r = func.call @__ocml_cbrt_f32(%f) : (f32) -> f32",
    "%h = arith.truncf %f : f32 to f16\n%g = math.fma %h, %h, %h : f16\n"
    "%r = arith.extf %g : f16 to f32",
    "%n = arith.constant -3 : i32\n%p = math.fpowi %f, %n : f32, i32\n%r = math.absf %p : f32",
    "%e = math.exp %f : f32\n%l = math.log1p %e : f32\n%r = arith.divf %f, %l : f32",
]
CDNA3 = [
    *(
        f"%old = arith.constant 7 : i32\n%r = amdgpu.dpp %old %x {how} : i32"
        for how in (
            *("wave_shl", "wave_shr", "wave_rol", "wave_ror"),
            "row_bcast_15 {row_mask = 10 : i32}",
            "row_bcast_31 {row_mask = 12 : i32}",
        )
    ),
    "%p = amdgpu.packed_trunc_2xfp8 %f, %f into undef[word 1] : f32 to vector<4xf8E4M3FNUZ>\n"
    "%r = amdgpu.ext_packed_fp8 %p[3] : vector<4xf8E4M3FNUZ> to f32",
    "%c = vector.broadcast %f : f32 to vector<16xf32>\n%g = arith.sitofp %x : i32 to f32\n"
    "%r = amdgpu.mfma 16x16x1 %f * %g + %c {blocks = 4 : i32, cbsz = 1 : i32, abid = 1 : i32} "
    "blgp = rotate_16_right : f32, f32, vector<16xf32>",
]
CDNA4 = [
    "%r = amdgpu.permlane_swap %x 16 : i32",
    "%r = amdgpu.permlane_swap %x 32 : i32",
]


def kernel_part(number, text):
    """Returns its lines, which store its last value, and how many values those are."""
    name, last = re.match(r"(%\w+) = (.*)", text.splitlines()[-1]).groups()
    kind = re.findall(r"vector<\w+>|\b[if]32\b", last)[-1]
    count = int(kind[7:].split("x")[0]) if "<" in kind else 1
    floats = "%floats" if "f32" in kind else "%words"
    store = "vector.store" if "<" in kind else "memref.store"
    types = f"memref<?x64x64x{'f32' if 'f32' in kind else 'i32'}>" + f", {kind}" * ("<" in kind)
    return count, (
        f"scf.execute_region {{\n{text}\n%case = arith.constant {number} : index\n"
        f"{store} {name}, {floats}[%case, %t, %c0] : {types}\nscf.yield\n}}"
    )


def case(chip, texts):
    counts, parts = zip(*(kernel_part(*pair) for pair in enumerate(texts)))
    numbers = ",".join(str(i * i - 99) for i in range(64))
    shape = f"{len(texts)}x64x64"
    flags = f"--chip={chip} --block=64 --arg=64xi32={numbers} --arg={shape}xi32 --arg={shape}xf32"
    lines = "\n".join(parts)
    return f"""// CASE {flags}
// SUMMARY: 1 launch: {64 * sum(counts)} values compared(, \\d+ of them within a bound)?
gpu.module @kernels {{
func.func private @__ocml_cbrt_f32(f32) -> f32
gpu.func @k(%in: {WORDS}, %words: memref<?x64x64xi32>, %floats: memref<?x64x64xf32>) kernel {{
%c0 = arith.constant 0 : index
%c4 = arith.constant 4 : index
%t = gpu.thread_id x
%seed = memref.load %in[%t] : {WORDS}
%seeds = vector.broadcast %seed : i32 to {I4}
%factors = arith.constant dense<[-1640531535, 668265263, 374761393, -1028477378]> : {I4}
%v = arith.muli %seeds, %factors : {I4}
%x = vector.extract %v[0] : i32 from {I4}
%whole = arith.sitofp %x : i32 to f32
%scale = arith.constant 3.0e-9 : f32
%f = arith.mulf %whole, %scale : f32
{lines}
gpu.return
}}
}}"""


print(case("gfx942", ANY_CHIP + CDNA3))
print(case("gfx1100", ANY_CHIP))
print(case("gfx950", CDNA4))
