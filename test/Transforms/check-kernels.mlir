// RUN: hsaco-opt %s --hsaco-check-kernels=chip=gfx1100 --verify-diagnostics
// RUN: hsaco-opt %s --hsaco-check-kernels=chip=gfx942 | FileCheck %s
// RUN: not hsaco-opt %s --hsaco-check-kernels 2>&1 | FileCheck %s --check-prefix=NO-CHIP
// NO-CHIP: error: no chip; name one

gpu.module @kernels {
  gpu.func @kernel(%x: f32) kernel {
    // CHECK: gpu.rotate
    // expected-error @+1 {{has a width of 64 lanes, but a wave on gfx1100 has 32; compile with wave-size=64}}
    %y, %valid = gpu.rotate %x, 1, 64 : f32
    gpu.return
  }
}
