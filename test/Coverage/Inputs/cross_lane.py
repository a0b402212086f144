"""Run shuffles and reductions, and compare every thread's result with a model.

usage: cross_lane.py WORK_FILE LANES RUNNER...
"""

import re
import subprocess
import sys
from functools import reduce

LANES = int(sys.argv[2])
SKIPPED = -2


def value(thread):
    return (thread * 37 + 11) % 101


def shuffle(mode, offset, width, element="i32", is_constant=True):
    """Gives -1 where the result is not valid."""
    def model(thread, threads):
        segment = 1 << (width - 1).bit_length()
        own = thread % segment
        source = dict(xor=own ^ offset, up=own - offset, down=own + offset, idx=offset)[mode]
        return value(thread - own + source) if 0 <= source < width else -1

    def operand(name, number):
        constant = f"arith.constant {number} : i32"
        return f"%{name} = {constant}" if is_constant else (
            f"%{name}0 = {constant} %{name} = arith.addi %{name}0, %zero : i32")

    there, back = {
        "i32": ("arith.bitcast %v : i32 to i32", "arith.bitcast %s : i32 to i32"),
        "i8": ("arith.trunci %v : i32 to i8", "arith.extui %s : i8 to i32"),
        "f64": ("arith.sitofp %v : i32 to f64", "arith.fptosi %s : f64 to i32"),
        "vector<3xi32>": ("vector.broadcast %v : i32 to vector<3xi32>",
                          "vector.extract %s[2] : i32 from vector<3xi32>"),
    }[element]
    return (f"{operand('o', offset)} {operand('w', width)} %x = {there} "
            f"%s, %ok = gpu.shuffle {mode} %x, %o, %w : {element} %y = {back} "
            "%no = arith.constant -1 : i32 %r = arith.select %ok, %y, %no : i32"), model


