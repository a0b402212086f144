// Divides the least i32, as an i64, by 3 and by -1.
memref.global "private" constant @xs : memref<2xi32> = dense<[-2147483648, -2147483648]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %xs = memref.get_global @xs : memref<2xi32>
  %out = gpu.alloc host_shared () : memref<2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = vector.load %xs[%first] : memref<2xi32>, vector<2xi32>
    %wide = arith.extsi %x : vector<2xi32> to vector<2xi64>
    %divisors = arith.constant dense<[3, -1]> : vector<2xi64>
    %quotients = arith.divsi %wide, %divisors : vector<2xi64>
    vector.store %quotients, %out[%first] : memref<2xi64>, vector<2xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<2xi64>
    vector.print %got : i64
  }
  return
}
