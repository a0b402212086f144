// C = A * B on the matrix cores of gfx90a, gfx942 or gfx950:
//
//   mlir-rocm-runner examples/mfma_matmul.mlir --chip=gfx942
//
// A is 32x64 and B is 64x48. Each block is one wave of 64 lanes, and computes one
// 16x16 tile of C. The host then checks every element.

!A = memref<32x64xf16>
!B = memref<64x48xf16>
!C = memref<32x48xf32>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @matmul(%a: !A, %b: !B, %c: !C) kernel {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %c16 = arith.constant 16 : index
      %c64 = arith.constant 64 : index
      %pad = arith.constant 0.0 : f16
      %zeros = arith.constant dense<0.0> : vector<4xf32>

      %tile_x = gpu.block_id x
      %tile_y = gpu.block_id y
      %left = arith.muli %tile_x, %c16 : index
      %top = arith.muli %tile_y, %c16 : index

      // Lane l serves row l % 16 of A and column l % 16 of B and C. Along each it
      // holds four elements, from number 4 * (l / 16).
      %lane = gpu.thread_id x
      %line = arith.remui %lane, %c16 : index
      %quarter = arith.divui %lane, %c16 : index
      %first = arith.muli %quarter, %c4 : index
      %row = arith.addi %top, %line : index
      %column = arith.addi %left, %line : index

      %sums = scf.for %step = %c0 to %c64 step %c16 iter_args(%sum = %zeros) -> vector<4xf32> {
        %k = arith.addi %step, %first : index
        %from_a = vector.load %a[%row, %k] : !A, vector<4xf16>
        %from_b = vector.transfer_read %b[%k, %column], %pad
            {permutation_map = affine_map<(k, j) -> (k)>, in_bounds = [true]} : !B, vector<4xf16>
        %next = amdgpu.mfma 16x16x16 %from_a * %from_b + %sum blgp = none
            : vector<4xf16>, vector<4xf16>, vector<4xf32>
        scf.yield %next : vector<4xf32>
      }

      %first_row = arith.addi %top, %first : index
      vector.transfer_write %sums, %c[%first_row, %column]
          {permutation_map = affine_map<(i, j) -> (i)>, in_bounds = [true]} : vector<4xf32>, !C
      gpu.return
    }
  }

  // Small integers, so that every sum is exact: ((row + 1) * (column + shift)) % 13 - 6.
  func.func @element(%row: index, %column: index, %shift: index) -> f16 {
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %c13 = arith.constant 13 : index
    %x = arith.addi %row, %c1 : index
    %y = arith.addi %column, %shift : index
    %product = arith.muli %x, %y : index
    %rest = arith.remui %product, %c13 : index
    %centred = arith.subi %rest, %c6 : index
    %integer = arith.index_cast %centred : index to i32
    %value = arith.sitofp %integer : i32 to f16
    return %value : f16
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %rows = arith.constant 32 : index
    %columns = arith.constant 48 : index
    %depth = arith.constant 64 : index
    %lanes = arith.constant 64 : index

    %a = gpu.alloc host_shared () : !A
    %b = gpu.alloc host_shared () : !B
    %c = gpu.alloc host_shared () : !C
    scf.for %k = %c0 to %depth step %c1 {
      scf.for %i = %c0 to %rows step %c1 {
        %value = func.call @element(%i, %k, %c2) : (index, index, index) -> f16
        memref.store %value, %a[%i, %k] : !A
      }
      scf.for %j = %c0 to %columns step %c1 {
        %value = func.call @element(%k, %j, %c3) : (index, index, index) -> f16
        memref.store %value, %b[%k, %j] : !B
      }
    }

    gpu.launch_func @kernels::@matmul blocks in (%c3, %c2, %c1) threads in (%lanes, %c1, %c1)
        args(%a : !A, %b : !B, %c : !C)

    %zero = arith.constant 0.0 : f32
    scf.for %i = %c0 to %rows step %c1 {
      scf.for %j = %c0 to %columns step %c1 {
        %wanted = scf.for %k = %c0 to %depth step %c1 iter_args(%sum = %zero) -> f32 {
          %x = memref.load %a[%i, %k] : !A
          %y = memref.load %b[%k, %j] : !B
          %product = arith.mulf %x, %y : f16
          %wide = arith.extf %product : f16 to f32
          %next = arith.addf %sum, %wide : f32
          scf.yield %next : f32
        }
        %got = memref.load %c[%i, %j] : !C
        %is_right = arith.cmpf oeq, %got, %wanted : f32
        cf.assert %is_right, "an element of C differs from the host's"
      }
    }
    %start = vector.load %c[%c0, %c0] : !C, vector<8xf32>
    vector.print str "C equals the host's product. Its first row starts with "
    vector.print %start : vector<8xf32>
    gpu.dealloc %a : !A
    gpu.dealloc %b : !B
    gpu.dealloc %c : !C
    return
  }
}
