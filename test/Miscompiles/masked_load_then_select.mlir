// Loads under a mask, overwrites that memory, then selects with the same mask: the old values must
// be kept.
memref.global "private" constant @a_values : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" constant @t_values : memref<5xi32> = dense<[10, 20, 30, 40, 50]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 1 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %t_host = memref.get_global @t_values : memref<5xi32>
  %t_all = gpu.alloc () : memref<5xi32>
  gpu.memcpy %t_all, %t_host : memref<5xi32>, memref<5xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %z = arith.constant 0 : index
    %v = vector.load %a_all[%z] : memref<4xi32>, vector<4xi32>
    %three = arith.constant dense<3> : vector<4xi32>
    %zero = arith.constant dense<0> : vector<4xi32>
    %m = arith.cmpi slt, %v, %three : vector<4xi32>
    %old = vector.maskedload %t_all[%z], %m, %zero : memref<5xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.store %v, %t_all[%z] : memref<5xi32>, vector<4xi32>
    %p = arith.select %m, %old, %three : vector<4xi1>, vector<4xi32>
    vector.store %p, %out[%z] : memref<4xi32>, vector<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
