# REQUIRES: pytest
# UNSUPPORTED: sanitizers
# RUN: %{pytest} %s
"""Vector operations that are too long to unroll, against NumPy."""

import hsaco
import numpy as np
import pytest

DTYPES = {"i8": "i1", "f16": "f2", "i32": "i4", "f32": "f4", "i64": "i8"}
TARGETS = [("gfx942", 2), ("gfx1100", 2), ("gfx90a", 0), ("gfx1201", 3)]
THREADS = 3


def run(target, parameters, body, *arrays):
    source = f"""gpu.module @m {{ gpu.func @k({parameters}) kernel {{
      %c0 = arith.constant 0 : index
      %t = gpu.thread_id x
      {body}
      gpu.return
    }} }}"""
    with hsaco.Device("emulator", chip=target[0], check=True) as device:
        binary = device.compile(source, opt_level=target[1])
        device.load(binary)["k"].launch(*arrays, block=THREADS)


@pytest.mark.parametrize(
    "target, length, type", zip(TARGETS, [130, 33, 50, 64], ["f32", "i8", "f16", "i64"])
)
@pytest.mark.parametrize("is_indexed", [False, True])
def test_masked_accesses(target, length, type, is_indexed):
    random = np.random.default_rng(length)
    shape = THREADS, length
    source, kept, target_before = random.integers(-99, 99, (3, *shape)).astype(DTYPES[type])
    # One thread has every lane, one has none, and one has some.
    mask = np.array([np.ones(length), np.zeros(length), random.integers(0, 2, length)], bool)
    order = np.array([random.permutation(length) for _ in range(THREADS)], np.int32)
    if not is_indexed:
        order.sort()

    rows, vector = f"memref<{THREADS}x{length}x{{}}>".format, f"vector<{length}x{{}}>".format
    indices, of_indices = (" [%order]", f"{vector('i32')}, ") if is_indexed else ("", "")
    load, store = ("gather", "scatter") if is_indexed else ("maskedload", "maskedstore")
    types = f"{rows(type)}, {of_indices}{vector('i1')}, {vector(type)}"
    body = f"""%bytes = vector.load %masks[%t, %c0] : {rows('i8')}, {vector('i8')}
      %mask = arith.trunci %bytes : {vector('i8')} to {vector('i1')}
      %order = vector.load %orders[%t, %c0] : {rows('i32')}, {vector('i32')}
      %old = vector.load %kept[%t, %c0] : {rows(type)}, {vector(type)}
      %new = vector.{load} %from[%t, %c0]{indices}, %mask, %old : {types} into {vector(type)}
      vector.store %new, %kept[%t, %c0] : {rows(type)}, {vector(type)}
      vector.{store} %to[%t, %c0]{indices}, %mask, %old : {types}"""
    parameters = ", ".join(f"%{name}: {rows(type)}" for name in ("from", "kept", "to"))
    loaded, stored = kept.copy(), target_before.copy()
    run(
        target,
        f"{parameters}, %masks: {rows('i8')}, %orders: {rows('i32')}",
        body,
        *(source, loaded, stored, mask.astype(np.int8), order),
    )

    assert (loaded == np.where(mask, np.take_along_axis(source, order, 1), kept)).all()
    for row, lane in np.argwhere(mask):
        target_before[row, order[row, lane]] = kept[row, lane]
    assert (stored == target_before).all()


@pytest.mark.parametrize("target, type, kind", zip(TARGETS, ["f32", "i32"], ["add", "maxsi"]))
def test_contraction(target, type, kind):
    random = np.random.default_rng(1)
    shapes = {"a": (20, 23), "b": (19, 23), "c": (19, 20)}
    a, b, c = (random.integers(-9, 9, (THREADS, *shapes[it])).astype(DTYPES[type]) for it in "abc")
    products = b[:, :, None, :] * a[:, None, :, :]
    expected = c + products.sum(3) if kind == "add" else np.maximum(c, products.max(3))

    buffer = {name: f"memref<{THREADS}x{m}x{n}x{type}>" for name, (m, n) in shapes.items()}
    tile = {name: f"vector<{m}x{n}x{type}>" for name, (m, n) in shapes.items()}
    body = [f"%{it}v = vector.load %{it}[%t, %c0, %c0] : {buffer[it]}, {tile[it]}" for it in shapes]
    maps = ", ".join(f"affine_map<(i, j, k) -> ({used})>" for used in ("i, k", "j, k", "j, i"))
    body += [
        f"%d = vector.contract {{indexing_maps = [{maps}], kind = #vector.kind<{kind}>,",
        ' iterator_types = ["parallel", "parallel", "reduction"]}',
        f" %av, %bv, %cv : {tile['a']}, {tile['b']} into {tile['c']}",
        f"vector.store %d, %c[%t, %c0, %c0] : {buffer['c']}, {tile['c']}",
    ]
    parameters = ", ".join(f"%{it}: {buffer[it]}" for it in shapes)
    run(target, parameters, "\n".join(body), a, b, c)
    assert (c == expected).all()
