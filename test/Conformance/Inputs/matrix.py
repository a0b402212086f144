"""Every dense MFMA and WMMA equals a host product of shuffled integers.

The values of a matrix are distinct wherever its type has enough integers. The layouts
are the equations from register and lane to coordinates that AMD's Matrix Instruction
Calculator gives, while the emulator goes from coordinates to registers.
"""

import dataclasses
import random

import harness
from harness import Case

# Mantissa bits and bias.
BYTE_FLOATS = {"f8E4M3FN": (3, 7), "f8E5M2": (2, 15), "f8E4M3FNUZ": (3, 8), "f8E5M2FNUZ": (2, 16)}
# The lanes that each group of 16 takes B from.
BLGP = {
    "none": (0, 1, 2, 3),
    "bcast_first_32": (0, 1, 0, 1),
    "bcast_second_32": (2, 3, 2, 3),
    "rotate_16_right": (1, 2, 3, 0),
    "bcast_first_16": (0,) * 4,
    "bcast_second_16": (1,) * 4,
    "bcast_third_16": (2,) * 4,
    "bcast_fourth_16": (3,) * 4,
}


def width(kind):
    return 8 if kind in BYTE_FLOATS else harness.width(kind)


def encode(value, kind):
    if kind in BYTE_FLOATS:
        mantissa, bias = BYTE_FLOATS[kind]
        single = harness.float_bits(abs(value), "f32") >> 23 - mantissa
        return value and (single - (127 - bias << mantissa)) | (value < 0) << 7
    return harness.float_bits(value, kind) if kind in harness.FLOATS else value % (1 << width(kind))


@dataclasses.dataclass
class Product:
    size: int
    depth: int
    a: str
    sum: str
    blocks: int = 1
    b: str = ""
    options: dict = dataclasses.field(default_factory=dict)
    blgp: str = "none"
    # Instead of a matrix C.
    addend: int | None = None

    def flag(self, name):
        return self.options.get(name, 0)


