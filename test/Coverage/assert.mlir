// RUN: not %{run} %s -e one_thread 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: not %{rdna} --verify=false %s -e one_thread 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: not %{run} %s -e many_threads 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANY --implicit-check-not="assertion failed"
// RUN: not %{run} %s -e on_the_host 2>&1 | FileCheck %s --check-prefix=HOST

func.func @check(%from: index, %to: index) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c256 = arith.constant 256 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c8, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %i = gpu.global_id x
    %below = arith.cmpi ult, %i, %from : index
    %above = arith.cmpi ugt, %i, %to : index
    %ok = arith.ori %below, %above : i1
    // ONE: error: assert.mlir:[[@LINE+2]]:5: assertion failed: 100%s sure (block (3, 0, 0), thread (232, 0, 0))
    // MANY: assertion failed: 100%s sure
    cf.assert %ok, "100%s sure"
    gpu.terminator
  }
  return
}

func.func @one_thread() {
  %c1000 = arith.constant 1000 : index
  call @check(%c1000, %c1000) : (index, index) -> ()
  return
}

func.func @many_threads() {
  %c5 = arith.constant 5 : index
  %c2000 = arith.constant 2000 : index
  call @check(%c5, %c2000) : (index, index) -> ()
  return
}

func.func @on_the_host() {
  %c9999 = arith.constant 9999 : index
  call @check(%c9999, %c9999) : (index, index) -> ()
  // HOST: 9999
  vector.print %c9999 : index
  %false = arith.constant false
  // HOST-NEXT: error: assert.mlir:[[@LINE+1]]:3: assertion failed: 50%d off
  cf.assert %false, "50%d off"
  return
}
