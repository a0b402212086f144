// The program as written, then after each further step of stock MLIR's lowering.
// RUN: %{cdna} %s | FileCheck %s
// RUN: mlir-opt %s --convert-gpu-to-rocdl=chipset=gfx942 -o %t.device.mlir
// RUN: %{cdna} %t.device.mlir | FileCheck %s
// RUN: mlir-opt %t.device.mlir --gpu-to-llvm --reconcile-unrealized-casts -o %t.both.mlir
// RUN: %{cdna} %t.both.mlir | FileCheck %s
// RUN: hsaco-opt %t.both.mlir --gpu-to-hsaco=chip=gfx942 | %{cdna} - | FileCheck %s

// The pass alone keeps the convention of stock host lowering, with either option.
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 index-bitwidth=32" --gpu-to-llvm \
// RUN:   --reconcile-unrealized-casts | %{cdna} - | FileCheck %s
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 bare-pointers=true" \
// RUN:   --gpu-to-llvm=use-bare-pointers-for-kernels --reconcile-unrealized-casts \
// RUN:   | %{cdna} - | FileCheck %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @roots(%out: memref<512xf32>) kernel {
      %t = gpu.thread_id x
      %n = arith.index_cast %t : index to i32
      %x = arith.sitofp %n : i32 to f32
      %root = math.cbrt %x : f32
      memref.store %root, %out[%t] : memref<512xf32>
      gpu.return
    }
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c343 = arith.constant 343 : index
    %c512 = arith.constant 512 : index
    %out = gpu.alloc host_shared () : memref<512xf32>
    gpu.launch_func @kernels::@roots blocks in (%c1, %c1, %c1) threads in (%c512, %c1, %c1)
        args(%out : memref<512xf32>)
    %root = memref.load %out[%c343] : memref<512xf32>
    // CHECK: {{^7$}}
    vector.print %root : f32
    return
  }
}
