# REQUIRES: pytest
# UNSUPPORTED: sanitizers
# RUN: %{pytest} %s
"""gpu.subgroup_mma_* against NumPy."""

import hsaco
import numpy as np
import pytest

DTYPES = {"f16": "f2", "f32": "f4", "f64": "f8", "si8": "i1", "ui8": "u1", "i32": "i4"}
WMMA_SHAPES = [(16, 16, 16), (32, 8, 16), (8, 32, 16)]
EVERYWHERE = [
    *((shape, ("f16", "f16", sum)) for shape in WMMA_SHAPES for sum in ("f16", "f32")),
    *((shape, (byte, byte, "i32")) for shape in WMMA_SHAPES for byte in ("si8", "ui8")),
    ((16, 16, 16), ("ui8", "si8", "i32")),
    ((32, 48, 64), ("f16", "f16", "f32")),
    ((5, 19, 7), ("f16", "f16", "f32")),
]
F32 = [((16, 16, 8), ("f32",) * 3), ((16, 16, 16), ("f32",) * 3)]
F64 = [((8, 8, 4), ("f64",) * 3), ((16, 16, 16), ("f64",) * 3)]
TARGETS = {
    ("gfx908", 64): EVERYWHERE + F32,
    **{(chip, 64): EVERYWHERE + F32 + F64 for chip in ("gfx90a", "gfx942", "gfx950")},
    **{(chip, lanes): EVERYWHERE for chip in ("gfx1100", "gfx1201") for lanes in (32, 64)},
}


def matrix(rows, columns, type, role):
    return f'!gpu.mma_matrix<{rows}x{columns}x{type}, "{role}Op">'


def memref(type):
    return f"memref<?x?x{type.lstrip('su')}>"


def layout(lead, is_transposed=False):
    return f"{{leadDimension = {lead} : index{', transpose' * is_transposed}}}"


def kernel(name, parameters, body, lanes):
    return f"""gpu.func @{name}({parameters}) kernel
        attributes {{known_block_size = array<i32: {lanes}, 1, 1>}} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      gpu.return
    }}"""


def product(name, shape, types, transposed, lanes):
    """Each matrix starts at [1, 1] of an array of 70 by 70."""
    (m, n, k), lines = shape, []
    a, b, c = matrices = [matrix(*it) for it in zip((m, k, m), (k, n, n), types, "ABC")]
    for value, type, full, flag in zip("abc", types, matrices, transposed):
        lines.append(
            f"%{value}m = gpu.subgroup_mma_load_matrix %{value}[%c1, %c1] {layout(70, flag)}"
            f" : {memref(type)} -> {full}"
        )
    lines.append(f"%d = gpu.subgroup_mma_compute %am, %bm, %cm : {a}, {b} -> {c}")
    lines.append(
        f"gpu.subgroup_mma_store_matrix %d, %c[%c1, %c1] {layout(70, transposed[2])}"
        f" : {c}, {memref(types[2])}"
    )
    parameters = ", ".join(f"%{value}: {memref(type)}" for value, type in zip("abc", types))
    return kernel(name, parameters, "\n".join(lines), lanes)


def load(device, kernels, **options):
    return device.load(device.compile(f"gpu.module @m {{{' '.join(kernels)}}}", **options))


@pytest.mark.parametrize("chip, lanes", TARGETS)
def test_each_shape_and_type(chip, lanes):
    random = np.random.default_rng(1)
    cases = [
        (f"k{number}", shape, types, [bool(number >> bit & 1) for bit in range(3)])
        for number, (shape, types) in enumerate(TARGETS[chip, lanes])
    ]
    with hsaco.Device("emulator", chip=chip, check=True) as device:
        module = load(device, [product(*case, lanes) for case in cases], wave_size=lanes)
        for name, (m, n, k), types, transposed in cases:
            # Floats are small, so that every sum is exact.
            limit = 128 if types[2] == "i32" else 8
            arrays = [random.integers(-limit, limit, (70, 70)).astype(DTYPES[t]) for t in types]
            expected = arrays[2].copy()
            a, b, c = (
                (array.T if flag else array)[1:, 1:][:rows, :columns]
                for array, flag, rows, columns in zip(
                    [*arrays[:2], expected], transposed, (m, k, m), (k, n, n)
                )
            )
            c[...] = c + a.astype(np.int64) @ b.astype(np.int64)
            module[name].launch(*arrays, verify=name == "k1")
            assert (arrays[2] == expected).all(), ((m, n, k), types, transposed)


