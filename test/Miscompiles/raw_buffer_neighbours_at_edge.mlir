// Adds two neighbouring elements read by bounds-checked buffer loads. Index -1 reads 0, and must
// not take element 0 with it.
memref.global "private" constant @a_values : memref<4xi32> = dense<[-1, 0, 6, 7]>
memref.global "private" constant @t_values : memref<8xi32> = dense<[1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %threads = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %t_host = memref.get_global @t_values : memref<8xi32>
  %t_all = gpu.alloc () : memref<8xi32>
  gpu.memcpy %t_all, %t_host : memref<8xi32>, memref<8xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi32>
    %u = arith.constant 1 : i32
    %j = arith.addi %a, %u : i32
    %x = amdgpu.raw_buffer_load {boundsCheck = true} %t_all[%a] : memref<8xi32>, i32 -> i32
    %y = amdgpu.raw_buffer_load {boundsCheck = true} %t_all[%j] : memref<8xi32>, i32 -> i32
    %r = arith.addi %x, %y : i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
