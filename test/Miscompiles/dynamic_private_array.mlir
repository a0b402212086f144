// Writes a private array of a dynamic size at a constant index, and reads it at a variable one.
// SHOWS WITH: --chip=gfx90a
memref.global "private" constant @sizes : memref<1xindex> = dense<[2]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %sizes = memref.get_global @sizes : memref<1xindex>
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %size = memref.load %sizes[%first] : memref<1xindex>
    %array = memref.alloca(%size) : memref<?xi32>
    %values = arith.constant dense<[7, 8]> : vector<2xi32>
    vector.store %values, %array[%first] : memref<?xi32>, vector<2xi32>
    %r = memref.load %array[%i] : memref<?xi32>
    memref.store %r, %out[%i] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