def subgroup_reduce(kind, function, size=None, stride=1, takes_part=lambda thread: True):
    def model(thread, threads):
        span = size * stride if size else LANES
        first = thread // span * span + thread % stride
        members = range(first, min(first // span * span + span, threads), stride)
        return reduce(function, [value(m) for m in members if takes_part(m)])

    cluster = f"cluster(size = {size}, stride = {stride})" if size else ""
    return f"%r = gpu.subgroup_reduce {kind} %v {cluster} : (i32) -> i32", model


def in_some_lanes(size, stride):
    """A reduction that only the threads with an odd value reach."""
    text, model = subgroup_reduce("add", int.__add__, size, stride, lambda t: value(t) % 2)
    return ("%odd = arith.trunci %v : i32 to i1 %r = scf.if %odd -> i32 { "
            f"{text.replace('%r', '%s')} scf.yield %s : i32 }} else {{ "
            f"%s = arith.constant {SKIPPED} : i32 scf.yield %s : i32 }}",
            lambda thread, threads: model(thread, threads) if value(thread) % 2 else SKIPPED)


def all_reduce(text, function):
    return text, lambda thread, threads: reduce(function, map(value, range(threads)))


SHUFFLES = [
    *(shuffle("xor", offset, LANES) for offset in (1, 16, LANES // 2, LANES - 1)),
    *(shuffle(mode, 5, width) for mode in ("up", "down", "idx") for width in (8, LANES)),
    shuffle("xor", 16, 8), shuffle("down", 3, 12), shuffle("idx", 0, 1),
    shuffle("up", LANES - 7, LANES, "f64", False), shuffle("xor", 3, 32, "i8", False),
    shuffle("idx", LANES - 2, LANES, "vector<3xi32>"),
    (f"%r, %ok = gpu.rotate %v, 9, {LANES} : i32",
     lambda t, n: value(t // LANES * LANES + (t + 9) % LANES)),
    ("%l = arith.constant 19 : i32 %r = gpu.subgroup_broadcast %v, specific_lane %l : i32",
     lambda t, n: value(t // LANES * LANES + 19)),
]
REDUCTIONS = [
    subgroup_reduce("add", int.__add__), subgroup_reduce("minsi", min),
    subgroup_reduce("xor", int.__xor__, 8), subgroup_reduce("add", int.__add__, 4, 2),
    subgroup_reduce("maxui", max, 2, LANES // 2),
    in_some_lanes(None, 1), in_some_lanes(LANES // 4, 4),
    ("%f = arith.sitofp %v : i32 to f64 %s = gpu.subgroup_reduce add %f : (f64) -> f64 "
     "%r = arith.fptosi %s : f64 to i32", subgroup_reduce("add", int.__add__)[1]),
    all_reduce("%r = gpu.all_reduce add %v uniform {} : (i32) -> i32", int.__add__),
    all_reduce("%f = arith.sitofp %v : i32 to f16 "
               "%s = gpu.all_reduce minimumf %f {} : (f16) -> f16 "
               "%r = arith.fptosi %s : f16 to i32", min),
    # A body that does not commute: the last value over 90, or else the first.
    all_reduce("%r = gpu.all_reduce %v uniform { ^bb0(%a: i32, %b: i32): "
               "%k = arith.constant 90 : i32 %big = arith.cmpi sgt, %b, %k : i32 "
               "cf.cond_br %big, ^bb1, ^bb2 ^bb1: gpu.yield %b : i32 ^bb2: gpu.yield %a : i32 "
               "} : (i32) -> i32", lambda a, b: b if b > 90 else a),
    # In a loop, the second round reuses the workgroup memory of the first.
    ("%r = scf.for %i = %c0 to %two step %c1 iter_args(%x = %v) -> i32 { "
     "%s = gpu.all_reduce add %x uniform {} : (i32) -> i32 scf.yield %s : i32 }",
     lambda t, n: n * sum(map(value, range(n)))),
]


def function_for(name, cases, known_width):
    """Takes the block's width; its height is 3. A known width is a constant instead."""
    out = f"memref<{len(cases)}x?xi32>"
    lines = [
        f"func.func @{name}(%given: index, %zero: i32, %two: index) {{",
        *(f"%c{i} = arith.constant {i} : index" for i in range(len(cases) + 1)),
        f"%width = arith.constant {known_width} : index" if known_width else
        "%width = arith.addi %given, %c0 : index",
        "%n = arith.muli %width, %c3 : index",
        f"%out = gpu.alloc host_shared (%n) : {out}",
        "gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)",
        "threads(%tx, %ty, %tz) in (%sx = %width, %sy = %c3, %sz = %c1) {",
        "%t = affine.apply affine_map<()[x, y, w] -> (x + y * w)>()[%tx, %ty, %sx]",
        "%index = affine.apply affine_map<()[t] -> ((t * 37 + 11) mod 101)>()[%t]",
        "%v = arith.index_cast %index : index to i32",
    ]
    for i, (text, _) in enumerate(cases):
        # Each case gets names of its own.
        lines += [re.sub(r"%(?!(v|zero|two|c0|c1)\b)", f"%case{i}_", text),
                  f"memref.store %case{i}_r, %out[%c{i}, %t] : {out}"]
    return lines + [
        "gpu.terminator }",
        f"scf.for %i = %c0 to %c{len(cases)} step %c1 {{ scf.for %t = %c0 to %n step %c1 {{",
        f"%x = memref.load %out[%i, %t] : {out} vector.print %x : i32 }} }}",
        "return }",
    ]


def main():
    lines = function_for("shuffles", SHUFFLES, 64) + function_for("any_size", REDUCTIONS, 0)
    runs = [("shuffles", SHUFFLES, 64)] + [("any_size", REDUCTIONS, w) for w in (1, 11, 37, 341)]
    for width in (5, 32, 64):
        lines += function_for(f"known_{width}", REDUCTIONS, width)
        runs.append((f"known_{width}", REDUCTIONS, width))
    lines += ["func.func @main() { %zero = arith.constant 0 : i32 %two = arith.constant 2 : index"]
    for i, (name, _, width) in enumerate(runs):
        lines += [f"%w{i} = arith.constant {width} : index",
                  f"call @{name}(%w{i}, %zero, %two) : (index, i32, index) -> ()"]
    with open(sys.argv[1], "w") as file:
        file.write("\n".join(lines + ["return }"]))

    output = iter(subprocess.check_output([*sys.argv[3:], sys.argv[1]]).split())
    count = wrong = 0
    for name, cases, width in runs:
        threads = 3 * width
        for text, model in cases:
            got = [int(next(output)) for _ in range(threads)]
            want = [model(thread, threads) for thread in range(threads)]
            count, wrong = count + 1, wrong + (got != want)
            if got != want:
                print(f"{name} with {threads} threads: {text}\n  got {got}\n  want {want}")
    print(f"{count} cases, {wrong} wrong")


main()
