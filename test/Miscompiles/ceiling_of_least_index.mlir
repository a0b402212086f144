// The least index, divided and rounded up.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %io = gpu.alloc host_shared () : memref<2xi64>
  %io_k = arith.constant dense<[-9223372036854775808, 1152921504606846976]> : vector<2xi64>
  vector.store %io_k, %io[%c0] : memref<2xi64>, vector<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a = memref.load %io[%c0] : memref<2xi64>
    %b = memref.load %io[%c1] : memref<2xi64>
    %n = arith.index_cast %a : i64 to index
    %d = arith.index_cast %b : i64 to index
    %p = index.ceildivs %n, %d
    %q = arith.ceildivsi %n, %d : index
    %both = vector.from_elements %p, %q : vector<2xindex>
    %r = arith.index_cast %both : vector<2xindex> to vector<2xi64>
    vector.store %r, %io[%c0] : memref<2xi64>, vector<2xi64>
    gpu.terminator
  }
  %shown = vector.load %io[%c0] : memref<2xi64>, vector<2xi64>
  vector.print %shown : vector<2xi64>
  return
}
