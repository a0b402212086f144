// A vector of i22 lives across the branches of a 64-bit division.
// SHOWS WITH: --chip=gfx950 --opt-level=3
memref.global "private" constant @x_values : memref<2x2xi32> = dense<[[7, -5], [2097151, 1000]]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 2 : index
  %x_host = memref.get_global @x_values : memref<2x2xi32>
  %x_all = gpu.alloc host_shared () : memref<2x2xi32>
  gpu.memcpy %x_all, %x_host : memref<2x2xi32>, memref<2x2xi32>
  %out = gpu.alloc host_shared () : memref<2x2xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%i, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %x = vector.load %x_all[%i, %first] : memref<2x2xi32>, vector<2xi32>
    %field = arith.trunci %x : vector<2xi32> to vector<2xi22>
    %wide = arith.extsi %field : vector<2xi22> to vector<2xi64>
    %units = arith.constant dense<1> : vector<2xi64>
    %divisor = arith.ori %wide, %units : vector<2xi64>
    %dividend = arith.constant dense<4194303> : vector<2xi64>
    %quotient = arith.divui %dividend, %divisor : vector<2xi64>
    %remainder = arith.remsi %dividend, %divisor : vector<2xi64>
    %sum = arith.addi %quotient, %remainder : vector<2xi64>
    vector.store %sum, %out[%i, %first] : memref<2x2xi64>, vector<2xi64>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = vector.load %out[%i, %first] : memref<2x2xi64>, vector<2xi64>
    vector.print %got : vector<2xi64>
  }
  return
}
