// Each word loses its top bit if its key is odd, and is otherwise zero.
memref.global "private" constant @key_values : memref<4xi32> =
  dense<[1, 2, 4, 7]>
memref.global "private" constant @x_values : memref<4xi32> =
  dense<[-1, 5, -7, -2147483639]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 4 : index
  %key_host = memref.get_global @key_values : memref<4xi32>
  %key_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %key_all, %key_host : memref<4xi32>, memref<4xi32>
  %x_host = memref.get_global @x_values : memref<4xi32>
  %x_all = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %x_all, %x_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %at = arith.addi %i, %i : index
    %keys = vector.load %key_all[%at] : memref<4xi32>, vector<2xi32>
    %x = vector.load %x_all[%at] : memref<4xi32>, vector<2xi32>
    %is_odd = arith.trunci %keys : vector<2xi32> to vector<2xi1>
    %mask = arith.constant dense<0x7fffffff> : vector<2xi32>
    %zeros = arith.constant dense<0> : vector<2xi32>
    %low = arith.andi %x, %mask : vector<2xi32>
    %r = arith.select %is_odd, %low, %zeros : vector<2xi1>, vector<2xi32>
    vector.store %r, %out[%at] : memref<4xi32>, vector<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
