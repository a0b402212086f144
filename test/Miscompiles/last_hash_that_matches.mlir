// A loop keeps the hash of the last index that passes a test, on the device and on the host.
// SHOWS WITH: --chip=gfx950 -O3
memref.global "private" constant @keys : memref<4xi32> = dense<[5, 30, 55, 62]>
func.func @last_hash(%key: i32, %count: i32) -> i32 attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %unit = arith.constant 1 : i32
  %golden = arith.constant 0x9e3779b8 : i32
  %last = scf.for %i = %zero to %count step %unit iter_args(%kept = %unit) -> i32 : i32 {
    %mixed = arith.xori %i, %key : i32
    %passes = arith.cmpi ult, %mixed, %key : i32
    %hash = arith.muli %i, %golden : i32
    %next = arith.select %passes, %hash, %kept : i32
    scf.yield %next : i32
  }
  return %last : i32
}
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %extra = arith.constant 200 : i32
  %keys_host = memref.get_global @keys : memref<4xi32>
  %keys = gpu.alloc host_shared () : memref<4xi32>
  gpu.memcpy %keys, %keys_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %key = memref.load %keys[%i] : memref<4xi32>
    %turns = arith.addi %key, %extra : i32
    %last = func.call @last_hash(%key, %turns) : (i32, i32) -> i32
    memref.store %last, %out[%i] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
    %key = memref.load %keys[%i] : memref<4xi32>
    %turns = arith.addi %key, %extra : i32
    %on_host = func.call @last_hash(%key, %turns) : (i32, i32) -> i32
    vector.print %on_host : i32
  }
  return
}
