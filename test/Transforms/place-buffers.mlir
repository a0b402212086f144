// RUN: hsaco-opt %s --hsaco-place-buffers | FileCheck %s

memref.global "private" constant @weights : memref<4xf32> = dense<2.0>

// CHECK-LABEL: func @host
// CHECK-SAME: %[[GIVEN:.*]]: memref<4xf32>, %{{.*}}: index
// CHECK: %[[ON_DEVICE:.*]] = gpu.alloc () : memref<4xf32>
// CHECK: gpu.alloc host_shared () : memref<4xf32>
// CHECK: %[[ON_HOST:.*]] = memref.alloc() : memref<4xf32>
// CHECK: memref.get_global @__hsaco_uploaded
// CHECK: %[[UNRANKED:.*]] = memref.cast %[[GIVEN]]
// CHECK: gpu.host_register %[[UNRANKED]]
// CHECK: gpu.launch
// CHECK: gpu.host_unregister %[[UNRANKED]]
// CHECK: gpu.dealloc %[[ON_DEVICE]]
// CHECK: memref.dealloc %[[ON_HOST]]
func.func @host(%given: memref<4xf32>, %n: index) -> f32 {
  %temporary = memref.alloc() : memref<4xf32>
  %result = memref.alloc() : memref<4xf32>
  %unrelated = memref.alloc() : memref<4xf32>
  %weights = memref.get_global @weights : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %x = memref.load %given[%tx] : memref<4xf32>
    %w = memref.load %weights[%tx] : memref<4xf32>
    memref.store %x, %temporary[%tx] : memref<4xf32>
    memref.store %w, %result[%tx] : memref<4xf32>
    gpu.terminator
  }
  %first = memref.load %result[%n] : memref<4xf32>
  memref.dealloc %temporary : memref<4xf32>
  memref.dealloc %unrelated : memref<4xf32>
  return %first : f32
}

// CHECK-LABEL: llvm.func internal @__hsaco_upload_constants
// CHECK: %[[COPY:.*]] = gpu.alloc ()
// CHECK: %[[CONSTANT:.*]] = memref.get_global @weights
// CHECK: gpu.memcpy %[[COPY]], %[[CONSTANT]]
