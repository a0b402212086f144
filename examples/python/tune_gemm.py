"""Sweep the tile sizes of a GEMM on the matrix cores, check each against NumPy, and rank them."""

from __future__ import annotations

import itertools

import hsaco
import numpy as np

ORDER = 128
FACTOR, SUM = f"memref<{ORDER}x{ORDER}xf16>", f"memref<{ORDER}x{ORDER}xf32>"


def gemm(rows: int, columns: int, depth: int, lanes: int) -> str:
    """Each block is one wave, which makes `rows` by `columns` results, `depth` terms at a time."""
    left = f'!gpu.mma_matrix<{rows}x{depth}xf16, "AOp">'
    right = f'!gpu.mma_matrix<{depth}x{columns}xf16, "BOp">'
    tile = f'!gpu.mma_matrix<{rows}x{columns}xf32, "COp">'
    lead = f"{{leadDimension = {ORDER} : index}}"
    return f"""gpu.module @kernels {{
      gpu.func @gemm(%a: {FACTOR}, %b: {FACTOR}, %c: {SUM}) kernel
          attributes {{known_block_size = array<i32: {lanes}, 1, 1>}} {{
        %x = gpu.block_id x
        %y = gpu.block_id y
        %row = affine.apply affine_map<(y) -> (y * {rows})>(%y)
        %column = affine.apply affine_map<(x) -> (x * {columns})>(%x)
        %zero = arith.constant 0.0 : f32
        %zeros = gpu.subgroup_mma_constant_matrix %zero : {tile}
        %sum = affine.for %k = 0 to {ORDER} step {depth} iter_args(%old = %zeros) -> {tile} {{
          %l = gpu.subgroup_mma_load_matrix %a[%row, %k] {lead} : {FACTOR} -> {left}
          %r = gpu.subgroup_mma_load_matrix %b[%k, %column] {lead} : {FACTOR} -> {right}
          %new = gpu.subgroup_mma_compute %l, %r, %old : {left}, {right} -> {tile}
          affine.yield %new : {tile}
        }}
        gpu.subgroup_mma_store_matrix %sum, %c[%row, %column] {lead} : {tile}, {SUM}
        gpu.return
      }}
    }}"""


def cost(kernel: hsaco.Kernel, arrays: list[hsaco.DeviceArray], grid: tuple[int, int]) -> float:
    if kernel.device.is_emulator:
        profile = kernel.launch(*arrays, grid=grid, profile=True).profile
        assert profile
        return float(profile["instructions"])
    stream, repeats = kernel.device.stream(), 20
    start = stream.record()
    for _ in range(repeats):
        kernel.launch(*arrays, grid=grid, stream=stream)
    return 1000 * stream.record().milliseconds_since(start) / repeats


def main() -> None:
    a, b = np.random.default_rng(0).integers(-3, 4, (2, ORDER, ORDER)).astype(np.float16)
    expected = a.astype(np.float32) @ b.astype(np.float32)
    tilings = list(itertools.product((16, 32, 64), (16, 32, 64), (16, 32)))
    ranking = []
    with hsaco.Device() as device:
        sources = [gemm(*tiling, device.wave_size) for tiling in tilings]
        for tiling, binary in zip(tilings, hsaco.compile_many(sources, chip=device.target)):
            if isinstance(binary, hsaco.CompileError):
                print(f"{tiling} does not compile: {binary}")
                continue
            kernel, grid = device.load(binary)["gemm"], (ORDER // tiling[1], ORDER // tiling[0])
            arrays = [device.to_device(a), device.to_device(b), device.zeros(expected.shape)]
            kernel.launch(*arrays, grid=grid)
            np.testing.assert_array_equal(arrays[2].numpy(), expected)
            ranking.append((cost(kernel, arrays, grid), tiling, binary.kernels["gemm"]))
        unit = (
            "instructions, as the emulator has no times" if device.is_emulator else "microseconds"
        )
        print(f"{len(ranking)} tilings equal NumPy on {device.chip}. Ranked by {unit}:")
    for figure, tiling, info in sorted(ranking, key=lambda entry: entry[0]):
        print(f"{figure:10.1f}  {tiling}  {info.vgprs} VGPRs, {info.occupancy} waves on a SIMD")


if __name__ == "__main__":
    main()
