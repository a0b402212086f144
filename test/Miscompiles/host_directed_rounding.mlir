// Narrowing with a rounding mode, in host code.
// NO WORKAROUND: it is lowered this way in any case.
memref.global @in : memref<2xf32> = dense<[2048.5, 2049.5]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @in : memref<2xf32>
  %a = memref.load %g[%c0] : memref<2xf32>
  %b = memref.load %g[%c1] : memref<2xf32>
  %up = arith.truncf %a upward : f32 to f16
  %down = arith.truncf %b toward_zero : f32 to f16
  %both = vector.from_elements %up, %down : vector<2xf16>
  %r = arith.extf %both : vector<2xf16> to vector<2xf32>
  vector.print %r : vector<2xf32>
  return
}
