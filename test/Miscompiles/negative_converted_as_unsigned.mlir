// -2 as an unsigned i32 is rounded to 2^32 in f32, even if it was an f16.
memref.global "private" constant @x_values : memref<2xf16> =
  dense<[-2.0, 3.0]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2xf16>
  %x_all = gpu.alloc host_shared () : memref<2xf16>
  gpu.memcpy %x_all, %x_host : memref<2xf16>, memref<2xf16>
  %out = gpu.alloc host_shared () : memref<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %x = memref.load %x_all[%i] : memref<2xf16>
    %whole = arith.fptosi %x : f16 to i32
    %rounded = arith.uitofp %whole : i32 to f32
    %back = arith.fptoui %rounded : f32 to i64
    memref.store %back, %out[%i] : memref<2xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi64>
    vector.print %got : i64
  }
  return
}
