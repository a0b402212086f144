// RUN: hsaco-opt %s --hsaco-assign-streams | FileCheck %s

// A blocking copy gets a stream, which the host then waits for.
// CHECK-LABEL: @copy
// CHECK: gpu.memcpy async [%{{[0-9]+}}]
// CHECK: {{gpu.wait|mgpuStreamSynchronize}}
func.func @copy(%a: memref<4xf32>, %b: memref<4xf32>) {
  gpu.memcpy %a, %b : memref<4xf32>, memref<4xf32>
  return
}
