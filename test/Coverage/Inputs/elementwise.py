"""Run every arith and math op on every type, and compare with Python's results.

usage: elementwise.py WORK_FILE RUNNER...
"""

import math
import operator
import subprocess
import sys

INTEGER_INPUTS = [(7, 3), (-101, 5), (0x1234_5678_9ABC_DE71, 2), (-1, 1)]
FLOAT_INPUTS = [(0.75, 2.5), (0.3125, -1.5), (0.5, 0.5), (0.09375, 3.0)]
TOLERANCES = {"f16": 2**-9, "bf16": 2**-7, "f32": 2**-20, "f64": 2**-48}


def signed(value, bits):
    return (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)


def truncated(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def integer_ops(bits):
    """Map MLIR text to a function of the signed operands. T is the type, B its i1."""
    def u(value):
        return value % 2**bits

    binary = {
        "addi": operator.add, "subi": operator.sub, "muli": operator.mul,
        "andi": operator.and_, "ori": operator.or_, "xori": operator.xor,
        "maxsi": max, "minsi": min,
        "maxui": lambda a, b: max(u(a), u(b)), "minui": lambda a, b: min(u(a), u(b)),
    }
    # On i1 these overflow, divide by zero or shift too far.
    if bits > 1:
        binary |= {
            "divsi": truncated, "remsi": lambda a, b: a - b * truncated(a, b),
            "divui": lambda a, b: u(a) // b, "remui": lambda a, b: u(a) % b,
            "floordivsi": operator.floordiv, "ceildivsi": lambda a, b: -(-a // b),
            "ceildivui": lambda a, b: -(-u(a) // b),
            "shli": operator.lshift, "shrsi": operator.rshift, "shrui": lambda a, b: u(a) >> b,
        }
    ops = {f"%r = arith.{name} %a, %b : T": function for name, function in binary.items()}
    return ops | {
        "%r = math.absi %a : T": lambda a, b: abs(a),
        "%r = math.ctpop %a : T": lambda a, b: bin(u(a)).count("1"),
        "%r = math.ctlz %a : T": lambda a, b: bits - u(a).bit_length(),
        "%r = math.cttz %b : T": lambda a, b: (b & -b).bit_length() - 1 if b else bits,
        "%r = math.ipowi %a, %b : T": lambda a, b: a ** u(b),
        "%r = math.ipowi %b, %a : T":
            lambda a, b: pow(b, u(a), 2**bits) if a >= 0 or abs(b) == 1 else 0,
        "%l, %r = arith.mulsi_extended %a, %a : T": lambda a, b: a * a >> bits,
        "%l, %r = arith.mului_extended %a, %b : T": lambda a, b: u(a) * u(b) >> bits,
        "%s, %c = arith.addui_extended %a, %b : T, B %r = arith.select %c, %s, %a : B, T":
            lambda a, b: a + b if u(a) + u(b) >> bits else a,
        "%c = arith.cmpi ult, %a, %b : T %r = arith.select %c, %a, %b : B, T":
            lambda a, b: min(u(a), u(b)),
    }


def float_ops():
    """The same for floats. I is the type's i32, and L its i64."""
    names = "acos asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log log10 log1p "
    unary = {f"math.{name} %a": getattr(math, name) for name in
             (names + "log2 sin sinh sqrt tan tanh").split()}
    unary["math.rsqrt %a"] = lambda a: a**-0.5
    ops = {f"%r = {text} : T": lambda a, b, f=f: f(a) for text, f in unary.items()}
    binary = {
        "arith.addf": operator.add, "arith.subf": operator.sub, "arith.mulf": operator.mul,
        "arith.divf": operator.truediv, "arith.remf": math.fmod, "arith.maximumf": max,
        "arith.minimumf": min, "arith.maxnumf": max, "arith.minnumf": min,
        "math.atan2": math.atan2, "math.copysign": math.copysign, "math.powf": math.pow,
    }
    ops |= {f"%r = {name} %a, %b : T": function for name, function in binary.items()}
    of_b = {
        "math.absf": abs, "arith.negf": operator.neg, "math.ceil": math.ceil,
        "math.floor": math.floor, "math.trunc": math.trunc, "math.roundeven": round,
        "math.round": lambda b: math.copysign(math.floor(abs(b) + 0.5), b),
    }
    ops |= {f"%r = {name} %b : T": lambda a, b, f=f: f(b) for name, f in of_b.items()}
    # a / (a - b) is infinite once, and the root of b is NaN once.
    special = "%d = arith.subf %a, %b : T %q = arith.divf %a, %d : T %n = math.sqrt %b : T "
    flag = " : T %r = arith.uitofp %c : B to T"
    return ops | {
        "%x = math.absf %b : T %y = arith.addf %x, %a : T %r = math.acosh %y : T":
            lambda a, b: math.acosh(abs(b) + a),
        "%r = math.fma %a, %b, %a : T": lambda a, b: a * b + a,
        "%n = arith.negf %a : T %r = math.clampf %b to [%n, %a] : T":
            lambda a, b: max(min(b, a), -a),
        "%s, %c = math.sincos %a : T %r = arith.addf %s, %c : T":
            lambda a, b: math.sin(a) + math.cos(a),
        "%n = arith.fptosi %b : T to I %r = math.fpowi %b, %n : T, I": lambda a, b: b ** int(b),
        "%n = arith.fptosi %b : T to L %r = math.fpowi %b, %n : T, L": lambda a, b: b ** int(b),
        "%n = arith.fptosi %b : T to L %r = arith.sitofp %n : L to T": lambda a, b: int(b),
        "%c = arith.cmpf olt, %a, %b" + flag: operator.lt,
        special + "%c = math.isinf %q" + flag: operator.eq,
        special + "%c = math.isfinite %q" + flag: operator.ne,
        special + "%c = math.isnormal %d" + flag: operator.ne,
        special + "%c = math.isnan %n" + flag: lambda a, b: b < 0,
    }


def function_for(name, scalar, ops, inputs, shape):
    """A function that prints each op's four results, from scalars or from one n-D vector."""
    def of(element):
        return f"vector<{shape}x{element}>" if shape else element

    is_float = scalar in TOLERANCES
    wide = "f64" if is_float else "i64"
    narrow, widen = ("truncf", "extf") if is_float else ("trunci", "extsi")
    rows = 1 if shape else 4
    buffer = f"memref<{len(ops) + 2}x{rows}x{of(wide)}>"
    flat = f"memref<{4 * (len(ops) + 2)}x{wide}>"
    raw = f"memref<{32 * (len(ops) + 2)}xi8>"

    def convert(result, how, value, source, target):
        if source == target:
            return f"{result} = arith.bitcast {value} : {of(source)} to {of(target)}"
        return f"{result} = arith.{how} {value} : {of(source)} to {of(target)}"

    lines = [
        f"func.func @{name}() {{",
        *(f"%i{i} = arith.constant {i} : index" for i in range(4 * len(ops) + 9)),
        f"%raw = gpu.alloc host_shared () : {raw}",
        f"%flat = memref.view %raw[%i0][] : {raw} to {flat}",
        f"%data = memref.view %raw[%i0][] : {raw} to {buffer}",
    ]
    for i, value in enumerate([a for a, _ in inputs] + [b for _, b in inputs]):
        lines += [f"%v{i} = arith.constant {value} : {wide}",
                  f"memref.store %v{i}, %flat[%i{i}] : {flat}"]
    lines += [
        "gpu.launch blocks(%bx, %by, %bz) in (%gx = %i1, %gy = %i1, %gz = %i1)",
        f"threads(%t, %ty, %tz) in (%sx = %i{rows}, %sy = %i1, %sz = %i1) {{",
    ]
    for i, operand in enumerate("ab"):
        lines += [f"%w{operand} = memref.load %data[%i{i}, %t] : {buffer}",
                  convert(f"%{operand}", narrow, f"%w{operand}", wide, scalar)]
    for i, text in enumerate(ops):
        for letter, element in ("T", scalar), ("B", "i1"), ("I", "i32"), ("L", "i64"):
            text = text.replace(letter, of(element))
        lines += ["scf.execute_region {", text, convert("%w", widen, "%r", scalar, wide),
                  f"memref.store %w, %data[%i{i + 2}, %t] : {buffer}", "scf.yield }"]
    return lines + [
        "gpu.terminator }",
        f"scf.for %i = %i8 to %i{4 * len(ops) + 8} step %i1 {{",
        f"%x = memref.load %flat[%i] : {flat}",
        f"%bits = arith.bitcast %x : {wide} to i64",
        "vector.print %bits : i64 }",
        "return }",
    ]


def main():
    lines, names, cases = [], [], []
    for scalar in ["i1", "i8", "i16", "i32", "i64", *TOLERANCES]:
        is_float = scalar in TOLERANCES
        bits = 0 if is_float else int(scalar[1:])
        ops = float_ops() if is_float else integer_ops(bits)
        inputs = FLOAT_INPUTS if is_float else INTEGER_INPUTS
        for shape in ["", "2x2"] if scalar in ("i16", "f16", "f32") else [""]:
            names.append(f"on_{scalar}_{shape}")
            lines += function_for(names[-1], scalar, ops, inputs, shape)
            for text, function in ops.items():
                for a, b in inputs:
                    want = function(a, b) if is_float else signed(
                        function(signed(a, bits), signed(b, bits)), bits)
                    cases.append((f"{text} with T = {shape} {scalar} on {a}, {b}", scalar, want))
    lines += ["func.func @main() {", *(f"call @{name}() : () -> ()" for name in names), "return }"]
    with open(sys.argv[1], "w") as file:
        file.write("\n".join(lines))

    output = subprocess.check_output([*sys.argv[2:], sys.argv[1]]).split()
    wrong = 0
    for (what, scalar, want), text in zip(cases, output, strict=True):
        got = int(text)
        if scalar in TOLERANCES:
            got = memoryview(got.to_bytes(8, sys.byteorder, signed=True)).cast("d")[0]
        if not (math.isclose(got, want, rel_tol=TOLERANCES[scalar]) if scalar in TOLERANCES
                else got == want):
            print(f"{what}: got {got}, want {want}")
            wrong += 1
    print(f"{len(cases)} results, {wrong} wrong")


main()
