// Sums two products of f16 lanes whose indices are known only at run time, and may be equal.
memref.global "private" constant @a_values : memref<4xi32> = dense<[1073757184, 1073757184, 1073757184, 1073757184]>
memref.global "private" constant @b_values : memref<4xi32> = dense<[1447053568, 1447053568, 1447053568, 1447053568]>
memref.global "private" constant @j_values : memref<4xi32> = dense<[0, 0, 1, 1]>
memref.global "private" constant @k_values : memref<4xi32> = dense<[0, 1, 0, 1]>
func.func @main() {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = arith.constant 4 : index
  %a_host = memref.get_global @a_values : memref<4xi32>
  %a_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %a_all, %a_host : memref<4xi32>, memref<4xi32>
  %b_host = memref.get_global @b_values : memref<4xi32>
  %b_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %b_all, %b_host : memref<4xi32>, memref<4xi32>
  %j_host = memref.get_global @j_values : memref<4xi32>
  %j_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %j_all, %j_host : memref<4xi32>, memref<4xi32>
  %k_host = memref.get_global @k_values : memref<4xi32>
  %k_all = gpu.alloc () : memref<4xi32>
  gpu.memcpy %k_all, %k_host : memref<4xi32>, memref<4xi32>
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%nbx = %one, %nby = %one, %nbz = %one)
             threads(%tx, %ty, %tz) in (%ntx = %count, %nty = %one, %ntz = %one) {
    %a = memref.load %a_all[%tx] : memref<4xi32>
    %b = memref.load %b_all[%tx] : memref<4xi32>
    %j = memref.load %j_all[%tx] : memref<4xi32>
    %k = memref.load %k_all[%tx] : memref<4xi32>
    %u = llvm.bitcast %a : i32 to vector<2xf16>
    %v = llvm.bitcast %b : i32 to vector<2xf16>
    %u0 = llvm.extractelement %u[%j : i32] : vector<2xf16>
    %v0 = llvm.extractelement %v[%j : i32] : vector<2xf16>
    %u1 = llvm.extractelement %u[%k : i32] : vector<2xf16>
    %v1 = llvm.extractelement %v[%k : i32] : vector<2xf16>
    %p0 = arith.extf %u0 : f16 to f32
    %q0 = arith.extf %v0 : f16 to f32
    %p1 = arith.extf %u1 : f16 to f32
    %q1 = arith.extf %v1 : f16 to f32
    %z = arith.constant 1.0 : f32
    %s = math.fma %p0, %q0, %z fastmath<contract> : f32
    %t = math.fma %p1, %q1, %s fastmath<contract> : f32
    %r = arith.fptosi %t : f32 to i32
    memref.store %r, %out[%tx] : memref<4xi32>
    gpu.terminator
  }
  scf.for %i = %first to %count step %one {
    %got = memref.load %out[%i] : memref<4xi32>
    vector.print %got : i32
  }
  return
}
