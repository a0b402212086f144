// The exponents of a vector whose lanes are all the same.
memref.global "private" constant @values : memref<1xi32> = dense<[12]>
func.func @work(%in: memref<1xi32>, %out: memref<2xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %x = memref.load %in[%c0] : memref<1xi32>
  %f = arith.sitofp %x : i32 to f32
  %v = vector.broadcast %f : f32 to vector<2xf32>
  %parts = llvm.intr.frexp(%v) : (vector<2xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xi32>)>
  %e = llvm.extractvalue %parts[1] : !llvm.struct<(vector<2xf32>, vector<2xi32>)>
  vector.store %e, %out[%c0] : memref<2xi32>, vector<2xi32>
  return
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %values = memref.get_global @values : memref<1xi32>
  %in = gpu.alloc host_shared () : memref<1xi32>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.memcpy %in, %values : memref<1xi32>, memref<1xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    func.call @work(%in, %out) : (memref<1xi32>, memref<2xi32>) -> ()
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  gpu.memcpy %in, %values : memref<1xi32>, memref<1xi32>
  func.call @work(%in, %out) : (memref<1xi32>, memref<2xi32>) -> ()
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
