// RUN: hsaco-opt %s --hsaco-bufferize | FileCheck %s --implicit-check-not=tensor

// CHECK-LABEL: func @temporary
// CHECK: %[[BUFFER:.*]] = memref.alloc
// CHECK: linalg.fill {{.*}} outs(%[[BUFFER]] : memref<?xf32>)
// CHECK: memref.load %[[BUFFER]]
// CHECK: %[[BASE:[a-z_]*]], {{.*}} = memref.extract_strided_metadata %[[BUFFER]]
// CHECK: memref.dealloc %[[BASE]]
func.func @temporary(%n: index, %i: index, %x: f32) -> f32 {
  %empty = tensor.empty(%n) : tensor<?xf32>
  %full = linalg.fill ins(%x : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.add ins(%full, %full : tensor<?xf32>, tensor<?xf32>)
                     outs(%full : tensor<?xf32>) -> tensor<?xf32>
  %element = tensor.extract %sums[%i] : tensor<?xf32>
  return %element : f32
}
