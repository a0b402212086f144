// The runner prints as MLIR's helpers do, which any --shared-libs puts in its place.
// REQUIRES: rocm
// RUN: mlir-rocm-runner %s > %t.own
// RUN: mlir-rocm-runner %s --shared-libs=%{llvm-lib}/libmlir_c_runner_utils.so > %t.mlir
// RUN: diff %t.own %t.mlir
// RUN: FileCheck %s --input-file=%t.own
// CHECK: 100% of ( 0.1, -0, 1e+30, -inf, nan, -nan )

// They take long to load, so this program must not open them.
// RUN: env LD_DEBUG=files mlir-rocm-runner %s 2>&1 | not grep runner_utils

func.func @main() {
  %floats = arith.constant dense<[0.1, -0.0, 1.0e30, 0xFF800000, 0x7FC00000, 0xFFC00000]>
    : vector<6xf32>
  %double = arith.constant 1.23456789e-300 : f64
  %signed = arith.constant dense<[-9223372036854775808, 7]> : vector<2xi64>
  %unsigned = arith.constant -1 : index
  vector.print str "100% of "
  vector.print %floats : vector<6xf32>
  vector.print %double : f64
  vector.print %signed : vector<2xi64>
  vector.print %unsigned : index
  return
}
