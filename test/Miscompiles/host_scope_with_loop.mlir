// A loop within an allocation scope, in host code.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  memref.alloca_scope {
    scf.for %i = %c0 to %c2 step %c1 {
      vector.print %i : index
    }
  }
  return
}