def elementwise(name, type, result, count, lanes):
    source, target = matrix(16, 8, type, "C"), matrix(16, 8, result, "C")
    body = f"""%x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {layout(8)} : {memref(type)}
          -> {source}
      %three = arith.constant 3{'.0' * type.startswith('f')} : {type}
      %y = gpu.subgroup_mma_constant_matrix %three : {source}
      %z = gpu.subgroup_mma_elementwise {name} {', '.join(['%x', '%y'][:count])}
        : ({', '.join([source] * count)}) -> {target}
      gpu.subgroup_mma_store_matrix %z, %b[%c0, %c0] {layout(8)} : {target}, {memref(result)}"""
    return kernel(name, f"%a: {memref(type)}, %b: {memref(result)}", body, lanes)


OPERATIONS = {
    "addf": ("f16", "f16", 2, lambda x: x + 3),
    "subf": ("f32", "f32", 2, lambda x: x - 3),
    "mulf": ("f32", "f32", 2, lambda x: x * 3),
    "divf": ("f32", "f32", 2, lambda x: x / np.float32(3)),
    "maxf": ("f32", "f32", 2, lambda x: np.maximum(x, 3)),
    "minf": ("f16", "f16", 2, lambda x: np.minimum(x, 3)),
    "negatef": ("f32", "f32", 1, lambda x: -x),
    "extf": ("f16", "f32", 1, lambda x: x),
    "addi": ("i32", "i32", 2, lambda x: x + 3),
    "subi": ("i32", "i32", 2, lambda x: x - 3),
    "muli": ("i32", "i32", 2, lambda x: x * 3),
    "divs": ("i32", "i32", 2, lambda x: np.trunc(x / 3)),
    "divu": ("i32", "i32", 2, lambda x: x.view(np.uint32) // 3),
    "negates": ("i32", "i32", 1, lambda x: -x),
}


@pytest.mark.parametrize("chip", ["gfx942", "gfx1100"])
def test_elementwise(chip):
    with hsaco.Device("emulator", chip=chip) as device:
        kernels = [elementwise(name, *it[:3], device.wave_size) for name, it in OPERATIONS.items()]
        module = load(device, kernels)
        for name, (type, result, _, function) in OPERATIONS.items():
            x = np.arange(-64, 64).astype(DTYPES[type]).reshape(16, 8)
            module[name].launch(x, y := np.zeros(x.shape, DTYPES[result]))
            assert (y == function(x)).all(), name


@pytest.mark.parametrize("chip", ["gfx942", "gfx1201"])
def test_a_loop_over_each_lanes_elements(chip):
    tile = matrix(16, 16, "f32", "C")
    body = f"""%x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {layout(16)} : memref<?x?xf32>
          -> {tile}
      %all = arith.constant 256 : index
      %lanes = gpu.subgroup_size : index
      %count = arith.divui %all, %lanes : index
      %y = scf.for %i = %c0 to %count step %c1 iter_args(%m = %x) -> {tile} {{
        %e = gpu.subgroup_mma_extract_thread_local %m[%i] : {tile} -> f32
        %square = arith.mulf %e, %e : f32
        %next = gpu.subgroup_mma_insert_thread_local %square, %m[%i] : f32, {tile} -> {tile}
        scf.yield %next : {tile}
      }}
      gpu.subgroup_mma_store_matrix %y, %a[%c0, %c0] {layout(16)} : {tile}, memref<?x?xf32>"""
    with hsaco.Device("emulator", chip=chip) as device:
        x = np.arange(256, dtype=np.float32).reshape(16, 16)
        load(device, [kernel("k", "%a: memref<?x?xf32>", body, device.wave_size)])["k"].launch(x)
        assert (x.ravel() == np.arange(256) ** 2).all()


@pytest.mark.parametrize(
    "chip, types, lanes, message",
    [
        ("gfx1030", ("f16", "f16", "f32"), 32, ":5:.*needs the matrix cores"),
        ("gfx1100", ("f32",) * 3, 32, ":8:.*multiplies f32 by f32"),
        ("gfx908", ("f64",) * 3, 64, ":8:.*multiplies f64"),
        ("gfx942", ("f16", "f16", "f32"), 32, ":5:.*whole waves, of 64 threads"),
    ],
)
def test_refusals(chip, types, lanes, message):
    source = product("k", (16, 16, 16), types, [False] * 3, lanes)
    with pytest.raises(hsaco.CompileError, match=message):
        hsaco.compile(f"gpu.module @m {{{source}}}", chip=chip)


def test_half_a_wave_is_stopped_at_the_launch():
    source = product("k", (16, 16, 16), ("f32",) * 3, [False] * 3, 1)
    with hsaco.Device("emulator", chip="gfx942") as device:
        k = load(device, [source.replace("known_block_size", "note")])["k"]
        arrays = [np.ones((70, 70), np.float32) for _ in "abc"]
        k.launch(*arrays, block=128)
        assert arrays[2][1, 1] == 17
        with pytest.raises(hsaco.KernelError):
            k.launch(*arrays, block=32)
