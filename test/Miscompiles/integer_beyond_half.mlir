// An integer above 65504 is infinite as an f16, however few bits it has.
memref.global "private" constant @x_values : memref<2xi8> = dense<[0, 3]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %threads = arith.constant 2 : index
  %count = arith.constant 4 : index
  %x_host = memref.get_global @x_values : memref<2xi8>
  %x_all = gpu.alloc host_shared () : memref<2xi8>
  gpu.memcpy %x_all, %x_host : memref<2xi8>, memref<2xi8>
  %out = gpu.alloc host_shared () : memref<4xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %threads, %nty = %one, %ntz = %one) {
    %byte = memref.load %x_all[%i] : memref<2xi8>
    %word = arith.extui %byte : i8 to i32
    %twenty = arith.constant 20 : i32
    %large = arith.shli %word, %twenty : i32
    %half = arith.uitofp %large : i32 to f16
    %direct = arith.extf %half : f16 to f32
    %at = arith.addi %i, %i : index
    memref.store %direct, %out[%at] : memref<4xf32>
    %larger = arith.addi %large, %large : i32
    %single = arith.sitofp %larger : i32 to f32
    %narrowed = arith.truncf %single : f32 to f16
    %indirect = arith.extf %narrowed : f16 to f32
    %next = arith.addi %at, %one : index
    memref.store %indirect, %out[%next] : memref<4xf32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xf32>
    vector.print %got : f32
  }
  return
}
