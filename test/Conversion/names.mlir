// A kernel's name need not be an identifier.
// REQUIRES: rocm
// RUN: hsaco-opt %s --gpu-to-hsaco=chip=gfx942 | %{extract} %t.hsaco
// RUN: llvm-readelf --dyn-syms %t.hsaco | FileCheck %s

gpu.module @"../odd module" {
  // CHECK-DAG: scale-rows.kd
  gpu.func @"scale-rows"() kernel { gpu.return }
  // CHECK-DAG: two words; "quoted".kd
  gpu.func @"two words; \22quoted\22"() kernel { gpu.return }
  // CHECK-DAG: größe.kd
  gpu.func @"größe"() kernel { gpu.return }
  // CHECK-DAG: {{ }}v0.kd
  gpu.func @v0() kernel { gpu.return }
  // CHECK-DAG: {{ }}123.kd
  gpu.func @"123"() kernel { gpu.return }
  // CHECK-DAG: {{ }}true.kd
  gpu.func @true() kernel { gpu.return }
  // CHECK-DAG: {{ }}main.kd
  gpu.func @main() kernel { gpu.return }
  // CHECK-DAG: {{ }}memcpy.kd
  gpu.func @memcpy() kernel { gpu.return }
}
