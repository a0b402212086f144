// An exponential in f128 that is beyond the range of f32.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @a : memref<f64> = dense<100.0>
func.func @main() {
  %a_m = memref.get_global @a : memref<f64>
  %a = memref.load %a_m[] : memref<f64>
  %wide = arith.extf %a : f64 to f128
  %e = math.exp %wide : f128
  %r = arith.truncf %e : f128 to f64
  vector.print %r : f64
  return
}