class Mfma:
    lanes = 64

    def factors(self, p):
        return p.size * p.depth * p.blocks // 64

    def sums(self, p):
        return p.size * p.size * p.blocks // 64

    def factor(self, p, lane, item):
        """(block, row of A or column of B, k)"""
        group = lane // p.size
        return group % p.blocks, lane % p.size, self.factors(p) * (group // p.blocks) + item

    def sum(self, p, lane, item):
        """(block, row, column), or None for a gap."""
        if p.sum == "f64":
            return lane // p.size % p.blocks, 4 * item + lane // 16, lane % p.size
        if p.size == 4:
            return lane // 4, item, lane % 4
        row = (8 * (item // 4) % 32 if p.size == 32 else 0) + 4 * (lane // p.size) + item % 4
        return item // (self.sums(p) // p.blocks), row, lane % p.size


@dataclasses.dataclass
class WmmaGfx11:
    lanes: int

    def factors(self, p):
        return 16

    def sums(self, p):
        return 256 // self.lanes * (32 // width(p.sum))

    def factor(self, p, lane, item):
        return 0, lane % 16, item

    def sum(self, p, lane, item):
        register, half = divmod(item, 32 // width(p.sum))
        row = self.lanes // 16 * register + lane // 16
        return (0, row, lane % 16) if half == p.flag("subwordOffset") else None


@dataclasses.dataclass
class WmmaGfx12:
    lanes: int

    def factors(self, p):
        return max(16 * p.depth // self.lanes, 32 // width(p.a))

    def sums(self, p):
        return 256 // self.lanes

    def factor(self, p, lane, item):
        if width(p.a) == 16:
            k = 8 * (item // 4) + 4 * (lane // 16) + item % 4
        elif p.a == "i4" and p.depth == 16:
            k = 8 * (lane // 16) + item
        else:
            k = p.depth // 2 * (lane // 16 % 2) + p.depth // 4 * (lane // 32) + item
        return (0, lane % 16, k) if k < p.depth else None

    def sum(self, p, lane, item):
        return 0, 8 * (lane // 16 % 2) + 4 * (lane // 32) + item, lane % 16


def mfma_products(chip):
    broadcasting = [(32, 2), (16, 4), (4, 16)]
    products = [Product(16, 4, "f64", "f64"), Product(4, 4, "f64", "f64", 4)]
    # The k of the forms with several blocks, and of the 32 by 32 forms with one.
    forms = {
        "gfx90a": [("bf16", [2], [4]), ("i8", [4], [8])],
        "gfx942": [("i8", [4], [16])],
        "gfx950": [("i8", [4], [16, 32]), ("f16", [], [16]), ("bf16", [], [16])],
    }[chip]
    for kind, shallow, deep in [("f32", [1], [2]), ("f16", [4], [8]), ("bf16", [4], [8]), *forms]:
        total = "i32" if kind == "i8" else "f32"
        products += [
            Product(size, k, kind, total, blocks) for size, blocks in broadcasting for k in shallow
        ]
        products += [Product(size, k * 32 // size, kind, total) for size in (32, 16) for k in deep]
    products += [Product(16, 1, "f32", "f32", 4, blgp=pattern) for pattern in BLGP]
    products += [
        Product(4, 4, "f16", "f32", 16, options={"cbsz": 2, "abid": 3}),
        Product(32, 1, "f32", "f32", 2, options={"cbsz": 1, "abid": 0}),
    ]
    products += [Product(16, 4, kind, kind, addend=2) for kind in ("f32", "f64")]
    if chip != "gfx90a":
        bytes_ = [kind for kind in BYTE_FLOATS if kind.endswith("UZ") == (chip == "gfx942")]
        products += [
            Product(size, 512 // size, a, "f32", b=b)
            for size in (32, 16)
            for a in bytes_
            for b in bytes_
        ]
        products += [Product(16, 4, "f64", "f64", options={f"negate{m}": True}) for m in "ABC"]
    if chip == "gfx942":
        products += [
            Product(size, 128 // size, "f32", "f32", options={"reducePrecision": True})
            for size in (32, 16)
        ]
    return products


def wmma_products(chip):
    products = [Product(16, 16, kind, total) for kind in ("f16", "bf16") for total in ("f32", kind)]
    products += [
        Product(16, 16, kind, "i32", options=options)
        for kind in ("i8", "i4")
        for options in ({}, {"unsignedA": True}, {"unsignedB": True}, {"clamp": True})
    ]
    products += [Product(16, 16, "f16", total, addend=1) for total in ("f32", "f16")]
    if chip == "gfx1100":
        return products + [Product(16, 16, "f16", "f16", options={"subwordOffset": 1})]
    bytes_ = ("f8E4M3FN", "f8E5M2")
    products += [Product(16, 16, a, "f32", b=b) for a in bytes_ for b in bytes_]
    return products + [Product(16, 32, "i4", "i32")]


def factor_values(p, name, kind):
    """Integers that `kind` holds, small enough for every sum to be exact."""
    if width(p.sum) == 16:
        return range(-2, 3)
    if kind in BYTE_FLOATS:
        digits = 2 << BYTE_FLOATS[kind][0]
        return sorted({value << shift for value in range(-digits, digits) for shift in range(4)})
    count = 1 << min(width(kind), 9)
    return range(count) if p.flag(f"unsigned{name}") else range(-count // 2, count // 2)


def shuffled(rng, values, blocks, rows, columns):
    keys = [(b, r, c) for b in range(blocks) for r in range(rows) for c in range(columns)]
    values = list(values) * -(-len(keys) // len(values))
    return dict(zip(keys, rng.sample(values, len(keys))))


def pack(matrix, coordinates, kind):
    """One lane's elements as 32-bit words."""
    bits = sum(
        encode(matrix.get(key, 0), kind) << i * width(kind) for i, key in enumerate(coordinates)
    )
    return [bits >> at & 0xFFFFFFFF for at in range(0, len(coordinates) * width(kind), 32)]


def multiply(p, layout, a, b, c):
    if p.blgp != "none":
        b = {
            layout.factor(p, lane, 0): b[
                layout.factor(p, 16 * BLGP[p.blgp][lane // 16] + lane % 16, 0)
            ]
            for lane in range(64)
        }
    d = {}
    for (block, row, column), addend in c.items():
        source = block - block % (1 << p.flag("cbsz")) + p.flag("abid")
        dot = sum(a[source, row, k] * b[block, column, k] for k in range(p.depth))
        total = -dot if p.flag("negateA") or p.flag("negateB") else dot
        total += -addend if p.flag("negateC") else addend
        d[block, row, column] = (
            max(-(1 << 31), min(total, (1 << 31) - 1)) if p.flag("clamp") else total
        )
    return d


def type_of(count, kind):
    return kind if count == 1 else f"vector<{count}x{kind}>"


def load_operand(case, first, count, kind):
    words, integer = count * width(kind) // 32, f"i{width(kind)}"
    parts = ", ".join(case.load(first + i, "i32") for i in range(words))
    value = case.op(f"vector.from_elements {parts} : vector<{words}xi32>")
    value = case.cast("vector.bitcast", value, f"vector<{words}xi32>", f"vector<{count}x{integer}>")
    value = case.cast(
        "arith.bitcast", value, f"vector<{count}x{integer}>", f"vector<{count}x{kind}>"
    )
    return (
        value if count > 1 else case.op(f"vector.extract {value}[0] : {kind} from vector<1x{kind}>")
    )


def emit(case, p, layout):
    """Returns the numbers of the elements of D that it stores."""
    factors, sums = layout.factors(p), layout.sums(p)
    words, total = factors * width(p.a) // 32, type_of(sums, p.sum)
    a, b = load_operand(case, 0, factors, p.a), load_operand(case, words, factors, p.b)
    c = load_operand(case, 2 * words, sums, p.sum)
    if p.addend is not None:
        c = case.constant(encode(p.addend, p.sum), total)
    is_mfma = isinstance(layout, Mfma)
    options = {**p.options, "blocks": p.blocks} if is_mfma else p.options
    attributes = ", ".join(k if v is True else f"{k} = {v} : i32" for k, v in options.items())
    d = case.op(
        f"amdgpu.{'mfma' if is_mfma else 'wmma'} {p.size}x{p.size}x{p.depth} {a} * {b} + {c}"
        f" {{{attributes}}} {f'blgp = {p.blgp}' if is_mfma else ''}"
        f" : {type_of(factors, p.a)}, {type_of(factors, p.b)}, {total}"
    )
    items = [item for item in range(sums) if layout.sum(p, 0, item)]
    for item in items:
        value = case.op(f"vector.extract {d}[{item}] : {p.sum} from {total}") if sums > 1 else d
        case.store(f"D[{item}]", value, p.sum)
    return items


def case_for(rng, p, layout):
    """Returns the case and its right results."""
    p.b = p.b or p.a
    a, b = (
        shuffled(rng, factor_values(p, name, kind), p.blocks, p.size, p.depth)
        for name, kind in (("A", p.a), ("B", p.b))
    )
    addends = range(-128, 128) if width(p.sum) == 16 else range(-1024, 1024)
    if p.sum == "i32":
        addends = [(value + (2 << 31)) % (2 << 31) - (1 << 31) for value in addends]
    c = shuffled(rng, addends if p.addend is None else [p.addend], p.blocks, p.size, p.size)
    rows = []
    for lane in range(layout.lanes):
        factors = [layout.factor(p, lane, item) for item in range(layout.factors(p))]
        sums = [layout.sum(p, lane, item) for item in range(layout.sums(p))]
        rows.append(pack(a, factors, p.a) + pack(b, factors, p.b) + pack(c, sums, p.sum))
    case, d = Case(str(p), rows, layout.lanes), multiply(p, layout, a, b, c)
    return case, [
        [encode(d[layout.sum(p, lane, item)], p.sum) for lane in range(layout.lanes)]
        for item in emit(case, p, layout)
    ]


def main():
    rng, tally = random.Random(1), harness.Tally()
    for chip, lanes in harness.TARGETS:
        if chip == "gfx1030":
            continue
        if chip.startswith("gfx9"):
            layout, products = Mfma(), mfma_products(chip)
        else:
            layout, products = (WmmaGfx11 if chip == "gfx1100" else WmmaGfx12)(
                lanes
            ), wmma_products(chip)
        cases, wanted = zip(*(case_for(rng, product, layout) for product in products))
        tally.compare(
            (chip, lanes), cases, harness.run_on_device(cases, (chip, lanes), ["--check"]), wanted
        )
    tally.finish()


main()
