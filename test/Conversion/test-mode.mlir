// Test mode needs no ROCm: it stores a relocatable object as hex text, and
// leaves calls of the device libs undefined.
// RUN: hsaco-opt %s --gpu-to-hsaco="chip=gfx942 test-mode=true" -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %{extract} %t.o < %t.mlir
// RUN: llvm-readelf --file-header --symbols %t.o | FileCheck %s --check-prefix=ELF

// CHECK-NOT: gpu.module
// CHECK: gpu.binary @kernels [#gpu.object<#rocdl.target<chip = "gfx942", abi = "500">,
// CHECK-SAME: bin = "7F454C46{{([0-9A-F][0-9A-F])+}}">]

// ELF: Type: REL
// ELF: Flags: {{.*}}gfx942
// ELF-DAG: UND __ocml_sin_f32
// ELF-DAG: OBJECT GLOBAL {{.*}} sine.kd
gpu.module @kernels {
  gpu.func @sine(%data: memref<f32>) kernel {
    %x = memref.load %data[] : memref<f32>
    %y = math.sin %x : f32
    memref.store %y, %data[] : memref<f32>
    gpu.return
  }
}
