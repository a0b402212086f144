// RUN: cat %s %S/Inputs/both-sides.mlir > %t.mlir
// RUN: %{run} %t.mlir | FileCheck %s --match-full-lines
// RUN: %{rdna} %t.mlir --index-bitwidth=32 | FileCheck %s --match-full-lines

!Result = vector<2xi32>
!Out = memref<7x!Result>

// In hundredths, rounded.
func.func private @parts(%z: complex<f32>) -> !Result {
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %pair = vector.from_elements %re, %im : vector<2xf32>
  %hundred = arith.constant dense<100.0> : vector<2xf32>
  %scaled = arith.mulf %pair, %hundred : vector<2xf32>
  %rounded = math.round %scaled : vector<2xf32>
  %result = arith.fptosi %rounded : vector<2xf32> to !Result
  return %result : !Result
}

func.func @compute(%c3: index, %out: !Out) -> index {
  %n = arith.index_cast %c3 : index to i32
  %three = arith.sitofp %n : i32 to f32
  %four = arith.constant 4.0 : f32
  %z = complex.create %three, %four : complex<f32>
  %w = complex.constant [1.0 : f32, -2.0 : f32] : complex<f32>
  %product = complex.mul %z, %w : complex<f32>
  %product_parts = func.call @parts(%product) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( 1100, -200 )
  affine.store %product_parts, %out[0] : !Out
  %quotient = complex.div %z, %w : complex<f32>
  %quotient_parts = func.call @parts(%quotient) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( -100, 200 )
  affine.store %quotient_parts, %out[1] : !Out
  %root = complex.sqrt %z : complex<f32>
  %root_parts = func.call @parts(%root) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( 200, 100 )
  affine.store %root_parts, %out[2] : !Out
  %exp = complex.exp %z : complex<f32>
  %exp_parts = func.call @parts(%exp) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( -1313, -1520 )
  affine.store %exp_parts, %out[3] : !Out
  %log = complex.log %z : complex<f32>
  %log_parts = func.call @parts(%log) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( 161, 93 )
  affine.store %log_parts, %out[4] : !Out
  %abs = complex.abs %z : complex<f32>
  %angle = complex.angle %z : complex<f32>
  %polar = complex.create %abs, %angle : complex<f32>
  %polar_parts = func.call @parts(%polar) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( 500, 93 )
  affine.store %polar_parts, %out[5] : !Out
  %bits = complex.bitcast %z : complex<f32> to i64
  %c32 = arith.constant 32 : i64
  %high = arith.shrui %bits, %c32 : i64
  %imaginary = complex.bitcast %high : i64 to complex<f32>
  %imaginary_parts = func.call @parts(%imaginary) : (complex<f32>) -> !Result
  // CHECK-COUNT-2: ( 400, 0 )
  affine.store %imaginary_parts, %out[6] : !Out
  %count = arith.constant 7 : index
  return %count : index
}
