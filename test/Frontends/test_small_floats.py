# REQUIRES: pytest
# UNSUPPORTED: sanitizers
# RUN: %{pytest} %s
"""Conversions of fp8, fp6 and fp4 against APFloat."""

import functools
import re
import subprocess

import hsaco
import numpy as np
import pytest

SCALE = "f8E8M0FNU"
WITHOUT_NAN = ["f6E3M2FN", "f6E2M3FN", "f4E2M1FN"]
SMALL = "f8E5M2 f8E5M2FNUZ f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E3M4".split()
SMALL += [SCALE, *WITHOUT_NAN]
MODES = {
    "": "tonearest",
    "downward": "downward",
    "upward": "upward",
    "toward_zero": "towardzero",
    "to_nearest_away": "tonearestaway",
}


def width(type):
    return int(re.search(r"\d+", type)[0])


def convert(bits, source, target, mode="tonearest"):
    command = ["convert-floats", source, target, f"round.{mode}"]
    given = bits.astype(np.uint64).tobytes()
    return np.frombuffer(subprocess.check_output(command, input=given), np.uint64)


def values(bits, type):
    return convert(bits, type, "f64").view(np.float64)


def inputs(source, target):
    """Every pattern of up to 16 bits; else those at and around each value and each tie."""
    if width(source) <= 16:
        bits = np.arange(1 << width(source), dtype=np.uint64)
    else:
        exact = np.unique(np.abs(values(np.arange(1 << width(target)), target)))
        exact = exact[np.isfinite(exact)]
        exact = np.append(exact, [2 * exact[-1] - exact[-2], 2 * exact[-1]])
        points = [*exact, *(exact[1:] + exact[:-1]) / 2, 1e-44, 3e38, np.inf, np.nan]
        with np.errstate(over="ignore"):
            points = np.array(points, f"f{width(source) // 8}")
        bits = np.append(points, -points).view(f"u{width(source) // 8}")
        bits = np.concatenate([bits - 1, bits, bits + 1]).astype(np.uint64)
    # APFloat has no result for what the type cannot hold at all.
    numbers = values(bits, source)
    if target == SCALE:
        return bits[(numbers >= 2.0**-127) & (numbers < 2.0**127)]
    return bits[np.isfinite(numbers)] if target in WITHOUT_NAN else bits


@functools.cache
def cases():
    listed = [(small, wide, "") for small in SMALL for wide in ("f16", "bf16", "f32", "f64")]
    listed += [(wide, small, "") for small, wide, _ in listed]
    listed += [("f32", small, mode) for small in SMALL for mode in list(MODES)[1:]]
    listed += [("f4E2M1FN", "f8E4M3FN", ""), ("f8E5M2", "f6E3M2FN", "")]
    result = []
    for source, target, mode in listed:
        bits = inputs(source, target)
        rounding = "towardzero" if (target, mode) == (SCALE, "") else MODES[mode]
        expected = values(convert(bits, source, target, rounding), target)
        result.append((source, target, mode, bits, expected))
    return result


def step(source, target, mode, shape):
    """Converts the word or words of %x to those of %y."""

    def of(type):
        return f"vector<{shape}x{type}>" if shape else type

    def resize(name, value, old, new):
        op = "bitcast" if old == new else "trunci" if old > new else "extui"
        return f"{name} = arith.{op} {value} : {of(f'i{old}')} to {of(f'i{new}')}"

    op = "extf" if width(source) < width(target) else "truncf"
    return f"""{resize('%bits', '%x', 64, width(source))}
      %from = arith.bitcast %bits : {of(f'i{width(source)}')} to {of(source)}
      %to = arith.{op} %from {mode} : {of(source)} to {of(target)}
      %result = arith.bitcast %to : {of(target)} to {of(f'i{width(target)}')}
      {resize('%y', '%result', width(target), 64)}"""


def check(found, case):
    source, target, mode, bits, expected = case
    found = values(found, target)
    wrong = (found.view(np.uint64) != expected.view(np.uint64)) & ~(
        np.isnan(found) & np.isnan(expected)
    )
    assert not wrong.any(), (source, target, mode, values(bits, source)[wrong], found[wrong])


@pytest.mark.parametrize(
    "chip, shape", [("gfx942", ""), ("gfx950", "2"), ("gfx1201", ""), ("gfx1030", "")]
)
def test_on_the_device(chip, shape):
    word = f"vector<{shape}xi64>" if shape else "i64"
    kernels = [
        f"""gpu.func @k{number}(%a: memref<?x{word}>) kernel {{
          %i = gpu.global_id x
          %x = memref.load %a[%i] : memref<?x{word}>
          {step(*case[:3], shape)}
          memref.store %y, %a[%i] : memref<?x{word}>
          gpu.return
        }}"""
        for number, case in enumerate(cases())
    ]
    with hsaco.Device("emulator", chip=chip) as device:
        module = device.load(device.compile(f"gpu.module @m {{{' '.join(kernels)}}}"))
        for number, case in enumerate(cases()):
            count = len(case[3])
            words = np.resize(case[3], count + -count % 512)
            shaped = words.reshape(-1, int(shape)) if shape else words
            module[f"k{number}"].launch(shaped, grid=len(shaped) // 256, block=256)
            check(words[:count], case)


def test_on_the_host():
    chosen = [case for case in cases() if len(case[3]) < 1 << 15]
    program = []
    for number, (source, target, mode, bits, _) in enumerate(chosen):
        array = f"memref<{len(bits)}xi64>"
        program.append(
            f"""memref.global @g{number} : {array} = dense<"0x{bits.tobytes().hex()}">
            func.func @f{number}() {{
              %a = memref.get_global @g{number} : {array}
              affine.for %i = 0 to {len(bits)} {{
                %x = memref.load %a[%i] : {array}
                {step(source, target, mode, "")}
                vector.print %y : i64
              }}
              return
            }}"""
        )
    calls = " ".join(f"call @f{number}() : () -> ()" for number in range(len(chosen)))
    program.append(f"func.func @main() {{ {calls}\n return }}")
    output = subprocess.check_output(["mlir-rocm-runner", "-"], input="\n".join(program), text=True)
    words = np.array(output.split(), np.int64).view(np.uint64)
    for case, found in zip(chosen, np.split(words, np.cumsum([len(c[3]) for c in chosen]))):
        check(found, case)


def test_integers():
    source = """gpu.module @m { gpu.func @k(%a: memref<?xi32>) kernel {
      %i = gpu.global_id x
      %x = memref.load %a[%i] : memref<?xi32>
      %small = arith.sitofp %x : i32 to f8E4M3FN
      %y = arith.fptosi %small : f8E4M3FN to i32
      memref.store %y, %a[%i] : memref<?xi32>
      gpu.return
    }}"""
    numbers = np.arange(-448, 448, dtype=np.int32)
    expected = values(convert(numbers.astype("f8").view("u8"), "f64", "f8E4M3FN"), "f8E4M3FN")
    with hsaco.Device("emulator", chip="gfx1100") as device:
        device.load(device.compile(source))["k"].launch(numbers, grid=7, block=128)
    assert (numbers == expected).all()
