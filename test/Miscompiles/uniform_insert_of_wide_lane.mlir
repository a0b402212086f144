// Puts 7 into the lane of (1, 2) that the low bit of 1 names, and prints 10 times lane 0 plus lane 1.
// SHOWS WITH: --chip=gfx1030
memref.global "private" constant @x_values : memref<3xi64> = dense<[1, 2, 7]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xi64>
  %x_all = gpu.alloc host_shared () : memref<3xi64>
  gpu.memcpy %x_all, %x_host : memref<3xi64>, memref<3xi64>
  %out = gpu.alloc host_shared () : memref<3xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %two = arith.constant 2 : index
    %pair = vector.load %x_all[%first] : memref<3xi64>, vector<2xi64>
    %new = memref.load %x_all[%two] : memref<3xi64>
    %key = vector.extract %pair[0] : i64 from vector<2xi64>
    %number = arith.index_cast %key : i64 to index
    %lane = arith.andi %number, %one : index
    %changed = vector.insert %new, %pair[%lane] : i64 into vector<2xi64>
    %weights = arith.constant dense<[10, 1]> : vector<2xi64>
    %terms = arith.muli %changed, %weights : vector<2xi64>
    %r = vector.reduction <add>, %terms : vector<2xi64> into i64
    memref.store %r, %out[%i] : memref<3xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi64>
    vector.print %got : i64
  }
  return
}
