// MLIR 22 crashes on these as soon as they are parsed.
// RUN: not hsaco-opt %s 2>&1 | FileCheck %s
// RUN: not hsaco-compile %s --chip=gfx942 -o %t 2>&1 | FileCheck %s

func.func @f(%n: index) {
  // CHECK: :[[# @LINE + 1]]:11: error: 'gpu.launch' has a result only if it is 'async'
  %done = gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    gpu.terminator
  }
  return
}

func.func @g(%v: vector<2xi16>) {
  // CHECK: :[[# @LINE + 1]]:8: error: 'amdgpu.dpp' moves an integer or a float, not 'vector<2xi16>'
  %w = amdgpu.dpp %v %v row_mirror : vector<2xi16>
  return
}
