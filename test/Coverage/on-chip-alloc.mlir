// RUN: %{cdna} %s | FileCheck %s
// RUN: %{rdna} %s -O0 | FileCheck %s

// Each thread fills a private buffer, and sums that of the opposite thread through LDS.
// CHECK: ( 9, 6, 3, 0 )
!Shared = memref<4xi32, #gpu.address_space<workgroup>>
!Own = memref<3xi32, #gpu.address_space<private>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %out = gpu.alloc host_shared () : memref<4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %shared = memref.alloc() : !Shared
    %n = arith.index_cast %tx : index to i32
    scf.for %turn = %c0 to %c3 step %c1 {
      %own = memref.alloc() : !Own
      scf.for %i = %c0 to %c3 step %c1 {
        memref.store %n, %own[%i] : !Own
      }
      %all = vector.load %own[%c0] : !Own, vector<3xi32>
      %sum = vector.reduction <add>, %all : vector<3xi32> into i32
      memref.store %sum, %shared[%tx] : !Shared
      memref.dealloc %own : !Own
    }
    gpu.barrier
    %opposite = arith.subi %c3, %tx : index
    %result = memref.load %shared[%opposite] : !Shared
    memref.store %result, %out[%tx] : memref<4xi32>
    memref.dealloc %shared : !Shared
    gpu.terminator
  }
  %r = vector.load %out[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %r : vector<4xi32>
  return
}
