// A reduction whose region returns one of its arguments.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %io = gpu.alloc host_shared () : memref<2xi32>
  %io_k = arith.constant dense<[7, 7]> : vector<2xi32>
  vector.store %io_k, %io[%c0] : memref<2xi32>, vector<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %first = memref.load %io[%c0] : memref<2xi32>
    %r = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%first) -> i32 {
      %x = memref.load %io[%i] : memref<2xi32>
      scf.reduce(%x : i32) {
      ^bb0(%a: i32, %b: i32):
        scf.reduce.return %a : i32
      }
    }
    memref.store %r, %io[%c1] : memref<2xi32>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %shown : vector<2xi32>
  return
}
