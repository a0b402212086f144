// Each target gets its object, also if an earlier one is for the same chip.
// RUN: hsaco-opt %s --gpu-to-hsaco=test-mode=true | FileCheck %s
// CHECK: gpu.binary @selected <#gpu.select_object<1 : i64>>
// CHECK-SAME: <O = 0, chip = "gfx942">
// CHECK-SAME: <O = 3, chip = "gfx942">
// CHECK-SAME: <chip = "gfx1100"

// The selection follows its chip into the option's list.
// RUN: hsaco-opt %s --gpu-to-hsaco="test-mode=true chip=gfx1100,gfx90a,gfx942" \
// RUN:   | FileCheck %s --check-prefix=OPTION
// OPTION: gpu.binary @selected <#gpu.select_object<2 : i64>>

// RUN: %if rocm %{ hsaco-opt %s --gpu-lower-to-hsaco-pipeline --verify-diagnostics -o /dev/null %}
// RUN: %if rocm %{ hsaco-compile %s --module=bundled -o %t 2>&1 | FileCheck %s --check-prefix=TOOL %}
// TOOL: warning: module 'bundled' has several targets for gfx942; only the first is written

gpu.module @selected <#gpu.select_object<1>> [#rocdl.target<O = 0, chip = "gfx942">,
    #rocdl.target<O = 3, chip = "gfx942">, #rocdl.target<chip = "gfx1100">] {
  gpu.func @kernel() kernel { gpu.return }
}

// expected-warning @+1 {{O = 3, chip = "gfx942"> is not used, as an earlier target is also for gfx942}}
gpu.module @bundled [#rocdl.target<O = 0, chip = "gfx942">, #rocdl.target<O = 3, chip = "gfx942">] {
  gpu.func @kernel() kernel { gpu.return }
}
