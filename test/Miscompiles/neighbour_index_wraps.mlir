// Two table entries are read at consecutive 16-bit indices, of which the second wraps around to 0.
memref.global "private" constant @key : memref<1xi16> = dense<[-30001]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %size = arith.constant 65536 : index
  %key_host = memref.get_global @key : memref<1xi16>
  %keys = gpu.alloc host_shared () : memref<1xi16>
  gpu.memcpy %keys, %key_host : memref<1xi16>, memref<1xi16>
  %table = gpu.alloc host_shared () : memref<65536xi32>
  scf.for %i = %first to %size step %one {
    %entry = arith.index_cast %i : index to i32
    memref.store %entry, %table[%i] : memref<65536xi32>
  }
  %out = gpu.alloc host_shared () : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %one, %nty = %one, %ntz = %one) {
    %key = memref.load %keys[%tx] : memref<1xi16>
    %a = arith.constant 30000 : i16
    %b = arith.constant 30001 : i16
    %last = arith.addi %key, %a overflow<nuw> : i16
    %next = arith.addi %key, %b : i16
    %i = arith.index_castui %next : i16 to index
    %j = arith.index_castui %last : i16 to index
    %x = memref.load %table[%i] : memref<65536xi32>
    %y = memref.load %table[%j] : memref<65536xi32>
    memref.store %x, %out[%first] : memref<2xi32>
    memref.store %y, %out[%one] : memref<2xi32>
    gpu.terminator
  }
  scf.for %i = %first to %two step %one {
    %got = memref.load %out[%i] : memref<2xi32>
    vector.print %got : i32
  }
  return
}
