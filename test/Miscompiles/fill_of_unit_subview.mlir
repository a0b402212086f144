// A fill of a subview that keeps one dimension of size 1 and drops another.
memref.global @cube : memref<1x4x1xi32> = dense<0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %g = memref.get_global @cube : memref<1x4x1xi32>
  %any = memref.cast %g : memref<1x4x1xi32> to memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>
  %n = arith.addi %c1, %c2 : index
  %row = memref.subview %any[0, 0, 0] [1, %n, 1] [1, 1, 1] : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>> to memref<1x?xi32, strided<[?, ?], offset: ?>>
  %seven = arith.constant 7 : i32
  linalg.fill ins(%seven : i32) outs(%row : memref<1x?xi32, strided<[?, ?], offset: ?>>)
  %r = vector.load %g[%c0, %c0, %c0] : memref<1x4x1xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
