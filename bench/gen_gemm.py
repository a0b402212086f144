"""A program that multiplies two 1024-cubed f16 matrices on the matrix cores."""

from __future__ import annotations

import itertools

ORDER = 1024
# One wave computes 4 by 4 tiles of 16 by 16, and stages 32 values of k at a time.
TILES, DEPTH = range(4), 32
SOURCE = f"memref<{ORDER}x{ORDER}xf16>"
RESULT = f"memref<{ORDER}x{ORDER}xf32>"
STAGED = f"memref<64x{DEPTH + 4}xf16, #gpu.address_space<workgroup>>"


def kernel(is_mfma: bool) -> list[str]:
    """C = A * transposed B. The MFMA one has the tiling of `tiling_34` in the sweep."""
    lanes, width, sums = (64, 4, 4) if is_mfma else (32, 16, 8)
    factor, total = f"vector<{width}xf16>", f"vector<{sums}xf32>"
    cells = list(itertools.product(TILES, TILES))
    body = [f"%c{n} = arith.constant {n} : index" for n in (0, 4, 16, 32, 48, 64, ORDER)]
    body += [
        f"%zero = arith.constant dense<0.0> : {total}",
        "%lane = gpu.thread_id x",
        "%line = arith.remui %lane, %c16 : index",
        "%group = arith.divui %lane, %c16 : index",
        f"%at0 = arith.muli %group, %c{width} : index",
        "%at1 = arith.addi %at0, %c16 : index",
    ]
    for side, axis in zip("ab", "yx"):
        body.append(f"%{side}block = gpu.block_id {axis}")
        body.append(f"%{side}first = arith.muli %{side}block, %c64 : index")
        for t in TILES:
            body.append(f"%{side}local{t} = arith.addi %line, %c{16 * t} : index")
            body.append(f"%{side}row{t} = arith.addi %{side}first, %{side}local{t} : index")

    turn = [f"%k{i} = arith.addi %k, %at{i} : index" for i in range(2)]
    for s, t, i in itertools.product("ab", TILES, range(2 if is_mfma else 1)):
        turn += [
            f"%g{s}{t}_{i} = vector.load %{s}[%{s}row{t}, %k{i}] : {SOURCE}, {factor}",
            f"vector.store %g{s}{t}_{i}, %{s}tile[%{s}local{t}, %at{i}] : {STAGED}, {factor}",
        ]
    turn.append("gpu.barrier")
    for i in range(2):
        column = f"%at{i}" if is_mfma else f"%c{16 * i}"
        turn += [
            f"%{s}{t}_{i} = vector.load %{s}tile[%{s}local{t}, {column}] : {STAGED}, {factor}"
            for s, t in itertools.product("ab", TILES)
        ]
        turn += [
            f"%s{i + 1}_{r}_{c} = amdgpu.{'mfma' if is_mfma else 'wmma'} 16x16x16"
            f" %b{c}_{i} * %a{r}_{i} + %s{i}_{r}_{c} {'blgp = none' if is_mfma else ''}"
            f" : {factor}, {factor}, {total}"
            for r, c in cells
        ]
    types = ", ".join([total] * len(cells))
    starts = ", ".join(f"%s0_{r}_{c} = %zero" for r, c in cells)
    body += [
        f"%sum:16 = scf.for %k = %c0 to %c{ORDER} step %c{DEPTH}"
        f" iter_args({starts}) -> ({types}) {{",
        *turn,
        "gpu.barrier",
        f"scf.yield {', '.join(f'%s2_{r}_{c}' for r, c in cells)} : {types}",
        "}",
    ]
    # A lane's sums are adjacent after an MFMA, and every other one after a WMMA.
    column = "4 * g + e" if is_mfma else "g + 2 * e"
    for (i, (r, c)), e in itertools.product(enumerate(cells), [0] if is_mfma else range(sums)):
        place = f"affine_map<(b, g) -> (b + {16 * c} + {column.replace('e', str(e))})>"
        body.append(f"%x{i}_{e} = affine.apply {place}(%bfirst, %group)")
        if is_mfma:
            body.append(f"vector.store %sum#{i}, %c[%arow{r}, %x{i}_{e}] : {RESULT}, {total}")
        else:
            body.append(f"%v{i}_{e} = vector.extract %sum#{i}[{e}] : f32 from {total}")
            body.append(f"memref.store %v{i}_{e}, %c[%arow{r}, %x{i}_{e}] : {RESULT}")
    return [
        f"gpu.func @gemm(%a: {SOURCE}, %b: {SOURCE}, %c: {RESULT})"
        f" workgroup(%atile: {STAGED}, %btile: {STAGED})"
        f" kernel attributes {{known_block_size = array<i32: {lanes}, 1, 1>}} {{",
        *body,
        "gpu.return",
        "}",
    ]


def program(is_mfma: bool) -> str:
    """It prints the checksum of `peers gemm`."""
    newline = "\n"
    return f"""module attributes {{gpu.container_module}} {{
gpu.module @kernels {{
{newline.join(kernel(is_mfma))}
}}
func.func @main() {{
  %repeats = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %order = arith.constant {ORDER} : index
  %blocks = arith.constant {ORDER // 64} : index
  %lanes = arith.constant {64 if is_mfma else 32} : index
  %residues = arith.constant dense<[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<7xf16>
  %a = gpu.alloc host_shared () : {SOURCE}
  %c = gpu.alloc host_shared () : {RESULT}
  scf.for %i = %c0 to %order step %c1 {{
    scf.for %j = %c0 to %order step %c1 {{
      %residue = affine.apply affine_map<(i, j) -> ((i * {ORDER} + j) mod 7)>(%i, %j)
      %value = vector.extract %residues[%residue] : f16 from vector<7xf16>
      memref.store %value, %a[%i, %j] : {SOURCE}
    }}
  }}
  scf.for %r = %c0 to %repeats step %c1 {{
    gpu.launch_func @kernels::@gemm blocks in (%blocks, %blocks, %c1) threads in (%lanes, %c1, %c1)
        args(%a : {SOURCE}, %a : {SOURCE}, %c : {RESULT})
  }}
  %zero = arith.constant 0 : i32
  %sum = scf.for %i = %c0 to %order step %c1 iter_args(%outer = %zero) -> i32 {{
    %row = scf.for %j = %c0 to %order step %c1 iter_args(%inner = %outer) -> i32 {{
      %value = memref.load %c[%i, %j] : {RESULT}
      %whole = arith.fptosi %value : f32 to i32
      %next = arith.addi %inner, %whole : i32
      scf.yield %next : i32
    }}
    scf.yield %row : i32
  }}
  vector.print %sum : i32
  return
}}
}}
"""
