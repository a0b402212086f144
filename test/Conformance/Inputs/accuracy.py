"""Each math function stays within OpenCL's bound of the C library's long double result."""

import argparse
import collections
import ctypes
import itertools
import math
import random

import harness
from harness import FLOATS, Case

# The bounds in ULP for f16, and for f32 and f64, from the OpenCL C specification and cl_khr_fp16.
BOUNDS = {
    "acos": (2, 4),
    "acosh": (2, 4),
    "asin": (2, 4),
    "asinh": (2, 4),
    "atan": (2, 5),
    "atan2": (2, 6),
    "atanh": (2, 5),
    "cbrt": (2, 2),
    "cos": (2, 4),
    "cosh": (2, 4),
    "erf": (4, 16),
    "erfc": (4, 16),
    "exp": (2, 3),
    "exp2": (2, 3),
    "expm1": (2, 3),
    "log": (2, 3),
    "log10": (2, 3),
    "log1p": (2, 2),
    "log2": (2, 3),
    "powf": (4, 16),
    "remf": (0, 0),
    "rsqrt": (1, 2),
    "sin": (2, 4),
    "sinh": (2, 4),
    "tan": (2, 5),
    "tanh": (2, 5),
}
BINARY = {"atan2": "atan2", "powf": "pow", "remf": "fmod"}
LIBM = ctypes.CDLL("libm.so.6")

# The exact result is high + low.
Reference = collections.namedtuple("Reference", "high low bound")


class LongDouble(ctypes.c_longdouble):
    """ctypes would round a plain c_longdouble to a Python float."""


def call(name, *arguments):
    function = getattr(LIBM, name + "l")
    function.restype = LongDouble
    return function(*(a if isinstance(a, LongDouble) else LongDouble(a) for a in arguments))


def reference(name, kind, row):
    x, y = (harness.float_value(bits, kind) for bits in row)
    if name == "rsqrt":
        exact = call("pow", call("sqrt", x), -1.0)
    else:
        exact = call(BINARY[name], x, y) if name in BINARY else call(name, x)
    low = call("fma", exact.value, -1.0, exact).value if math.isfinite(exact.value) else 0.0
    return Reference(exact.value, low, BOUNDS[name][kind != "f16"])


def is_close(case, bits, wanted):
    got = harness.float_value(bits, case.name)
    if math.isnan(wanted.high) or math.isnan(got):
        return math.isnan(wanted.high) and math.isnan(got)
    exponent, mantissa = FLOATS[case.name]
    bias = (1 << exponent - 1) - 1
    if math.isinf(got) or math.isinf(wanted.high):
        largest = math.ldexp(2 - 2.0**-mantissa * (1 + wanted.bound), bias)
        return got * wanted.high > 0 and min(abs(got), abs(wanted.high)) >= largest
    power = max(math.frexp(wanted.high)[1] - 1, 1 - bias) if wanted.high else 1 - bias
    return abs(got - wanted.high - wanted.low) <= math.ldexp(wanted.bound, power - mantissa)


def case_for(rng, kind, count):
    edges = harness.edge_values(kind)
    rows = list(itertools.product(edges, rng.sample(edges, 4)))
    for _ in range(count + -(len(rows) + count) % 64):
        rows.append([harness.random_value(rng, kind) for _ in range(2)])
    # C does not define the functions for signaling NaNs.
    case = Case(kind, [[harness.quieted(bits, kind) for bits in row] for row in rows])
    x, y = case.load(0, kind), case.load(1, kind)
    for name in BOUNDS:
        dialect, operands = "arith" if name == "remf" else "math", [x, y][: 1 + (name in BINARY)]
        case.store(name, case.op(f"{dialect}.{name} {', '.join(operands)} : {kind}"), kind)
    return case


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--values", type=int, default=384, help="random operands for each type")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    cases = [case_for(rng, kind, args.values) for kind in ("f16", "f32", "f64")]
    wanted = [
        [[reference(name, case.name, row) for row in case.inputs] for name in case.labels]
        for case in cases
    ]
    tally = harness.Tally()
    for target in harness.targets():
        tally.compare(target, cases, harness.run_on_device(cases, target), wanted, is_close)
    tally.finish()


main()
