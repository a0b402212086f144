# REQUIRES: pytest
# UNSUPPORTED: sanitizers
# RUN: %{pytest} %s
"""Whole programs of linalg and mapped loops against NumPy."""

import re
import subprocess

import numpy as np
import pytest

RANDOM = np.random.default_rng(2)
A, B = (RANDOM.integers(-4, 5, shape).astype(np.float32) for shape in [(37, 20), (20, 9)])
PRINT = """func.func @show(%all: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %all, %c0 : memref<?x?xf32>
  %columns = memref.dim %all, %c1 : memref<?x?xf32>
  scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
    %x = memref.load %all[%i, %j] : memref<?x?xf32>
    vector.print %x : f32
  }
  return
}"""


def dense(array):
    return f'dense<"0x{array.tobytes().hex()}">'


def run(program, *flags):
    command = ["mlir-rocm-runner", "-", "--device=emulator", "--check", "--verify", *flags]
    done = subprocess.run(command, input=program, capture_output=True, text=True)
    assert done.returncode == 0 and "not verified" not in done.stderr, done.stderr
    launches = int(re.search(r"verified (\d+)", done.stderr)[1])
    return np.array(done.stdout.split(), np.float32), launches, done.stderr


def on_tensors(body, type, functions=""):
    return f"""{PRINT} {functions}
    func.func @main() {{
      %a = arith.constant {dense(A)} : tensor<37x20xf32>
      %b = arith.constant {dense(B)} : tensor<20x9xf32>
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      {body}
      %any = tensor.cast %result : {type} to tensor<?x?xf32>
      %buffer = bufferization.to_buffer %any read_only : tensor<?x?xf32> to memref<?x?xf32>
      call @show(%buffer) : (memref<?x?xf32>) -> ()
      return
    }}"""


