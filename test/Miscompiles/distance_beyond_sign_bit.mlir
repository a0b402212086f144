// The unsigned distance of two i64 may have its top bit set.
memref.global "private" constant @x_values : memref<2xi64> =
  dense<[1, 5]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xi64>
  %x_all = gpu.alloc host_shared () : memref<2xi64>
  gpu.memcpy %x_all, %x_host : memref<2xi64>, memref<2xi64>
  %out = gpu.alloc host_shared () : memref<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = vector.load %x_all[%first] : memref<2xi64>, vector<2xi64>
    %low_word = arith.constant dense<4294967295> : vector<2xi64>
    %small = arith.andi %x, %low_word : vector<2xi64>
    %other = arith.constant dense<[-3, 15]> : vector<2xi64>
    %most = arith.maxui %small, %other : vector<2xi64>
    %least = arith.minui %small, %other : vector<2xi64>
    %distance = arith.subi %most, %least : vector<2xi64>
    vector.store %distance, %out[%first] : memref<2xi64>, vector<2xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi64>
    vector.print %got : i64
  }
  return
}
