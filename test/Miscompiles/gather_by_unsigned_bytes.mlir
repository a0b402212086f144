// A gather whose indices are unsigned bytes above 127.
memref.global @m : memref<512xi32> = dense<1>
memref.global @i : memref<2xui8> = dense<200>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = gpu.alloc host_shared () : memref<vector<2xi32>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %m = memref.get_global @m : memref<512xi32>
    %start = arith.constant 256 : index
    %wanted = arith.constant 456 : index
    %seven = arith.constant 7 : i32
    memref.store %seven, %m[%wanted] : memref<512xi32>
    %i_m = memref.get_global @i : memref<2xui8>
    %i = vector.load %i_m[%c0] : memref<2xui8>, vector<2xui8>
    %all = arith.constant dense<true> : vector<2xi1>
    %zeros = arith.constant dense<0> : vector<2xi32>
    %r = vector.gather %m[%start][%i], %all, %zeros : memref<512xi32>, vector<2xui8>,
        vector<2xi1>, vector<2xi32> into vector<2xi32>
    memref.store %r, %out[] : memref<vector<2xi32>>
    gpu.terminator
  }
  %result = memref.load %out[] : memref<vector<2xi32>>
  vector.print %result : vector<2xi32>
  return
}
