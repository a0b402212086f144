// Unsigned shorts are compared with a signed limit, and those above it are summed in part.
// NO WORKAROUND is needed on some hosts: it shows at -O3, with AVX-512.
memref.global "private" constant @values : memref<33xi16> = dense<[
  -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101,
  -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101, -101,
  9]>
func.func @work(%in: memref<33xi16>, %out: memref<1xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %short = memref.load %in[%c32] : memref<33xi16>
  %limit = arith.extsi %short : i16 to i32
  %total = scf.for %i = %c0 to %c32 step %c1 iter_args(%sum = %k0) -> i32 {
    %sample = memref.load %in[%i] : memref<33xi16>
    %x = arith.extui %sample : i16 to i32
    %above = arith.cmpi sge, %x, %limit : i32
    %low = arith.andi %x, %k7 : i32
    %term = arith.select %above, %low, %k0 : i32
    %next = arith.addi %sum, %term : i32
    scf.yield %next : i32
  }
  memref.store %total, %out[%c0] : memref<1xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 1 : index
  %values = memref.get_global @values : memref<33xi16>
  %in = gpu.alloc host_shared () : memref<33xi16>
  %out = gpu.alloc host_shared () : memref<1xi32>
  gpu.memcpy %in, %values : memref<33xi16>, memref<33xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<33xi16>, memref<1xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<33xi16>, memref<33xi16>
  func.call @work(%in, %out) : (memref<33xi16>, memref<1xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<1xi32>
    vector.print %got : i32
  }
  return
}
