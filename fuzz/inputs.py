"""Input values that lean towards the edges of their types."""

from __future__ import annotations

import functools

import numpy as np

from .bits import FRACTION_BITS, Bits, Type, decode, encode, ones, width_of

EDGE_BYTES = np.array([0, 0, 0, 1, 0x7F, 0x80, 0x80, 0xFE, 0xFF, 0xFF, 0xFF], np.uint8)


@functools.cache
def edge_values(element: str) -> Bits:
    width = width_of(element)
    if element not in FRACTION_BITS:
        powers = [1 << n for n in (0, 1, 2, 7, 8, 15, 16, 23, 24, 31, 32, 63) if n < width]
        values = {sign * (p + d) for p in powers for d in (-1, 0, 1) for sign in (1, -1)}
        return np.array(sorted(value % (1 << width) for value in values) + [0] * 3, np.uint64)
    numbers = [0.0] * 4 + [0.5, 1.0, 1.0, 1.5, 2.0, 2.5, 3.0, 255.0, 65504.0, 65520.0, 2.0**-25]
    numbers += [2.0**31, 2.0**32, 2.0**63, 1e30, 1e-30, np.inf, np.inf, np.nan]
    unit, sign = 1 << FRACTION_BITS[element], 1 << width - 1
    limits = np.array([1, unit - 1, unit, sign - unit - 1], np.uint64)
    magnitudes = np.concatenate([encode(np.array(numbers), element) & ones(width - 1), limits])
    return np.concatenate([magnitudes, magnitudes | np.uint64(sign)])


def random_bits(rng: np.random.Generator, kind: Type, rows: int) -> Bits:
    """No NaN is signaling, since MLIR leaves open what operations make of those."""
    shape, width = (rows, kind.columns), kind.width
    bits = rng.integers(0, 1 << width, shape, np.uint64)
    edges = edge_values(kind.element)
    choices = [bits, edges[rng.integers(0, len(edges), shape)]]
    if kind.is_float:
        choices[0] = np.where(np.isnan(decode(bits, kind.element)), edges[0], bits)
        near = encode(
            np.ldexp(rng.uniform(-1, 1, shape), rng.integers(-6, 12, shape)), kind.element
        )
        # Next to a tie of a narrower type, where rounding twice differs from rounding once.
        dropped = max(FRACTION_BITS[kind.element] - int(rng.choice([7, 10, 23])), 2)
        tie = (near & ~ones(dropped)) + ones(dropped - 1) + bits % np.uint64(3)
        choices += [near, np.where(np.isnan(decode(tie, kind.element)), near, tie)]
    else:
        small = bits >> rng.integers(0, width, shape, np.uint64)
        edge_bytes = EDGE_BYTES[rng.integers(0, len(EDGE_BYTES), (rows, kind.columns * 8))]
        choices += [np.where(bits & np.uint64(3), small, -small), edge_bytes.view(np.uint64)]
    return np.asarray(np.choose(rng.integers(0, 4, shape), choices) & ones(width))
