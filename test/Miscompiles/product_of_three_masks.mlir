// Multiplies three sign-extended comparison results: (-1)^3 is -1.
memref.global "private" constant @a_values : memref<3xi32> = dense<[1, 9, 1]>
memref.global "private" constant @b_values : memref<3xi32> = dense<[2, 2, 3]>
memref.global "private" constant @c_values : memref<3xi32> = dense<[3, 3, 4]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %threads = arith.constant 3 : index
  %a_host = memref.get_global @a_values : memref<3xi32>
  %a_all = gpu.alloc () : memref<3xi32>
  gpu.memcpy %a_all, %a_host : memref<3xi32>, memref<3xi32>
  %b_host = memref.get_global @b_values : memref<3xi32>
  %b_all = gpu.alloc () : memref<3xi32>
  gpu.memcpy %b_all, %b_host : memref<3xi32>, memref<3xi32>
  %c_host = memref.get_global @c_values : memref<3xi32>
  %c_all = gpu.alloc () : memref<3xi32>
  gpu.memcpy %c_all, %c_host : memref<3xi32>, memref<3xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<3xi32>
    %b = memref.load %b_all[%tx] : memref<3xi32>
    %c = memref.load %c_all[%tx] : memref<3xi32>
    %v = vector.from_elements %a, %b, %c : vector<3xi32>
    %five = arith.constant dense<5> : vector<3xi32>
    %m = arith.cmpi slt, %v, %five : vector<3xi32>
    %e = arith.extsi %m : vector<3xi1> to vector<3xi32>
    %r = vector.reduction <mul>, %e : vector<3xi32> into i32
    memref.store %r, %out[%tx] : memref<3xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
