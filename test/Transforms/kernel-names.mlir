// RUN: hsaco-opt %s --hsaco-outline-kernels --hsaco-specialize-kernels | FileCheck %s
// CHECK: gpu.launch_func @host_kernel::@host_kernel blocks
// CHECK: gpu.launch_func @host_kernel_0::@host_kernel_0 blocks

// Other code may launch these, so they keep their names.
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 test-mode=true" | FileCheck %s --check-prefix=KEPT
// KEPT: gpu.launch_func @host_kernel_0::@host_kernel blocks

func.func @host(%n: index) {
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}
