// The linker must not reset the tool's flags between the parts of a file.
// REQUIRES: rocm
// RUN: hsaco-opt %s --split-input-file --gpu-to-hsaco=chip=gfx90a --mlir-print-op-generic \
// RUN:   | FileCheck %s
// RUN: %if !sanitizers %{ mlir-opt %s --split-input-file --mlir-print-op-generic \
// RUN:   --load-pass-plugin=%{lib}/HsacoPlugin.so \
// RUN:   --pass-pipeline="builtin.module(gpu-to-hsaco{chip=gfx90a})" | FileCheck %s %}

// CHECK: "gpu.binary"{{.*}}\7FELF{{.*}}sym_name = "first"
gpu.module @first {
  gpu.func @kernel() kernel { gpu.return }
}

// -----

// CHECK: "gpu.binary"{{.*}}\7FELF{{.*}}sym_name = "second"
gpu.module @second {
  gpu.func @kernel() kernel { gpu.return }
}