def softmax(x):
    powers = np.exp(x - x.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


TENSOR_CASES = {
    "product of dynamic shapes, in a function": (
        """%x = tensor.cast %a : tensor<37x20xf32> to tensor<?x20xf32>
           %result = call @times(%x, %b) : (tensor<?x20xf32>, tensor<20x9xf32>)
             -> tensor<?x9xf32>""",
        "tensor<?x9xf32>",
        """func.func @times(%x: tensor<?x20xf32>, %y: tensor<20x9xf32>) -> tensor<?x9xf32> {
             %c0 = arith.constant 0 : index
             %zero = arith.constant 0.0 : f32
             %rows = tensor.dim %x, %c0 : tensor<?x20xf32>
             %empty = tensor.empty(%rows) : tensor<?x9xf32>
             %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x9xf32>) -> tensor<?x9xf32>
             %p = linalg.matmul ins(%x, %y : tensor<?x20xf32>, tensor<20x9xf32>)
               outs(%zeros : tensor<?x9xf32>) -> tensor<?x9xf32>
             return %p : tensor<?x9xf32>
           }""",
        A @ B,
    ),
    "softmax": (
        """%empty = tensor.empty() : tensor<20x9xf32>
           %result = linalg.softmax dimension(1) ins(%b : tensor<20x9xf32>)
             outs(%empty : tensor<20x9xf32>) -> tensor<20x9xf32>""",
        "tensor<20x9xf32>",
        "",
        softmax(B),
    ),
    "sums of columns, and of all": (
        """%zeros = arith.constant dense<0.0> : tensor<9xf32>
           %sums = linalg.reduce {arith.addf} ins(%b : tensor<20x9xf32>)
             outs(%zeros : tensor<9xf32>)
             dimensions = [0]
           %none = tensor.from_elements %zero : tensor<f32>
           %total = linalg.reduce {arith.addf} ins(%sums : tensor<9xf32>) outs(%none : tensor<f32>)
             dimensions = [0]
           %one = tensor.expand_shape %total [] output_shape [1] : tensor<f32> into tensor<1xf32>
           %both = tensor.concat dim(0) %sums, %one : (tensor<9xf32>, tensor<1xf32>)
             -> tensor<10xf32>
           %result = tensor.expand_shape %both [[0, 1]] output_shape [2, 5]
             : tensor<10xf32> into tensor<2x5xf32>""",
        "tensor<2x5xf32>",
        "",
        np.append(B.sum(0), B.sum()),
    ),
    "arithmetic in a loop": (
        """%result = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %b) -> tensor<20x9xf32> {
             %twice = arith.addf %x, %x : tensor<20x9xf32>
             %next = arith.subf %twice, %x : tensor<20x9xf32>
             %more = arith.mulf %next, %b : tensor<20x9xf32>
             scf.yield %more : tensor<20x9xf32>
           }""",
        "tensor<20x9xf32>",
        "",
        B**4,
    ),
    "slices and a transpose": (
        """%part = tensor.extract_slice %a[1, 2] [9, 5] [3, 2]
              : tensor<37x20xf32> to tensor<9x5xf32>
           %empty = tensor.empty() : tensor<5x9xf32>
           %turned = linalg.transpose ins(%part : tensor<9x5xf32>) outs(%empty : tensor<5x9xf32>)
             permutation = [1, 0]
           %result = tensor.insert_slice %turned into %b[15, 0] [5, 9] [1, 1]
             : tensor<5x9xf32> into tensor<20x9xf32>""",
        "tensor<20x9xf32>",
        "",
        np.vstack([B[:15], A[1:28:3, 2:12:2].T]),
    ),
    "a schedule of tiles": (
        """%zeros = arith.constant dense<0.0> : tensor<37x9xf32>
           %result = scf.forall (%i) = (0) to (37) step (8) shared_outs(%out = %zeros)
             -> tensor<37x9xf32> {
             %n = affine.min affine_map<(i) -> (8, 37 - i)>(%i)
             %rows = tensor.extract_slice %a[%i, 0] [%n, 20] [1, 1]
               : tensor<37x20xf32> to tensor<?x20xf32>
             %tile = tensor.extract_slice %out[%i, 0] [%n, 9] [1, 1]
               : tensor<37x9xf32> to tensor<?x9xf32>
             %squares = arith.mulf %b, %b : tensor<20x9xf32>
             %p = linalg.matmul ins(%rows, %squares : tensor<?x20xf32>, tensor<20x9xf32>)
               outs(%tile : tensor<?x9xf32>) -> tensor<?x9xf32>
             scf.forall.in_parallel {
               tensor.parallel_insert_slice %p into %out[%i, 0] [%n, 9] [1, 1]
                 : tensor<?x9xf32> into tensor<37x9xf32>
             }
           } {mapping = [#gpu.block<x>]}""",
        "tensor<37x9xf32>",
        "",
        A @ B**2,
    ),
}


@pytest.mark.parametrize("name", TENSOR_CASES)
def test_tensors(name):
    *parts, expected = TENSOR_CASES[name]
    found, launches, messages = run(on_tensors(*parts))
    assert launches and "warning" not in messages
    np.testing.assert_allclose(found, expected.ravel(), rtol=2e-5)


def test_buffers_are_freed():
    """A hundred results of 1 MiB fit a device of 16 MiB."""
    body = """%c100 = arith.constant 100 : index
      %ones = arith.constant dense<1.0> : tensor<512x512xf32>
      %sum = scf.for %i = %c0 to %c100 step %c1 iter_args(%x = %ones) -> tensor<512x512xf32> {
        %next = func.call @add(%x, %ones) : (tensor<512x512xf32>, tensor<512x512xf32>)
          -> tensor<512x512xf32>
        scf.yield %next : tensor<512x512xf32>
      }
      %corner = tensor.extract %sum[%c1, %c1] : tensor<512x512xf32>
      %result = tensor.from_elements %corner : tensor<1x1xf32>"""
    add = """func.func @add(%x: tensor<512x512xf32>, %y: tensor<512x512xf32>)
          -> tensor<512x512xf32> {
      %empty = tensor.empty() : tensor<512x512xf32>
      %z = linalg.add ins(%x, %y : tensor<512x512xf32>, tensor<512x512xf32>)
        outs(%empty : tensor<512x512xf32>) -> tensor<512x512xf32>
      return %z : tensor<512x512xf32>
    }"""
    command = ["env", "HSACO_EMULATOR_MEMORY=16M", "mlir-rocm-runner", "-", "--device=emulator"]
    program = on_tensors(body, "tensor<1x1xf32>", add)
    assert subprocess.check_output(command, input=program, text=True) == "101\n"


def on_memrefs(body, allocation="memref.alloc()"):
    return f"""{PRINT}
    memref.global constant @a : memref<37x20xf32> = {dense(A)}
    memref.global @state : memref<37x20xf32> = dense<0.0>
    func.func @main() {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c20 = arith.constant 20 : index
      %c37 = arith.constant 37 : index
      %a = memref.get_global @a : memref<37x20xf32>
      %out = {allocation} : memref<37x20xf32>
      memref.copy %a, %out : memref<37x20xf32> to memref<37x20xf32>
      {body}
      %any = memref.cast %out : memref<37x20xf32> to memref<?x?xf32>
      call @show(%any) : (memref<?x?xf32>) -> ()
      return
    }}"""


DOUBLE = """%x = memref.load %out[%i, %j] : memref<37x20xf32>
            %y = arith.addf %x, %x : f32
            memref.store %y, %out[%i, %j] : memref<37x20xf32>"""


def mapped(*processors):
    entry = "#gpu.loop_dim_map<processor = {}, map = (d0) -> (d0), bound = (d0) -> (d0)>"
    return f"{{mapping = [{', '.join(map(entry.format, processors))}]}}"


def scaled(where):
    return np.where(where(*np.indices(A.shape)), 2 * A, A)


MEMREF_CASES = {
    "linalg": (
        """linalg.add ins(%a, %out : memref<37x20xf32>, memref<37x20xf32>)
             outs(%out : memref<37x20xf32>)""",
        2 * A,
    ),
    "parallel with steps": (
        f"""scf.parallel (%i, %j) = (%c1, %c2) to (%c37, %c20) step (%c2, %c1) {{ {DOUBLE} }}
            {mapped("block_x", "thread_y")}""",
        scaled(lambda i, j: (i % 2 == 1) & (j >= 2)),
    ),
    "a bound that only the block knows": (
        f"""scf.parallel (%i) = (%c0) to (%c37) step (%c1) {{
              %end = arith.minsi %i, %c20 : index
              scf.parallel (%j) = (%c0) to (%end) step (%c1) {{ {DOUBLE} }} {mapped("thread_x")}
            }} {mapped("block_y")}""",
        scaled(lambda i, j: j < i),
    ),
    "linear ids": (
        f"""scf.forall (%i, %j) in (37, 20) {{ {DOUBLE} }}
            {{mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}}""",
        2 * A,
    ),
    "a block's own writes, between its threads' phases": (
        """scf.forall (%i) in (37) {
              %row = memref.alloc() : memref<20xf32>
              scf.forall (%u, %v) in (4, 5) {
                %j = affine.apply affine_map<(u, v) -> (u * 5 + v)>(%u, %v)
                %x = memref.load %out[%i, %j] : memref<37x20xf32>
                memref.store %x, %row[%j] : memref<20xf32>
              } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
              %first = memref.load %row[%c0] : memref<20xf32>
              %twice = arith.addf %first, %first : f32
              memref.store %twice, %row[%c0] : memref<20xf32>
              scf.forall (%j) in (20) {
                %back = affine.apply affine_map<(j) -> (19 - j)>(%j)
                %x = memref.load %row[%back] : memref<20xf32>
                %old = memref.load %out[%i, %j] : memref<37x20xf32>
                %new = arith.addf %old, %x : f32
                memref.store %new, %out[%i, %j] : memref<37x20xf32>
              } {mapping = [#gpu.thread<x>]}
              memref.dealloc %row : memref<20xf32>
            } {mapping = [#gpu.block<x>]}""",
        A + scaled(lambda i, j: j == 0)[:, ::-1],
    ),
    "a block's atomic, whose result its threads use": (
        """scf.forall (%i) in (37) {
              %one = arith.constant 1.0 : f32
              %was = memref.atomic_rmw assign %one, %out[%i, %c0] : (f32, memref<37x20xf32>) -> f32
              scf.forall (%j) in (20) {
                memref.store %was, %out[%i, %j] : memref<37x20xf32>
              } {mapping = [#gpu.thread<x>]}
            } {mapping = [#gpu.block<x>]}""",
        np.repeat(A[:, :1], 20, 1),
    ),
}


@pytest.mark.parametrize("name", MEMREF_CASES)
def test_memrefs(name):
    body, expected = MEMREF_CASES[name]
    found, launches, _ = run(on_memrefs(body))
    assert launches == 1 and (found == expected.ravel()).all()


LAUNCH = f"""gpu.launch blocks(%i, %by, %bz) in (%gx = %c37, %gy = %c1, %gz = %c1)
                        threads(%j, %ty, %tz) in (%nx = %c20, %ny = %c1, %nz = %c1) {{
               {DOUBLE}
               gpu.terminator
             }}"""


@pytest.mark.parametrize("how", ["memref.alloc()", "memref.alloca()", "memref.get_global @state"])
def test_place_buffers(how):
    program = on_memrefs(LAUNCH, how)
    assert (run(program, "--place-buffers")[0] == 2 * A.ravel()).all()
    command = ["mlir-rocm-runner", "-", "--device=emulator"]
    done = subprocess.run(command, input=program, capture_output=True, text=True)
    assert done.returncode == 1 and "--place-buffers" in done.stderr


def test_host_loops_stay_on_the_host():
    plain = f"scf.forall (%i, %j) in (37, 20) {{ {DOUBLE} }}"
    found, launches, messages = run(on_memrefs(plain))
    assert (launches, "warning" in messages) == (0, False) and (found == 2 * A.ravel()).all()
    prints = "scf.forall (%i) in (2) { vector.print %i : index } {mapping = [#gpu.block<x>]}"
    found, launches, messages = run(on_memrefs(prints))
    assert list(found[:2]) == [0, 1] and "this 'scf.forall' runs on the host" in messages
