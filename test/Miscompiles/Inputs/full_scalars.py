"""Print a kernel that stores to far private arrays while COUNT scalars are live."""

import sys

count = int(sys.argv[1])
hold = "\n".join(
    f"%factor{i} = arith.constant {777 * i * i + 991} : i32\n"
    f"%product{i} = arith.muli %x0, %factor{i} : i32\n"
    f"%scalar{i} = rocdl.readfirstlane %product{i} : i32"
    for i in range(count)
)
use = "\n".join(
    f"%square{i} = arith.muli %x{i}, %x{i} : i32\n"
    f"%x{i + 1} = arith.xori %square{i}, %scalar{i} : i32"
    for i in range(count)
)
print(f"""gpu.module @kernels {{
gpu.func @kernel(%io: memref<4xi32>, %spare: memref<4xi32>) kernel {{
  %thread = gpu.thread_id x
  %two = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %x0 = memref.load %io[%thread] : memref<4xi32>
  %place = arith.index_cast %x0 : i32 to index
  %near = memref.alloca() : memref<1500xi32>
  %far = memref.alloca() : memref<1500xi32>
  memref.store %zero, %near[%place] : memref<1500xi32>
  memref.store %zero, %far[%place] : memref<1500xi32>
  {hold}
  rocdl.sched.barrier 0
  memref.store %x0, %near[%two] : memref<1500xi32>
  memref.store %x0, %far[%two] : memref<1500xi32>
  rocdl.sched.barrier 0
  {use}
  memref.store %x{count}, %spare[%thread] : memref<4xi32>
  %first = memref.load %near[%place] : memref<1500xi32>
  %second = memref.load %far[%place] : memref<1500xi32>
  %sum = arith.addi %first, %second : i32
  memref.store %sum, %io[%thread] : memref<4xi32>
  gpu.return
}}
}}""")
