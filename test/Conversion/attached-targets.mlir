// RUN: hsaco-opt %s --gpu-to-hsaco=test-mode=true | FileCheck %s
// RUN: hsaco-opt %s --gpu-to-hsaco="test-mode=true chip=gfx950" | FileCheck %s --check-prefix=OPTION

// It can take the place of gpu-module-to-binary after stock lowering.
// RUN: mlir-opt %S/Inputs/scale.mlir --rocdl-attach-target=chip=gfx908 \
// RUN:   --convert-gpu-to-rocdl=chipset=gfx908 \
// RUN:   | hsaco-opt --gpu-to-hsaco=test-mode=true | FileCheck %s --check-prefix=LOWERED
// LOWERED: gpu.binary @kernels {{.*}}chip = "gfx908"{{.*}}kernel_metadata<"scale"

// CHECK: gpu.binary @two <#gpu.select_object<1 : i64>>
// CHECK-SAME: #rocdl.target<O = 3, chip = "gfx90a">
// CHECK-SAME: #rocdl.target<chip = "gfx1100", abi = "500", flags = {wave64}>
// CHECK-SAME: wavefront_size = 64
// OPTION: gpu.binary @two
// OPTION-NOT: gfx90a
// OPTION-SAME: chip = "gfx950"
gpu.module @two <#gpu.select_object<1>> [
    #rocdl.target<O = 3, chip = "gfx90a">,
    #rocdl.target<chip = "gfx1100", abi = "500", flags = {wave64}>] {
  gpu.func @kernel() kernel { gpu.return }
}

// CHECK: gpu.module @nvidia [#nvvm.target]
// CHECK-NEXT: gpu.func @kernel
// OPTION: gpu.module @nvidia
gpu.module @nvidia [#nvvm.target] {
  gpu.func @kernel() kernel { gpu.return }
}
