// Three masked words are sign-extended from 24 bits, and summed.
memref.global "private" constant @x_values : memref<3xi32> = dense<[8388608, 16777215, 16777221]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 3 : index
  %x_host = memref.get_global @x_values : memref<3xi32>
  %x_all = gpu.alloc host_shared () : memref<3xi32>
  gpu.memcpy %x_all, %x_host : memref<3xi32>, memref<3xi32>
  %out = gpu.alloc host_shared () : memref<3xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %words = vector.load %x_all[%first] : memref<3xi32>, vector<3xi32>
    %fields = arith.trunci %words : vector<3xi32> to vector<3xi24>
    %masks = arith.constant dense<[-129, 32767, -3]> : vector<3xi24>
    %kept = arith.andi %fields, %masks : vector<3xi24>
    %wide = arith.extsi %kept : vector<3xi24> to vector<3xi32>
    %r = vector.reduction <add>, %wide : vector<3xi32> into i32
    memref.store %r, %out[%i] : memref<3xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<3xi32>
    vector.print %got : i32
  }
  return
}
