// Builds a word from bytes of another word and of an arithmetic shift by 24, whose upper bytes copy
// the sign.
memref.global "private" constant @a_values : memref<6xi32> = dense<[-2130739455, -19088744, 305419896, -1, 2147450880, 3]>
memref.global "private" constant @b_values : memref<6xi32> = dense<[195948557, -1640531527, -1056969199, 1, -2139029632, -559038737]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 6 : index
  %a_host = memref.get_global @a_values : memref<6xi32>
  %a_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %a_all, %a_host : memref<6xi32>, memref<6xi32>
  %b_host = memref.get_global @b_values : memref<6xi32>
  %b_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %b_all, %b_host : memref<6xi32>, memref<6xi32>
  %out = gpu.alloc host_shared () : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<6xi32>
    %b = memref.load %b_all[%tx] : memref<6xi32>
    %amount = arith.constant 24 : i32
    %h = arith.shrsi %a, %amount : i32
    %b1_by = arith.constant 8 : i32
    %b1_low = arith.shrui %b, %b1_by : i32
    %b1_byte = arith.trunci %b1_low : i32 to i8
    %b1 = arith.extui %b1_byte : i8 to i32
    %h1_by = arith.constant 8 : i32
    %h1_low = arith.shrui %h, %h1_by : i32
    %h1_byte = arith.trunci %h1_low : i32 to i8
    %h1 = arith.extui %h1_byte : i8 to i32
    %h2_by = arith.constant 16 : i32
    %h2_low = arith.shrui %h, %h2_by : i32
    %h2_byte = arith.trunci %h2_low : i32 to i8
    %h2 = arith.extui %h2_byte : i8 to i32
    %s1 = arith.constant 8 : i32
    %s2 = arith.constant 16 : i32
    %s3 = arith.constant 24 : i32
    %q1 = arith.shli %h2, %s1 : i32
    %q2 = arith.shli %h1, %s2 : i32
    %q3 = arith.shli %b1, %s3 : i32
    %o1 = arith.ori %b1, %q1 : i32
    %o2 = arith.ori %o1, %q2 : i32
    %r = arith.ori %o2, %q3 : i32
    memref.store %r, %out[%tx] : memref<6xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi32>
    vector.print %got : i32
  }
  return
}
