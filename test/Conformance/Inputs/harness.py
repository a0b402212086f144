"""Runs the same MLIR code on the device and, through stock MLIR alone, on the CPU.

A case reads and writes 64-bit words, a fixed number for each thread. Many cases
make one program, which takes its words from stdin and writes them to stdout.
"""

import array
import contextlib
import math
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

TARGETS = [("gfx90a", 64), ("gfx942", 64), ("gfx950", 64)] + [
    (chip, wave) for chip in ("gfx1030", "gfx1100", "gfx1201") for wave in (32, 64)
]
# Exponent and mantissa bits.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
INTEGERS = ["i8", "i16", "i32", "i64"]
WORDS = "memref<?xi64>"
SHARED = "memref<256xi64, #gpu.address_space<workgroup>>"


def element(kind):
    return kind.rstrip(">").split("x")[-1]


def with_element(kind, scalar):
    return kind.replace(element(kind), scalar)


def width(kind):
    return int(element(kind).lstrip("bfi"))


def float_bits(value, kind):
    if kind == "bf16":
        return float_bits(value, "f32") >> 16
    return int.from_bytes(struct.pack({"f16": "e", "f32": "f", "f64": "d"}[kind], value), "little")


def float_value(bits, kind):
    if kind == "bf16":
        return float_value(bits << 16, "f32")
    code = {"f16": "e", "f32": "f", "f64": "d"}[kind]
    return struct.unpack(code, bits.to_bytes(width(kind) // 8, "little"))[0]


def quieted(bits, kind):
    is_nan = kind in FLOATS and math.isnan(float_value(bits, kind))
    return float_bits(math.nan, kind) if is_nan else bits


def edge_values(kind):
    """Bit patterns: zeros, denormals, infinities, NaNs, ties and the limits of the integers."""
    top = 1 << width(kind) - 1
    if kind in INTEGERS:
        values = [0, 1, 2, 3, 7, top - 1, top, top >> 1, (1 << width(kind) // 2) - 1, 0x1000001]
        return sorted({sign * value % (2 * top) for value in values for sign in (1, -1)})
    exponent, mantissa = FLOATS[kind]
    unit, infinity = 1 << mantissa, (1 << exponent) - 1 << mantissa
    values = [0, 1, unit - 1, unit, infinity - 1, infinity, infinity + 1, infinity + unit // 2]
    values += [float_bits(value, kind) for value in (0.5, 1.0, 1.5, 2.5, 3.0, 128.0, 32768.0)]
    if kind != "f16":
        values += [float_bits(2.0**power, kind) - below for power in (31, 63) for below in (0, 1)]
    return values + [value | top for value in values]


def random_value(rng, kind):
    """Any bit pattern, or one near enough to others for them to interact."""
    bits = rng.getrandbits(width(kind))
    choice = rng.random()
    if choice < 0.1:
        return rng.choice(edge_values(kind))
    if choice < 0.55:
        return bits
    if kind in INTEGERS:
        return rng.choice((1, -1)) * (bits >> rng.randrange(width(kind))) % (1 << width(kind))
    return float_bits(rng.uniform(-1, 1) * 2.0 ** rng.randrange(-6, 12), kind)


class Case:
    """The body of a kernel. `inputs` holds a list of words for each thread."""

    def __init__(self, name, inputs, block=64):
        self.name, self.inputs, self.block = name, inputs, block
        self.threads = len(inputs)
        # Lists of lines, with a barrier between each two.
        self.phases = [[]]
        self.labels = []
        self.count = 0

    def line(self, text):
        self.phases[-1].append(text)

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def op(self, text):
        name = self.fresh()
        self.line(f"{name} = {text}")
        return name

    @contextlib.contextmanager
    def region(self, opening):
        self.line(opening + " {")
        yield
        self.line("}")

    def constant(self, value, kind):
        """`value` is a bit pattern if `kind` is a float."""
        text = f"0x{value:X}" if element(kind) in FLOATS else str(value)
        return self.op(f"arith.constant {f'dense<{text}>' if '<' in kind else text} : {kind}")

    def cast(self, name, value, source, result):
        return value if source == result else self.op(f"{name} {value} : {source} to {result}")

    def select(self, condition, yes, no, kind):
        return self.op(
            f"arith.select {condition}, {yes}, {no} : {with_element(kind, 'i1')}, {kind}"
        )

    def position(self, slot, thread="%t"):
        return self.op(
            f"arith.addi {thread}, {self.constant(slot * self.threads, 'index')} : index"
        )

    def load(self, slot, kind, thread="%t"):
        word = self.op(f"memref.load %in[{self.position(slot, thread)}] : {WORDS}")
        bits = self.cast("arith.trunci", word, "i64", f"i{width(kind)}")
        return self.cast("arith.bitcast", bits, f"i{width(kind)}", kind)

    def bits(self, value, kind):
        """A float's bits, with one pattern for every NaN, whose payload IEEE 754 leaves open."""
        if element(kind) not in FLOATS:
            return value
        integer = with_element(kind, f"i{width(kind)}")
        is_nan = self.op(f"arith.cmpf uno, {value}, {value} : {kind}")
        bits = self.cast("arith.bitcast", value, kind, integer)
        return self.select(is_nan, self.constant(-1, integer), bits, integer)

    def word(self, value, kind):
        return self.cast("arith.extui", self.bits(value, kind), f"i{width(kind)}", "i64")

    def output(self, label):
        """Adds a word to each thread's results, and returns its slot. It starts as 0."""
        self.labels.append(label)
        return len(self.labels) - 1

    def store(self, label, value, kind):
        word, position = self.word(value, kind), self.position(self.output(label))
        self.line(f"memref.store {word}, %out[{position}] : {WORDS}")


def body(lines, shared):
    return "\n".join(lines).replace("SHARED", shared)


def device_code(case, name):
    uses_shared = len(case.phases) > 1
    phases = "\ngpu.barrier\n".join(body(phase, SHARED) for phase in case.phases)
    return f"""gpu.func @{name}(%in: {WORDS}, %out: {WORDS})
        {f"workgroup(%shared: {SHARED})" if uses_shared else ""} kernel {{
      %t = gpu.global_id x
      %group = gpu.block_id x
      %local = gpu.thread_id x
      {phases}
      gpu.return
    }}"""


def cpu_code(case, name):
    phases = "\n".join(
        f"""scf.for %local = %zero to %block step %one {{
          %t = arith.addi %first, %local : index
          {body(phase, "memref<256xi64>")}
        }}"""
        for phase in case.phases
    )
    # x86's own conversion to bf16 flushes denormals.
    return f"""func.func @{name}(%in: {WORDS}, %out: {WORDS}, %groups: index, %block: index)
        attributes {{passthrough = [["target-features", "-avx512bf16,-avxneconvert"]]}} {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %shared = memref.alloca() : memref<256xi64>
      scf.for %group = %zero to %groups step %one {{
        %first = arith.muli %group, %block : index
        {phases}
      }}
      return
    }}"""


def program(cases, on_device):
    code, calls = [], []
    for i, case in enumerate(cases):
        code.append((device_code if on_device else cpu_code)(case, f"case{i}"))
        run = f"func.call @case{i}(%in, %out, %groups, %block)"
        run += f" : ({WORDS}, {WORDS}, index, index) -> ()"
        if on_device:
            run = f"""gpu.launch_func @kernels::@case{i} blocks in (%groups, %one, %one)
              threads in (%block, %one, %one) args(%in : {WORDS}, %out : {WORDS})"""
        calls.append(
            f"""scf.execute_region {{
          %groups = arith.constant {case.threads // case.block} : index
          %block = arith.constant {case.block} : index
          %reads = arith.constant {case.threads * len(case.inputs[0])} : index
          %writes = arith.constant {case.threads * len(case.labels)} : index
          %in = func.call @receive(%reads) : (index) -> {WORDS}
          %out = func.call @receive(%writes) : (index) -> {WORDS}
          {run}
          func.call @send(%out, %writes) : ({WORDS}, index) -> ()
          scf.yield
        }}"""
        )

    def transfer(function, file):
        return f"""%start = memref.extract_aligned_pointer_as_index %host : {WORDS} -> index
          %eight = arith.constant 8 : index
          %bytes = arith.muli %count, %eight : index
          %file = arith.constant {file} : i32
          %done = func.call @{function}(%file, %start, %bytes) : (i32, index, index) -> index"""

    allocate = "gpu.alloc" if on_device else "memref.alloc"
    copy = f"gpu.memcpy {{0}}, {{1}} : {WORDS}, {WORDS}"
    copy = copy if on_device else f"memref.copy {{1}}, {{0}} : {WORDS} to {WORDS}"
    code, calls = "\n".join(code), "\n".join(calls)
    return f"""module attributes {{gpu.container_module}} {{
      {f"gpu.module @kernels {{ {code} }}" if on_device else code}
      func.func private @read(i32, index, index) -> index
      func.func private @write(i32, index, index) -> index
      func.func @receive(%count: index) -> {WORDS} attributes {{no_inline}} {{
        %host = memref.alloc(%count) : {WORDS}
        {transfer("read", 0)}
        %words = {allocate}(%count) : {WORDS}
        {copy.format("%words", "%host")}
        return %words : {WORDS}
      }}
      func.func @send(%words: {WORDS}, %count: index) attributes {{no_inline}} {{
        %host = memref.alloc(%count) : {WORDS}
        {copy.format("%host", "%words")}
        {transfer("write", 1)}
        return
      }}
      func.func @main() {{
        %one = arith.constant 1 : index
        {calls}
        return
      }}
    }}"""


def execute(cases, on_device, commands):
    """Returns results[case][slot][thread]. A program that fails is kept."""
    words = array.array("Q")
    for case in cases:
        for column in zip(*case.inputs):
            words.extend(column)
        words.extend([0] * (case.threads * len(case.labels)))
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as taken:
        given.write(words.tobytes())
        given.seek(0)
        path = Path(tempfile.mkdtemp()) / "program.mlir"
        path.write_text(program(cases, on_device))
        for command in commands(str(path)):
            if subprocess.run(command, stdin=given, stdout=taken, timeout=900).returncode:
                sys.exit(f"failed: {' '.join(command)}")
        shutil.rmtree(path.parent)
        taken.seek(0)
        results = iter(array.array("Q", taken.read()))
    return [[[next(results) for _ in range(case.threads)] for _ in case.labels] for case in cases]


def run_on_cpu(cases):
    """Not optimised, so that the oracle shares no optimiser's mistake with the device."""
    passes = [
        "convert-scf-to-cf",
        "convert-vector-to-llvm",
        "convert-arith-to-llvm",
        "convert-to-llvm",
        "reconcile-unrealized-casts",
    ]
    helpers = (
        Path(shutil.which("mlir-runner")).resolve().parents[1] / "lib/libmlir_c_runner_utils.so"
    )
    return execute(
        cases,
        False,
        lambda path: [
            ["mlir-opt", path, "-o", f"{path}.llvm", *(f"--{name}" for name in passes)],
            [
                "mlir-runner",
                f"{path}.llvm",
                "--entry-point-result=void",
                f"--shared-libs={helpers}",
            ],
        ],
    )


def targets():
    """With a real GPU there is one target, and it is not ours to choose."""
    return [None] if os.environ.get("HSACO_DEVICE") == "gpu" else TARGETS


def run_on_device(cases, target, flags=()):
    if target:
        flags = ["--device=emulator", f"--chip={target[0]}", f"--wave-size={target[1]}", *flags]
    return execute(cases, True, lambda path: [["mlir-rocm-runner", path, "--verify", *flags]])


class Tally:
    def __init__(self):
        self.compared = self.wrong = 0

    def compare(self, target, cases, got, wanted, agree=lambda case, got, wanted: got == wanted):
        """Prints the first wrong thread of each result."""
        for case, got_slots, wanted_slots in zip(cases, got, wanted, strict=True):
            for label, ours, theirs in zip(case.labels, got_slots, wanted_slots, strict=True):
                wrong = [t for t in range(case.threads) if not agree(case, ours[t], theirs[t])]
                self.compared += case.threads
                self.wrong += len(wrong)
                for t in wrong[:1]:
                    right = hex(theirs[t]) if isinstance(theirs[t], int) else theirs[t]
                    print(
                        f"{target}: {case.name}: {label}: {len(wrong)} wrong; thread {t} with "
                        f"{[hex(word) for word in case.inputs[t][:3]]} gave {ours[t]:#x}, "
                        f"not {right}",
                        flush=True,
                    )

    def finish(self):
        print(f"{self.compared} values compared, {self.wrong} wrong")
        sys.exit(1 if self.wrong or not self.compared else 0)
