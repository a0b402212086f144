"""Selects that return the constant they compare with, which LLVM likes to fold."""

import itertools

import harness
from harness import FLOATS, Case, float_bits

PREDICATES = "oeq ogt oge olt ole one ueq ugt uge ult ule une".split()
PAIRS = [("olt", "ori", "ogt"), ("ord", "andi", "une"), ("uno", "ori", "oeq")]


def make_case(kind, number):
    bits = float_bits(number, kind)
    values = [bits, bits - 1, bits + 1, *harness.edge_values(kind)][:32]
    case = Case(f"{kind} {number}", [[x, float_bits(3.0, kind)] for x in values], len(values))
    x, y, constant = case.load(0, kind), case.load(1, kind), case.constant(bits, kind)

    def compare(predicate):
        return case.op(f"arith.cmpf {predicate}, {x}, {constant} : {kind}")

    conditions = {predicate: compare(predicate) for predicate in PREDICATES}
    for left, logic, right in PAIRS:
        both = f"arith.{logic} {compare(left)}, {compare(right)} : i1"
        conditions[f"{left} {logic} {right}"] = case.op(both)
    for name, condition in conditions.items():
        for label, other in (("x", x), ("y", y)):
            case.store(f"{name} ? {label} : K", case.select(condition, other, constant, kind), kind)
            case.store(f"{name} ? K : {label}", case.select(condition, constant, other, kind), kind)

    pair = f"vector<2x{kind}>"
    mixed = case.op(f"vector.from_elements {constant}, {y} : {pair}")
    twice = case.op(f"vector.broadcast {x} : {kind} to {pair}")
    unequal = case.op(f"arith.cmpf one, {twice}, {mixed} : {pair}")
    chosen = case.select(unequal, case.constant(0, pair), mixed, pair)
    case.store("in a vector", case.op(f"vector.extract {chosen}[0] : {kind} from {pair}"), kind)
    return case


cases = [make_case(*choice) for choice in itertools.product(FLOATS, (-10.0, 1.0))]
wanted, tally = harness.run_on_cpu(cases), harness.Tally()
for target, level in itertools.product(harness.targets()[::2], ("-O0", "-O1", "-O2")):
    tally.compare((target, level), cases, harness.run_on_device(cases, target, [level]), wanted)
tally.finish()
