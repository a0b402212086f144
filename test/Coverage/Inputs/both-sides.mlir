// Runs @compute, which a test puts in front of this, on the device and on the
// host. It prints each pair of results, up to the count that @compute returns.

func.func @on_both_sides(%c3: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %device = gpu.alloc host_shared () : !Out
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    func.call @compute(%c3, %device) : (index, !Out) -> index
    gpu.terminator
  }
  %host = memref.alloca() : !Out
  %count = call @compute(%c3, %host) : (index, !Out) -> index
  scf.for %i = %c0 to %count step %c1 {
    %x = memref.load %device[%i] : !Out
    %y = memref.load %host[%i] : !Out
    vector.print %x : !Result
    vector.print %y : !Result
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  call @on_both_sides(%c3) : (index) -> ()
  return
}
