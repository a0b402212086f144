// RUN: %{run} %s | FileCheck %s --match-full-lines --strict-whitespace
// RUN: %{rdna} %s | FileCheck %s --match-full-lines --strict-whitespace

func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %true = arith.constant true
    %byte = arith.constant -1 : i8
    %short = arith.constant -300 : i16
    %width = arith.constant 6 : i32
    %long = arith.constant -5000000000 : i64
    %half = arith.constant 1.5 : f16
    %brain = arith.constant -2.25 : bf16
    %double = arith.constant 0.1 : f64
    //      CHECK:100% plain
    gpu.printf "100%% plain\n"
    // CHECK-NEXT:1 -1 255 ff -300 -5000000000
    gpu.printf "%d %d %u %x %d %ld\n", %true, %byte, %byte, %byte, %short, %long
        : i1, i8, i8, i8, i16, i64
    // CHECK-NEXT:[  -300] 1.50 -2.25 0.10000000000000001
    gpu.printf "[%*d] %.2f %g %.17g\n", %width, %short, %half, %brain, %double
        : i32, i16, f16, bf16, f64
    gpu.terminator
  }
  return
}
