"""Integer operations, conversions, division, sqrt and fma equal the CPU's bit for bit."""

import argparse
import itertools
import random

import harness
import operations as ops
from harness import FLOATS, INTEGERS, Case


def operands(rng, kind, count):
    """Every pair of edge values, then random ones, in whole blocks."""
    edges = harness.edge_values(kind)
    rows = [[a, b, rng.choice(edges)] for a, b in itertools.product(edges, edges)]
    for _ in range(count + -(len(rows) + count) % 64):
        rows.append([harness.random_value(rng, kind) for _ in range(3)])
    return rows


def add_integer_results(case, kind, a, b):
    for name in ops.INTEGER_BINARY + ops.DIVISIONS + ops.SHIFTS:
        case.store(name, ops.binary(case, name, a, b, kind), kind)
    for name in ops.INTEGER_UNARY:
        case.store(name, case.op(f"math.{name} {a} : {kind}"), kind)
    for sign in "su":
        case.store(f"mul{sign}i_extended", ops.high_product(case, sign, a, b, kind), kind)


def add_float_results(case, kind, a, b, c):
    for name in ops.FLOAT_BINARY:
        case.store(name, ops.binary(case, name, a, b, kind), kind)
    for name in ops.FLOAT_UNARY:
        case.store(name, case.op(f"math.{name} {a} : {kind}"), kind)
    # LLVM computes this in f32 or f64, by target, and so the last bit is not defined.
    if kind != "bf16":
        case.store("fma", case.op(f"math.fma {a}, {b}, {c} : {kind}"), kind)


def case_for(name, kind, rows, uniform=False):
    """With `uniform`, each block is one thread, whose values the compiler keeps in SGPRs."""
    case = Case(name, rows, block=1 if uniform else 64)
    a, b, c = (case.load(slot, kind, "%group" if uniform else "%t") for slot in range(3))
    if kind in INTEGERS:
        add_integer_results(case, kind, a, b)
    else:
        add_float_results(case, kind, a, b, c)
    for predicate in ops.INTEGER_PREDICATES if kind in INTEGERS else ops.FLOAT_PREDICATES:
        case.store(predicate, ops.compare(case, predicate, a, b, kind), "i1")
    for result in [*INTEGERS, *FLOATS]:
        # From a wide integer, LLVM rounds to f32 first on some targets.
        if result == kind or (result == "bf16" and kind in ("i32", "i64")):
            continue
        for sign in "s" if kind in FLOATS and result in FLOATS else "su":
            case.store(f"to {result} ({sign})", ops.convert(case, sign, a, kind, result), result)
    return case


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--values", type=int, default=1024, help="random operands for each type")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    cases = []
    for kind in [*INTEGERS, *FLOATS]:
        rows = operands(rng, kind, args.values)
        cases.append(case_for(kind, kind, rows))
        if kind in ("i32", "i64", "f16", "f32"):
            cases.append(case_for(f"uniform {kind}", kind, rows[::3], uniform=True))
    wanted = harness.run_on_cpu(cases)
    tally = harness.Tally()
    for target in harness.targets():
        tally.compare(target, cases, harness.run_on_device(cases, target), wanted)
    tally.finish()


main()
