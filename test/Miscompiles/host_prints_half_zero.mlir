// A negated f16 zero, printed.
memref.global @a : memref<f16> = dense<-0.0>
func.func @main() {
  %a_m = memref.get_global @a : memref<f16>
  %a = memref.load %a_m[] : memref<f16>
  %r = arith.negf %a : f16
  vector.print %r : f16
  return
}
