// A float that is cut from bits 16 to 47 of an i64 sum scales a pair of floats.
// SHOWS WITH: --chip=gfx942
memref.global "private" constant @a_values : memref<1xi64> = dense<[4629770785681047552]>
memref.global "private" constant @b_values : memref<2xf32> = dense<[3.0, 5.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a_host = memref.get_global @a_values : memref<1xi64>
  %a_all = gpu.alloc () : memref<1xi64>
  gpu.memcpy %a_all, %a_host : memref<1xi64>, memref<1xi64>
  %b_host = memref.get_global @b_values : memref<2xf32>
  %b_all = gpu.alloc () : memref<2xf32>
  gpu.memcpy %b_all, %b_host : memref<2xf32>, memref<2xf32>
  %out = gpu.alloc host_shared () : memref<1xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<1xi64>
    %sixteen = arith.constant 16 : i64
    %sum = arith.addi %a, %sixteen : i64
    %shifted = arith.shrui %sum, %sixteen : i64
    %bits = arith.trunci %shifted : i64 to i32
    %scale = arith.bitcast %bits : i32 to f32
    %scales = vector.broadcast %scale : f32 to vector<2xf32>
    %pair = vector.load %b_all[%first] : memref<2xf32>, vector<2xf32>
    %scaled = arith.mulf %pair, %scales : vector<2xf32>
    %r = vector.reduction <add>, %scaled : vector<2xf32> into f32
    memref.store %r, %out[%tx] : memref<1xf32>
    gpu.terminator
  }
  scf.for %i = %first to %one step %one {
    %got = memref.load %out[%i] : memref<1xf32>
    vector.print %got : f32
  }
  return
}
