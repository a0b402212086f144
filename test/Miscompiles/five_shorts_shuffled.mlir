// One lane of a vector of five i16 is shuffled in among constants.
// SHOWS WITH: --chip=gfx90a --opt-level=1
memref.global "private" constant @x_values : memref<2x5xi16> = dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2x5xi16>
  %x_all = gpu.alloc host_shared () : memref<2x5xi16>
  gpu.memcpy %x_all, %x_host : memref<2x5xi16>, memref<2x5xi16>
  %out = gpu.alloc host_shared () : memref<2x5xi16>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = vector.load %x_all[%i, %first] : memref<2x5xi16>, vector<5xi16>
    %moved = vector.shuffle %x, %x [3, 0, 1, 0, 2] : vector<5xi16>, vector<5xi16>
    %others = arith.constant dense<[-7, 4, 35, 7, 4]> : vector<5xi16>
    %mixed = vector.shuffle %moved, %others [5, 7, 7, 2, 5] : vector<5xi16>, vector<5xi16>
    vector.store %mixed, %out[%i, %first] : memref<2x5xi16>, vector<5xi16>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = vector.load %out[%i, %first] : memref<2x5xi16>, vector<5xi16>
    vector.print %got : vector<5xi16>
  }
  return
}
