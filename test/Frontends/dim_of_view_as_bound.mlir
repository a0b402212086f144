// The size of a subview that is made inside a loop is the bound of an affine loop.
!view = memref<?x1xi32, strided<[4, 2], offset: ?>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc(%c2) : memref<?x2x2xi32>
  affine.for %i = 0 to 2 {
    %s = memref.subview %m[0, %i, 0] [%c2, 1, 1] [1, 1, 1] : memref<?x2x2xi32> to !view
    %n = memref.dim %s, %c0 : !view
    affine.for %j = 0 to %n {
      vector.print %j : index
    }
  }
  return
}
