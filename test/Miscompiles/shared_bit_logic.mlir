// Bit logic that uses inner values twice.
// SHOWS WITH: --chip=gfx950
memref.global "private" constant @a_values : memref<6xi32> = dense<[-2130739455, -19088744, 305419896, -1, 2147450880, 3]>
memref.global "private" constant @b_values : memref<6xi32> = dense<[195948557, -1640531527, -1056969199, 1, -2139029632, -559038737]>
memref.global "private" constant @c_values : memref<6xi32> = dense<[1437217740, 252645135, -65536, 324508639, 0, -2]>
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
  %c_host = memref.get_global @c_values : memref<6xi32>
  %c_all = gpu.alloc () : memref<6xi32>
  gpu.memcpy %c_all, %c_host : memref<6xi32>, memref<6xi32>
  %out = gpu.alloc host_shared () : memref<6xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<6xi32>
    %b = memref.load %b_all[%tx] : memref<6xi32>
    %c = memref.load %c_all[%tx] : memref<6xi32>
    %top = arith.constant -65536 : i32
    %floor = arith.maxui %a, %top : i32
    %common = arith.andi %c, %b : i32
    %any = arith.ori %common, %floor : i32
    %larger = arith.maxui %common, %b : i32
    %kept = arith.andi %larger, %any : i32
    %flipped = arith.xori %kept, %floor : i32
    %r = arith.xori %flipped, %any : i32
    memref.store %r, %out[%tx] : memref<6xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<6xi32>
    vector.print %got : i32
  }
  return
}
