// C and IEEE 754 give -0 for each of these functions of -0, so 1 over it is -inf.
memref.global @x : memref<f64> = dense<-0.0>
func.func @main() {
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<vector<6xf64>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %x_m = memref.get_global @x : memref<f64>
    %double = memref.load %x_m[] : memref<f64>
    %float = arith.truncf %double : f64 to f32
    %half = arith.truncf %double : f64 to f16
    %a = math.expm1 %double : f64
    %b = math.log1p %double : f64
    %c = math.expm1 %float : f32
    %d = math.expm1 %half : f16
    %e = math.sinh %half : f16
    %f = math.tanh %half : f16
    %wide_c = arith.extf %c : f32 to f64
    %wide_d = arith.extf %d : f16 to f64
    %wide_e = arith.extf %e : f16 to f64
    %wide_f = arith.extf %f : f16 to f64
    %all = vector.from_elements %a, %b, %wide_c, %wide_d, %wide_e, %wide_f : vector<6xf64>
    %ones = arith.constant dense<1.0> : vector<6xf64>
    %inverses = arith.divf %ones, %all : vector<6xf64>
    memref.store %inverses, %out[] : memref<vector<6xf64>>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<vector<6xf64>>
  vector.print %result : vector<6xf64>
  return
}
