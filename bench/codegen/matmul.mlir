// The same as matmul.hip, written plainly.
!Matrix = memref<1024x1024xf32>
!Tile = memref<16x16xf32, #gpu.address_space<workgroup>>

func.func @matmul(%a: !Matrix, %b: !Matrix, %c: !Matrix) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %c1024 = arith.constant 1024 : index
  %zero = arith.constant 0.0 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c64, %gy = %c64, %gz = %c1)
             threads(%x, %y, %z) in (%sx = %c16, %sy = %c16, %sz = %c1)
             workgroup(%tileA: !Tile, %tileB: !Tile) {
    %top = arith.muli %by, %sy : index
    %row = arith.addi %top, %y : index
    %left = arith.muli %bx, %sx : index
    %column = arith.addi %left, %x : index
    %total = scf.for %k0 = %c0 to %c1024 step %c16 iter_args(%outer = %zero) -> f32 {
      %kx = arith.addi %k0, %x : index
      %fromA = memref.load %a[%row, %kx] : !Matrix
      memref.store %fromA, %tileA[%y, %x] : !Tile
      %ky = arith.addi %k0, %y : index
      %fromB = memref.load %b[%ky, %column] : !Matrix
      memref.store %fromB, %tileB[%y, %x] : !Tile
      gpu.barrier
      %sum = scf.for %k = %c0 to %c16 step %c1 iter_args(%inner = %outer) -> f32 {
        %p = memref.load %tileA[%y, %k] : !Tile
        %q = memref.load %tileB[%k, %x] : !Tile
        %next = math.fma %p, %q, %inner : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %sum : f32
    }
    memref.store %total, %c[%row, %column] : !Matrix
    gpu.terminator
  }
  return
}
