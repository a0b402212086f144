// RUN: hsaco-opt %s --split-input-file --verify-diagnostics \
// RUN:   --gpu-to-hsaco="chip=gfx942 test-mode=true" | FileCheck %s

// A note may name any symbol, or one that does not exist. The host's keep theirs.
// CHECK: func.func private @helper
// CHECK-NEXT: {origin = @model::@layer1}
// CHECK: gpu.binary @notes_kernel
func.func private @helper(%m: memref<1xf32>) -> f32 {
  %v = affine.load %m[0] {origin = @model::@layer1} : memref<1xf32>
  return %v : f32
}
func.func @notes(%m: memref<1xf32>, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    %v = func.call @helper(%m) {origin = [@nowhere, @notes]} : (memref<1xf32>) -> f32
    memref.store %v, %m[%tx] {origin = @model::@layer3} : memref<1xf32>
    gpu.terminator
  }
  return
}

// -----

memref.global "private" @shared : memref<f32> = dense<0.0>
memref.global "private" @device_only : memref<f32> = dense<0.0>
func.func private @inner(%x: f32) {
  // expected-warning @+1 {{this kernel gets its own copy of global 'shared'}}
  %shared = memref.get_global @shared : memref<f32>
  memref.store %x, %shared[] : memref<f32>
  return
}
func.func private @outer(%x: f32) {
  %own = memref.get_global @device_only : memref<f32>
  memref.store %x, %own[] : memref<f32>
  call @inner(%x) : (f32) -> ()
  return
}
func.func @through_calls(%x: f32, %n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    func.call @outer(%x) : (f32) -> ()
    gpu.terminator
  }
  call @inner(%x) : (f32) -> ()
  return
}
