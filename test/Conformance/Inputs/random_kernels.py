"""Random kernels give the same output on the device as on the CPU.

Kernel N is the same on every run: `--first N --kernels 1 --everywhere` repeats it, and
`--print` shows it.
"""

import argparse
import random

import harness
import operations as ops
from harness import FLOATS, INTEGERS, WORDS, Case, element, width

SCALARS = [*INTEGERS, "i32", "i32", "f16", "f32", "f32", "f64"]
VECTORS = ["vector<2xf16>", "vector<2xi16>", "vector<2xf32>", "vector<4xi8>"]
PRIVATE_SIZE = 32


class Generator:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.input_kinds = [rng.choice(SCALARS) for _ in range(6)]
        block = rng.choice((48, 64, 96, 128))
        rows = [[self.random_value(k) for k in self.input_kinds] for _ in range(2 * block)]
        self.case = Case(f"kernel {seed}", rows, block)
        # What is in scope, newest last, as (name, type).
        self.values = []
        self.phase()
        if rng.random() < 0.4:
            self.exchange()

    def random_value(self, kind):
        """With AVX-512, LLVM 22's minimum and maximum can drop a signaling NaN."""
        return harness.quieted(harness.random_value(self.rng, kind), kind)

    def pick(self, kind):
        """Prefers new values, so that few are dead."""
        rng, case = self.rng, self.case
        if rng.random() < 0.15:
            bits = self.random_value(element(kind))
            if element(kind) in INTEGERS and rng.random() < 0.6:
                bits = rng.randrange(-16, 65)
            return case.constant(bits, kind)
        same = [name for name, other in self.values if other == kind]
        if same and rng.random() < 0.8:
            return same[-1 - int(len(same) * rng.random() ** 3)]
        if kind in VECTORS:
            parts = [self.pick(element(kind)) for _ in range(int(kind[7]))]
            return case.op(f"vector.from_elements {', '.join(parts)} : {kind}")
        name, source = rng.choice(
            [value for value in self.values[-12:] + self.values[:6] if value[1] not in VECTORS]
        )
        if source in FLOATS and kind in INTEGERS and rng.random() < 0.6:
            name, source = case.bits(name, source), f"i{width(source)}"
        return ops.convert(case, rng.choice("su"), name, source, kind)

    def index(self, limit):
        remainder = self.case.op(
            f"arith.remui {self.pick('i32')}, {self.case.constant(limit, 'i32')} : i32"
        )
        return self.case.cast("arith.index_castui", remainder, "i32", "index")

    def condition(self, kind=None):
        kind = kind or self.rng.choice(SCALARS)
        names = ops.FLOAT_PREDICATES if element(kind) in FLOATS else ops.INTEGER_PREDICATES
        return ops.compare(
            self.case, self.rng.choice(names), self.pick(kind), self.pick(kind), kind
        )

    def arithmetic(self):
        rng, case = self.rng, self.case
        kind = rng.choice(SCALARS + VECTORS)
        a, b, choice = self.pick(kind), self.pick(kind), rng.random()
        is_float = element(kind) in FLOATS
        if choice < 0.12:
            result = case.select(self.condition(kind), a, b, kind)
        elif choice < 0.24:
            name = rng.choice(ops.FLOAT_UNARY if is_float else ops.INTEGER_UNARY)
            result = case.op(f"math.{name} {a} : {kind}")
        elif is_float and choice < 0.34:
            result = case.op(f"math.fma {a}, {b}, {self.pick(kind)} : {kind}")
        elif is_float and choice < 0.42:
            result = case.op(f"arith.negf {a} : {kind}")
        elif is_float:
            result = ops.binary(case, rng.choice(ops.FLOAT_BINARY), a, b, kind)
        elif choice < 0.28:
            result = ops.high_product(case, rng.choice("su"), a, b, kind)
        else:
            names = ops.DIVISIONS if choice < 0.34 else ops.INTEGER_BINARY + ops.SHIFTS
            result = ops.binary(case, rng.choice(names), a, b, kind)
        self.values.append((result, kind))
        if kind in VECTORS:
            part = f"vector.extract {result}[{rng.randrange(2)}] : {element(kind)} from {kind}"
            self.values.append((case.op(part), element(kind)))

    def memory(self):
        rng, case = self.rng, self.case
        choice, kind = rng.random(), self.private_kind
        private = f"{self.private}[{self.index(PRIVATE_SIZE)}] : memref<{PRIVATE_SIZE}x{kind}>"
        if choice < 0.3:
            case.line(f"memref.store {self.pick(kind)}, {private}")
        elif choice < 0.6:
            self.values.append((case.op(f"memref.load {private}"), kind))
        elif choice < 0.8:
            slot = rng.randrange(len(self.input_kinds))
            kind = self.input_kinds[slot]
            self.values.append((case.load(slot, kind, self.index(case.threads)), kind))
        else:
            # Each slot has one commutative operation, so the order of the threads does not matter.
            name = rng.choice(("addi", "maxs", "maxu", "mins", "ori"))
            place = case.position(case.output(f"atomic {name}"), self.index(rng.choice((1, 5, 64))))
            case.op(
                f"memref.atomic_rmw {name} {self.pick('i64')}, %out[{place}]"
                f" : (i64, {WORDS}) -> i64"
            )

    def nested(self, depth, kinds, arguments=()):
        """Writes a region's body, which yields values of `kinds`."""
        outer = list(self.values)
        self.values += arguments
        self.statements(self.rng.randrange(1, 6), depth + 1)
        results = [self.pick(kind) for kind in kinds]
        self.values = outer
        return results

    def control(self, depth):
        rng, case = self.rng, self.case
        kinds = [rng.choice(SCALARS) for _ in range(rng.randrange(1, 4))]
        results, carried = [case.fresh() for _ in kinds], [case.fresh() for _ in kinds]
        types, assigned, choice = ", ".join(kinds), ", ".join(results), rng.random()
        if choice < 0.5:
            for opening in (f"{assigned} = scf.if {self.condition()} -> ({types})", "else"):
                with case.region(opening):
                    case.line(f"scf.yield {', '.join(self.nested(depth, kinds))} : {types}")
        else:
            starts = ", ".join(f"{name} = {self.pick(kind)}" for name, kind in zip(carried, kinds))
            zero, one, step = case.constant(0, "i32"), case.constant(1, "i32"), case.fresh()
            trips = case.cast("arith.index_castui", self.index(7), "index", "i32")
            arguments = [(step, "i32"), *zip(carried, kinds)]
            if choice < 0.8:
                with case.region(
                    f"{assigned} = scf.for {step} = {zero} to {trips} step {one}"
                    f" iter_args({starts}) -> ({types}) : i32"
                ):
                    case.line(
                        f"scf.yield {', '.join(self.nested(depth, kinds, arguments))} : {types}"
                    )
            else:
                self.early_exit_loop(
                    depth, f"{case.fresh()}, {assigned}", f"{step} = {zero}, {starts}", arguments
                )
        self.values += zip(results, kinds)

    def early_exit_loop(self, depth, assigned, starts, arguments):
        case, kinds = self.case, [kind for _, kind in arguments]
        types, step = ", ".join(kinds), arguments[0][0]
        with case.region(f"{assigned} = scf.while ({starts}) : ({types}) -> ({types})"):
            other, *results = self.nested(depth, kinds, arguments)
            following = case.op(f"arith.addi {step}, {case.constant(1, 'i32')} : i32")
            has_room = ops.compare(case, "ult", following, case.constant(6, "i32"), "i32")
            is_wanted = ops.compare(case, "ugt", other, following, "i32")
            goes_on = case.op(f"arith.andi {has_room}, {is_wanted} : i1")
            case.line(f"scf.condition({goes_on}) {', '.join([following, *results])} : {types}")
        names = [case.fresh() for _ in kinds]
        with case.region("do"):
            case.line(f"^bb0({', '.join(f'{n}: {k}' for n, k in zip(names, kinds))}):")
            case.line(f"scf.yield {', '.join(names)} : {types}")

    def statements(self, count, depth):
        for _ in range(count):
            choice = self.rng.random()
            if choice < 0.15 and depth < 3:
                self.control(depth)
            elif choice < 0.27:
                self.memory()
            else:
                self.arithmetic()

    def phase(self, received=()):
        rng, case = self.rng, self.case
        # Values that are the same in a whole block reach the scalar unit.
        self.values = [
            (case.load(slot, kind, rng.choice(("%t", "%t", "%group"))), kind)
            for slot, kind in enumerate(self.input_kinds)
        ]
        self.values += [(case.cast("arith.index_castui", "%t", "index", "i32"), "i32"), *received]
        self.private_kind = kind = rng.choice(SCALARS)
        private = f"memref<{PRIVATE_SIZE}x{kind}>"
        self.private, first, i = (
            case.op(f"memref.alloca() : {private}"),
            self.pick(kind),
            case.fresh(),
        )
        zero, one, size = (case.constant(n, "index") for n in (0, 1, PRIVATE_SIZE))
        with case.region(f"scf.for {i} = {zero} to {size} step {one}"):
            case.line(f"memref.store {first}, {self.private}[{i}] : {private}")
        given = len(self.values)
        self.statements(rng.randrange(8, 24), 0)
        for name, kind in self.values[given:]:
            if kind not in VECTORS and (name == self.values[-1][0] or rng.random() < 0.6):
                case.store(name, name, kind)

    def exchange(self):
        """Passes a value between threads through workgroup memory, then goes on."""
        case = self.case
        case.line(f"memref.store {self.pick('i64')}, %shared[%local] : SHARED")
        case.phases.append([])
        self.values = [(case.cast("arith.index_castui", "%t", "index", "i32"), "i32")]
        self.arithmetic()
        self.phase([(case.op(f"memref.load %shared[{self.index(case.block)}] : SHARED"), "i64")])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kernels", type=int, default=54)
    parser.add_argument("--batch", type=int, default=6, help="kernels in one program")
    parser.add_argument("--everywhere", action="store_true", help="run each on every target")
    parser.add_argument("--print", action="store_true")
    parser.add_argument("--narrow", action="store_true", help="prefer 16-bit types")
    args = parser.parse_args()
    if args.narrow:
        SCALARS[:] = ["f16", "f16", "i16", "i16", "i32", "f32", "i8", "f64"]
        VECTORS[:] = ["vector<2xf16>", "vector<2xi16>"] * 3
    tally, targets, end = harness.Tally(), harness.targets(), args.first + args.kernels
    for number, first in enumerate(range(args.first, end, args.batch)):
        cases = [Generator(seed).case for seed in range(first, min(first + args.batch, end))]
        if args.print:
            print(harness.program(cases, on_device=True))
        wanted = harness.run_on_cpu(cases)
        for level in range(4) if args.everywhere else [(2, 0, 3, 1)[number % 4]]:
            for target in targets if args.everywhere else [targets[number % len(targets)]]:
                flags = [f"-O{level}"] + ["--check"] * bool(target)
                got = harness.run_on_device(cases, target, flags)
                tally.compare((target, flags[0]), cases, got, wanted)
    tally.finish()


main()
