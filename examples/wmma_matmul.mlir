// An 8-bit matrix product with the WMMA instruction of gfx1100, in wave32:
//
//   mlir-rocm-runner examples/wmma_matmul.mlir --chip=gfx1100
//
// A is 16x32 with A[i][k] = i + k, and B is 32x16 with B[k][j] = k - j. So
// C[i][j] = 10416 + 496 * (i - j) - 32 * i * j, which the host checks.
// On gfx1201 a lane holds half as many factors, and other rows of C.

!A = memref<16x32xi8>
!C = memref<16x16xi32>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index

  // B is stored transposed, so that a lane's factors are adjacent in both.
  %a = gpu.alloc host_shared () : !A
  %b = gpu.alloc host_shared () : !A
  %c = gpu.alloc host_shared () : !C
  affine.for %line = 0 to 16 {
    affine.for %k = 0 to 32 {
      %sum = arith.addi %k, %line : index
      %difference = arith.subi %k, %line : index
      %of_a = arith.index_cast %sum : index to i8
      %of_b = arith.index_cast %difference : index to i8
      memref.store %of_a, %a[%line, %k] : !A
      memref.store %of_b, %b[%line, %k] : !A
    }
  }

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%lane, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    // Lanes l and l + 16 both hold row l of A and column l of B.
    %line = arith.remui %lane, %c16 : index
    %zeros = arith.constant dense<0> : vector<8xi32>
    %sums = scf.for %k = %c0 to %c32 step %c16 iter_args(%sum = %zeros) -> vector<8xi32> {
      %from_a = vector.load %a[%line, %k] : !A, vector<16xi8>
      %from_b = vector.load %b[%line, %k] : !A, vector<16xi8>
      %next = amdgpu.wmma 16x16x16 %from_a * %from_b + %sum
          : vector<16xi8>, vector<16xi8>, vector<8xi32>
      scf.yield %next : vector<8xi32>
    }
    // Lane l gets the even rows of column l of C, and lane l + 16 the odd ones.
    affine.for %element = 0 to 8 {
      %row = affine.apply affine_map<(e)[l] -> (2 * e + l floordiv 16)>(%element)[%lane]
      %value = vector.extract %sums[%element] : i32 from vector<8xi32>
      memref.store %value, %c[%row, %line] : !C
    }
    gpu.terminator
  }

  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      %ij = arith.muli %i, %j : index
      %wanted = affine.apply affine_map<(i, j, ij) -> (10416 + 496 * (i - j) - 32 * ij)>(%i, %j, %ij)
      %value = memref.load %c[%i, %j] : !C
      %got = arith.index_cast %value : i32 to index
      %is_right = arith.cmpi eq, %got, %wanted : index
      cf.assert %is_right, "an element of C differs from the formula"
    }
  }
  %start = vector.load %c[%c0, %c0] : !C, vector<4xi32>
  vector.print str "C equals the formula. Its first row starts with "
  vector.print %start : vector<4xi32>
  gpu.dealloc %a : !A
  gpu.dealloc %b : !A
  gpu.dealloc %c : !C
  return
}
